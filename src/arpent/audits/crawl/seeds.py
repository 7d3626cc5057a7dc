"""The audit's `discover` phase: the sitemaps' pages first, then the home page, then the pages that rank."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from arpent.audits.merge.walls import appearance, is_headed_alike
from arpent.audits.models.crawls import Crawl, SitemapState
from arpent.audits.models.site_facts import SiteFact
from arpent.audits.options import AuditOptions
from arpent.audits.resources.answers import has_image_size
from arpent.audits.store.crawls import shown_crawl
from arpent.audits.store.pages import known_page
from arpent.core import limits
from arpent.core.messages import Flag, Message, Plural, sentences
from arpent.core.responses import Failure, Response
from arpent.core.sites import Site, TypedSite
from arpent.core.spill_store import IN_MEMORY
from arpent.core.url_patterns import UrlFilter
from arpent.core.urls import origin_of, site_key, url_key, without_tracking
from arpent.crawler.frontier import Frontier
from arpent.crawler.sitemaps.reader import USUAL_PATHS
from arpent.crawler.sitemaps.walk import SitemapWalk
from arpent.db.database import Database
from arpent.db.spill_store import DiskSpillStore
from arpent.http.fetcher import Fetcher
from arpent.http.opening import Opening
from arpent.http.transport import Request
from arpent.keywords.mapping.run import keep_mapped
from arpent.keywords.store.targets import read_ranking_pages
from arpent.sites.stored_facts import read_facts, read_state

PAGE = Request(
    longest_refresh=limits.REFRESH_SECONDS, html_only=True, is_enough=has_image_size
)  # an image that is linked to is then not asked for again
_PAGES_IN_MEMORY = 50_000
_CONTROL_PAGES = 3
_LINKS_OF_A_NOTICE = 20
_FOLLOW_LINKS = Message("Run without {option} to follow links.", option=Flag("sitemap_only"))


@dataclass(slots=True)
class Seeds:
    home: str
    listings: MutableMapping[int, str]  # what else the sitemaps say of their pages
    sitemap: SitemapState = SitemapState.NONE
    warnings: list[str] = field(default_factory=list)
    fetched: dict[str, Response] = field(default_factory=dict)  # so that the crawl does not ask for them again
    gave_up: Response | None = None
    learnt: dict[SiteFact, Any] = field(default_factory=dict)


@dataclass(slots=True)
class _Listed:
    """Sorts a sitemap's URLs as they are read, so that those outside the filter take none of the cap."""

    site: str
    frontier: Frontier
    unwanted: int = 0
    off_site: int = 0
    first_off_site: str | None = None

    def keeps(self, url: str) -> bool:
        if site_key(url) != self.site:
            self.off_site += 1
            self.first_off_site = self.first_off_site or url
            return False
        wanted = self.frontier.wants(url)
        self.unwanted += not wanted
        return wanted


@contextmanager
def open_frontier(options: AuditOptions) -> Iterator[Frontier]:
    """The home page passes any filter, since its links lead to the rest."""
    allows = UrlFilter(options.include, options.exclude).allows

    def wants(url: str) -> bool:
        return allows(url) or (not options.sitemap_only and url == f"{origin_of(url)}/")

    with DiskSpillStore() if options.max_pages > _PAGES_IN_MEMORY else nullcontext(IN_MEMORY) as spill:
        yield Frontier(options.max_pages, wants, spill, keys=set())


async def find_seeds(
    fetcher: Fetcher, frontier: Frontier, site: TypedSite, opening: Opening, *, sitemap_only: bool, had_sitemap: bool
) -> Seeds:
    seeds = Seeds(f"{opening.origin}/", frontier.spill.mapping())
    landing = None if sitemap_only else await _settle_home(fetcher, site, seeds)
    origin = origin_of(seeds.home)
    robots = opening.robots if origin == opening.origin else await fetcher.robots(origin)
    listed = _Listed(site.key, frontier)
    walk = SitemapWalk(fetcher, frontier, listed.keeps, listings=seeds.listings)
    await walk.read(robots.sitemaps)
    misses = [] if walk.files else await walk.guess([origin + path for path in USUAL_PATHS])
    seeds.gave_up = walk.gave_up
    seeds.warnings += walk.warnings
    if listed.off_site:
        off_site = Plural("{count} sitemap URL|{count} sitemap URLs", count=listed.off_site)
        seeds.warnings.append(
            Message(
                "Left out as not on {site}: {urls}, such as {url}",
                site=site.key,
                urls=off_site,
                url=listed.first_off_site,
            )
        )
    if frontier.admitted or listed.unwanted:
        seeds.sitemap = SitemapState.WHOLE if walk.whole else SitemapState.PARTIAL
    else:
        # Many sites answer every address with a page. That is a fault only where a sitemap used to be.
        absent = (404, 410) if had_sitemap else (200, 404, 410)
        failed = any(response.status not in absent for response in misses[:1]) or (had_sitemap and walk.warnings)
        if failed or not walk.whole:
            seeds.sitemap = SitemapState.PARTIAL
        effect = _FOLLOW_LINKS if sitemap_only else Message("Pages were found by links alone.")
        seeds.warnings.append(sentences(_no_sitemap(walk.files, misses), effect))
    saw_all = seeds.sitemap != SitemapState.PARTIAL and not (frontier.truncated or robots.records is None)
    for fact, files in ((SiteFact.MALFORMED_SITEMAPS, walk.malformed), (SiteFact.GONE_SITEMAPS, walk.gone)):
        seeds.learnt[fact] = list(files.items())[: limits.FAULTS] if files or saw_all else None
    seeds.learnt[SiteFact.ROBOTS_FAULTS] = None if robots.records is None else robots.faults
    if not sitemap_only:
        frontier.add(seeds.home)
        if landing and not frontier.wants(landing):
            frontier.add(landing, always=True)
        await _add_typed_page(fetcher, frontier, site, seeds)
    return seeds


def add_ranking_pages(database: Database, site: Site, frontier: Frontier, home: str) -> None:
    """Adds the pages that rank, even known ones: one that nothing links to would else be missed by turns."""
    keep_mapped(database, site)
    for url, _ in read_ranking_pages(database, site.id):
        if site_key(url) == site.key:
            at_home = origin_of(home) + url.removeprefix(origin_of(url))
            spellings = (each.rstrip("/") + end for each in (url, at_home) for end in ("", "/"))
            if frontier.keys.isdisjoint(map(url_key, spellings)):
                frontier.add(at_home)


def add_control_pages(database: Database, crawl: Crawl, frontier: Frontier) -> bool:
    """When a crawl found the same new page at each of a few addresses, add some known pages. Says whether it did.

    Their answers tell a site that has shrunk from a notice that stands at every address.
    """
    known = shown_crawl(database, crawl.site_id)
    if known is None or crawl.pages > _LINKS_OF_A_NOTICE or crawl.sitemap_only or not frontier.room:
        return False
    found, was = (
        list(read_facts(database, crawl.id, crawl.pages)),
        known_page(database, crawl.site_id, crawl.home or ""),
    )
    if was is None or any(page.wall or page.is_error or is_headed_alike(page, was) for page in found):
        return False
    if len(set(map(appearance, found))) > 1:
        return False
    pages = read_state(database, known.id, known.spans)
    urls = (page.url for page in pages if page.known.has_content and frontier.wants(page.url))
    for url in islice((url for url in urls if url_key(url) not in frontier.keys), min(_CONTROL_PAGES, frontier.room)):
        frontier.add(url)
    return frontier.admitted > crawl.pages


async def _settle_home(fetcher: Fetcher, site: TypedSite, seeds: Seeds) -> str | None:
    """The home page's redirect to HTTPS or to `www.` tells which form of the site is the real one.

    Gives the page of the site at which it ends.
    """
    response = await fetcher.get(seeds.home, PAGE)
    landing = response.final_url if response.ok and site_key(response.final_url) == site.key else None
    if landing and origin_of(response.final_url) != origin_of(seeds.home):
        seeds.home = f"{origin_of(response.final_url)}/"
    else:
        seeds.fetched[seeds.home] = response
    return landing


async def _add_typed_page(fetcher: Fetcher, frontier: Frontier, site: TypedSite, seeds: Seeds) -> None:
    """Adds the page that was typed, since a site may live under a path that its home page does not link to."""
    url = without_tracking(origin_of(seeds.home) + site.url.removeprefix(origin_of(site.url)))
    if url != seeds.home and frontier.wants(url):
        response = await fetcher.get(url, PAGE)
        if response.ok and response.is_html:
            seeds.fetched[url] = response
            frontier.add(url)


def _no_sitemap(files: list[str], misses: list[Response]) -> str:
    if files:
        return Message("The sitemap {url} lists no page of this site.", url=files[0])
    for response in misses[:1]:
        if response.failure == Failure.ROBOTS:
            return Message("No sitemap was read: robots.txt forbids {url}.", url=response.url)
        if response.ok:
            return Message("No sitemap was found: {url} answers, but is not a sitemap.", url=response.url)
        if response.status not in (404, 410):
            return Message(
                "No sitemap was read: {url} cannot be fetched ({detail}).", url=response.url, detail=response.outcome
            )
    return Message("No sitemap was found, in robots.txt or at the usual addresses.")
