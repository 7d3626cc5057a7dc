"""An audit from end to end: discover, crawl, map."""

import asyncio
from base64 import b64encode
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime

from arpent.audits.caveats import count_pages
from arpent.audits.crawl.extraction import Extraction
from arpent.audits.crawl.lookups import known_failures, look_up
from arpent.audits.crawl.probes import probe_site
from arpent.audits.crawl.render import renderer_for
from arpent.audits.crawl.seeds import add_control_pages, add_ranking_pages, find_seeds, open_frontier
from arpent.audits.crawl.visits import AuditVisitor
from arpent.audits.extractors.page import read_page
from arpent.audits.extractors.registry import current_sets
from arpent.audits.merge.run import finish_crawl, merge_unfinished
from arpent.audits.merge.walls import Outage
from arpent.audits.models.crawls import AuditSummary, Crawl, CrawlState, LinkCoverage
from arpent.audits.models.site_facts import with_learnt
from arpent.audits.models.speed import SpeedSummary
from arpent.audits.options import AuditOptions, CrawlAs, SpeedOptions
from arpent.audits.repeat.revalidator import Revalidator
from arpent.audits.resources.asking import ask_for_resources
from arpent.audits.speed.run import measure_pages, require_browser
from arpent.audits.store.crawls import (
    forget_frontier,
    has_frontier,
    latest_crawl,
    read_frontier,
    save_listings,
    shown_crawl,
    start_crawl,
)
from arpent.audits.store.extractors import site_extractors
from arpent.audits.store.robots import save_records
from arpent.audits.summary import summarise, summarise_nothing
from arpent.core import limits
from arpent.core.errors import ArpentError, InputError
from arpent.core.messages import Flag, Message
from arpent.core.options import about_option
from arpent.core.progress import OnProgress, Progress
from arpent.core.responses import Response
from arpent.core.settings import Settings
from arpent.core.sites import Site, TypedSite
from arpent.crawler.frontier import Frontier
from arpent.crawler.loop import crawl as crawl_frontier
from arpent.crawler.parsers import Parsers
from arpent.db.database import Database, retry_on_disconnect
from arpent.db.holding import holding
from arpent.db.leases import Lease
from arpent.db.threads import run_shielded
from arpent.http.browser.chromium import Chromium
from arpent.http.browser.renderer import Renderer, Screen
from arpent.http.config import fetch_config
from arpent.http.fetcher import FetchConfig, Fetcher
from arpent.http.headers import GOOGLEBOT_DESKTOP, GOOGLEBOT_MOBILE, checked
from arpent.http.opening import open_site, why_closed
from arpent.sites.store import note_answer

_AGENTS = {CrawlAs.GOOGLEBOT_MOBILE: GOOGLEBOT_MOBILE, CrawlAs.GOOGLEBOT_DESKTOP: GOOGLEBOT_DESKTOP}
_SCREENS: dict[CrawlAs | None, Screen] = {
    CrawlAs.GOOGLEBOT_MOBILE: Screen(412, 732, is_phone=True),
    CrawlAs.GOOGLEBOT_DESKTOP: Screen(1024, 1024),
}


async def audit_site(
    database: Database, settings: Settings, site: Site, typed: TypedSite, options: AuditOptions, on_progress: OnProgress
) -> AuditSummary:
    options = checked_options(settings, typed.key, options)
    async with holding(database, site.claim, site.key) as lease:
        on_progress(Progress("discover"))
        await run_shielded(merge_unfinished, lease, site)
        try:
            config = _config(settings, typed, options)
            screen = _SCREENS.get(options.crawl_as)
            async with (
                Parsers(read_page) as parsers,
                Fetcher(config, lambda notice: on_progress(Progress("", notice=notice))) as fetcher,
                renderer_for(fetcher, settings.browser, screen) if options.render else nullcontext() as renderer,
            ):
                with open_frontier(options) as frontier:
                    outcome = await _crawl_site(
                        lease, frontier, fetcher, parsers, renderer, site, typed, options, on_progress
                    )
                del frontier  # the rules need its memory
        except InputError:
            await run_shielded(note_answer, lease, site, None)  # or a bad header or proxy would leave a site listed
            raise
        except asyncio.CancelledError:
            with suppress(ArpentError):  # the next reader merges it then
                await run_shielded(merge_unfinished, lease, site)
            raise
        if isinstance(outcome, Outage):
            return await run_shielded(summarise_nothing, database, site, outcome)
        crawl, gave_up = outcome
        speed_warnings: Sequence[str] = ()
        if options.speed and crawl.pages and not gave_up:
            speed_warnings = await _measure_too(lease, settings, site, typed, config, on_progress)
        on_progress(Progress("map", crawl.pages, crawl.pages))
        stop = _why_stopped(gave_up) if gave_up else None
        summary = await asyncio.to_thread(lambda: retry_on_disconnect(summarise, database, settings, site, crawl, stop))
        if crawl.state == CrawlState.DONE:
            await run_shielded(forget_frontier, lease, crawl.id)
        return replace(summary, warnings=(*summary.warnings, *speed_warnings))


async def measure_site(
    database: Database, settings: Settings, site: Site, typed: TypedSite, options: SpeedOptions, on_progress: OnProgress
) -> SpeedSummary:
    """Measures speed, with no crawl."""
    config = _config(settings, typed, options.as_audit())
    async with holding(database, site.claim, site.key) as lease:
        return await measure_pages(lease, settings, site, typed, config, options, on_progress)


async def _measure_too(
    lease: Lease, settings: Settings, site: Site, typed: TypedSite, config: FetchConfig, on_progress: OnProgress
) -> Sequence[str]:
    """Measures speed after a crawl, and gives the warnings. A browser that fails must not cost the audit."""
    try:
        return (await measure_pages(lease, settings, site, typed, config, SpeedOptions(), on_progress)).warnings
    except InputError as error:
        return [error.message]


async def _crawl_site(
    lease: Lease,
    frontier: Frontier,
    fetcher: Fetcher,
    parsers: Parsers,
    renderer: Renderer | None,
    site: Site,
    typed: TypedSite,
    options: AuditOptions,
    on_progress: OnProgress,
) -> tuple[Crawl, Response | None] | Outage:
    """The crawl, with the response that stopped it if one did; or the reason that there could be none."""
    opening = await open_site(fetcher, typed)
    robots = opening.robots
    if robots.unreachable and not (options.ignore_robots and opening.answered and not robots.response.gave_up):
        await run_shielded(note_answer, lease, site, f"{opening.origin}/" if opening.answered else None)
        return Outage(why_closed(opening))
    if robots.delay >= 1 and not options.ignore_robots:
        notice = Message("robots.txt asks for {seconds} s between requests.", seconds=f"{robots.delay:g}")
        on_progress(Progress("discover", notice=notice))
    fetched: dict[str, Response] = {}
    crawl = await run_shielded(latest_crawl, lease.database, site.id)
    known = await run_shielded(shown_crawl, lease.database, site.id)
    if crawl and _can_resume(crawl, options) and await run_shielded(has_frontier, lease.database, crawl.id):
        notice = Message(
            "Resuming the interrupted crawl after {pages}. {option} starts over.",
            pages=count_pages(crawl.pages),
            option=Flag("fresh"),
        )
        on_progress(Progress("crawl", notice=notice))
        if crawl.state == CrawlState.DONE:
            return crawl, None
        crawl = replace(crawl, extractors={**crawl.extractors, **current_sets()})
        places = read_frontier(lease.database, crawl.id)
        await asyncio.to_thread(frontier.restore, places, crawl.pages, truncated=crawl.truncated)
    else:
        had_sitemap = known is not None and known.knows_sitemap
        seeds = await find_seeds(
            fetcher, frontier, typed, opening, sitemap_only=options.sitemap_only, had_sitemap=had_sitemap
        )
        await run_shielded(note_answer, lease, site, seeds.home)
        if seeds.gave_up:
            return Outage(_why_stopped(seeds.gave_up))
        if not options.sitemap_only:
            await asyncio.to_thread(add_ranking_pages, lease.database, site, frontier, seeds.home)
        crawl = await run_shielded(start_crawl, lease, site.id, options)
        crawl = replace(
            crawl, state=CrawlState.CRAWL, home=seeds.home, sitemap=seeds.sitemap, warnings=tuple(seeds.warnings)
        )
        crawl = replace(crawl, robots_read=not robots.unreachable)
        await run_shielded(save_records, lease, crawl.id, robots.records)
        crawl = replace(crawl, site_facts=with_learnt(known.site_facts if known else {}, crawl.id, seeds.learnt))
        fetched = seeds.fetched
        await run_shielded(save_listings, lease, crawl.id, seeds.listings)
        seeds.listings.clear()
    # Links that an earlier crawl knew are kept up to date, even by one that follows none.
    reads_links = not options.sitemap_only or (known is not None and known.link_coverage is not LinkCoverage.NONE)
    broken = await run_shielded(known_failures, lease.database, known)
    extraction = Extraction(await run_shielded(site_extractors, lease.database, site.id), parsers)
    has_secrets = bool(options.has_secret or typed.login or typed.tokens)
    revalidator = Revalidator(fetcher, known.id if known and not options.fresh else None, has_secrets=has_secrets)
    visitor = AuditVisitor(
        crawl,
        lease,
        frontier,
        fetcher,
        parsers,
        fetched,
        on_progress,
        renderer,
        reads_links=reads_links,
        broken=broken,
        extraction=extraction,
        revalidator=revalidator,
    )
    await visitor.commit()
    width = options.concurrency + parsers.capacity
    has_ended = await crawl_frontier(frontier, visitor, width, crawl.pages)
    if has_ended and await asyncio.to_thread(add_control_pages, lease.database, visitor.crawl, frontier):
        has_ended = await crawl_frontier(frontier, visitor, width, visitor.crawl.pages)
    if has_ended:
        crawl = await look_up(lease, visitor.crawl, frontier, fetcher, parsers, on_progress)
        crawl = replace(crawl, warnings=(*crawl.warnings, *extraction.warnings()))
        await ask_for_resources(lease, crawl, frontier.keys, fetcher, revalidator, on_progress)
        crawl = await probe_site(crawl, frontier.wants, fetcher, parsers)
        finished = await run_shielded(finish_crawl, lease, crawl)
        return finished if isinstance(finished, Outage) else (finished, None)
    merged = await run_shielded(merge_unfinished, lease, site)
    return merged if isinstance(merged, Outage) else (merged or visitor.crawl, visitor.gave_up)


def _can_resume(crawl: Crawl, options: AuditOptions) -> bool:
    same = AuditOptions.from_dict(crawl.options).deciding() == options.deciding()
    recent = datetime.now(UTC) - datetime.fromisoformat(crawl.started_at) < limits.RESUMABLE
    return crawl.pages > 0 and same and recent and not options.fresh


def _why_stopped(response: Response) -> str:
    return Message(
        "The audit stopped early: {detail}. Run the same command later to go on, or raise ARPENT_MAX_WAIT_SECONDS.",
        detail=response.detail,
    )


def checked_options(settings: Settings, site: str, options: AuditOptions) -> AuditOptions:
    """Checks the options, and that there is a browser if they need one."""
    options = options.checked_for(site)
    if options.render and (lack := Chromium(settings.browser).lack):
        raise InputError(Message("{option} needs a browser: {lack}.", option=Flag("render"), lack=lack))
    if options.speed:
        require_browser(settings)
    return options


def own_headers(typed: TypedSite, options: AuditOptions) -> dict[str, str]:
    headers = {}
    if typed.login:
        headers["Authorization"] = f"Basic {b64encode(':'.join(typed.login).encode()).decode()}"
    if options.crawl_as:
        headers["User-Agent"] = _AGENTS[options.crawl_as]
    if options.user_agent:
        headers["User-Agent"] = options.user_agent
    with about_option("user_agent"):
        headers = checked(headers)
    with about_option("headers"):
        return headers | checked(options.headers)


def _config(settings: Settings, typed: TypedSite, options: AuditOptions) -> FetchConfig:
    return replace(
        fetch_config(settings, [typed.key] if options.allow_private else [], options.concurrency),
        own_site=typed.key,
        own_headers=own_headers(typed, options),
        ignore_own_robots=options.ignore_robots,
    )
