"""One product's run: its claim and its fetcher, then its steps, then the delivery of its pages."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from arpent.core import limits
from arpent.core.progress import Progress
from arpent.core.settings import Settings
from arpent.core.spill_store import SpillStore
from arpent.core.urls import normalise, site_key
from arpent.crawler.parsers import Parsers
from arpent.db.database import Database
from arpent.db.holding import holding
from arpent.db.spill_store import DiskSpillStore
from arpent.db.threads import run_shielded
from arpent.harvests.agent.budget import BatchTokens
from arpent.harvests.crawl.page_writer import PageWriter
from arpent.harvests.crawl.templates import Templates
from arpent.harvests.fetch.access import Access
from arpent.harvests.fetch.browsing import is_interstitial
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.fetch.revalidation import Revalidation
from arpent.harvests.models.editions import Edition
from arpent.harvests.models.products import Resolution, Target
from arpent.harvests.options import ResolveOptions
from arpent.harvests.output.delivery import deliver
from arpent.harvests.run.history import PageHistory
from arpent.harvests.run.lessons import recall, typed_domain
from arpent.harvests.run.log import RunLog
from arpent.harvests.run.services import Services
from arpent.harvests.run.steps import ProductRun
from arpent.harvests.sources.targets import source_of
from arpent.harvests.store.documents import read_sourced
from arpent.harvests.store.products import product_claim, start_harvest
from arpent.harvests.store.refreshes import EarlierHarvest, find_earlier
from arpent.harvests.store.responses import read_headers
from arpent.harvests.store.templates import read_templates
from arpent.http.browser.chromium import Chromium
from arpent.http.browser.renderer import Renderer
from arpent.http.config import fetch_config
from arpent.http.fetcher import Fetcher
from arpent.search.words import language_code


@dataclass(frozen=True, slots=True)
class Batch:
    """What the products of one command share."""

    database: Database
    organisation: int
    settings: Settings
    options: ResolveOptions
    parsers: Parsers
    chromium: Chromium
    wikidata_turn: asyncio.Semaphore
    run: str  # names the batch or the job, whose unfinished harvests go on
    tokens: BatchTokens = field(default_factory=BatchTokens)
    is_cancelled: Callable[[], bool] = lambda: False  # for good, unlike an interruption after which the run goes on


async def resolve_product(batch: Batch, target: Target, on_progress: Callable[[Progress], None]) -> Resolution:
    with DiskSpillStore() as spill:
        return await _resolve(batch, target, on_progress, spill)


async def _resolve(
    batch: Batch, target: Target, on_progress: Callable[[Progress], None], spill: SpillStore
) -> Resolution:
    settings, options, started = batch.settings, batch.options, time.monotonic()
    async with holding(batch.database, product_claim(batch.organisation, target.key), target.product) as lease:
        harvest = await run_shielded(start_harvest, lease, batch.organisation, target, batch.run)
        earlier = await run_shielded(find_earlier, harvest)
        options = repeated_options(options, earlier) if options.refresh else options
        options = options.remembering(ResolveOptions.from_dict((earlier and earlier.options) or {}))
        lessons = await run_shielded(recall, batch.database, batch.organisation, target)
        lessons = replace(lessons, lesson=None) if options.fresh else lessons
        stored = earlier.harvest_id if earlier and not options.list_only else None
        history = await run_shielded(lambda: PageHistory(read_sourced(batch.database, stored) if stored else (), spill))
        typed = typed_domain(target) if options.allow_private else None
        config = fetch_config(settings, filter(None, (typed, *_service_hosts(settings, target))), options.concurrency)
        config = replace(config, max_wait=min(config.max_wait, settings.product_seconds))
        known_templates = {} if options.fresh else await run_shielded(read_templates, harvest)
        headers = spill.mapping()
        if options.refresh:
            await run_shielded(lambda: headers.update(read_headers(harvest)))
        responses = Revalidation(harvest, headers, spill)
        async with (
            Fetcher(config, through=responses.exchange) as fetcher,
            Renderer(batch.chromium, fetcher, is_interstitial) as renderer,
        ):
            access = Access(fetcher, options.max_escalation, renderer)
            log = RunLog(target.product, harvest, access, lambda stage: on_progress(Progress(stage)))
            pages = PageCache(access)
            templates = Templates(harvest, known_templates, pages, batch.parsers)
            services = Services(options, settings, pages, batch.parsers, templates, spill, log, on_progress)
            writer = PageWriter(harvest, history, spill)
            steps = ProductRun(services, target, writer, lessons, earlier, batch.tokens, batch.wikidata_turn)
            findings, conclusion = await steps.within_budget(batch.is_cancelled)
        result = await run_shielded(steps.result, findings, conclusion)
        result = replace(result, seconds=round(time.monotonic() - started, 2))
        await responses.close(is_whole=result.verdict.is_success and not options.list_only)
        await run_shielded(steps.learn, result)
        await log.conclude(conclusion, findings.counts.faults)
        return await run_shielded(deliver, harvest, target.key, options, result)


def _service_hosts(settings: Settings, target: Target) -> list[str]:
    """Gives the hosts of the services that the target is looked up in, which the operator may run privately."""
    if source_of(target):
        services = [settings.packages_url, settings.github_archives_url]
    else:
        services = [settings.wikidata_url] * bool(target.name)
    return [site_key(url) for url in map(normalise, services) if url]


def repeated_options(given: ResolveOptions, earlier: EarlierHarvest | None) -> ResolveOptions:
    if earlier is None:
        return given
    before = ResolveOptions.from_dict(earlier.options) if earlier.options else _guessed(earlier)
    # An earlier release of arpent took another language where the site lacked the one that was asked for.
    is_in_language = not earlier.result.lang or Edition(before.lang).admits(Edition(earlier.result.lang))
    return replace(
        before,
        lang=before.lang if is_in_language else None,
        out=given.out or (Path(earlier.folder).parent if earlier.folder else None),
        refresh=True,
        fresh=given.fresh,
        llms_full=given.llms_full,
        agent=before.agent and given.agent,
        batch_tokens=given.batch_tokens,
        # Whoever refreshes all products has not typed this one's host, which may have come over the network.
        allow_private=before.allow_private and given.allow_private,
    )


def _guessed(earlier: EarlierHarvest) -> ResolveOptions:
    pages = earlier.result.pages
    most = pages if earlier.result.verdict_reason == "page_cap" else max(2 * pages, ResolveOptions().max_pages)
    return ResolveOptions(
        lang=language_code(earlier.result.lang) or None,
        max_pages=min(most, limits.MAX_PAGES),
        allow_private=earlier.harvest_id is not None,
    )
