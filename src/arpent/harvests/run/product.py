"""One product's run: its claim and its fetcher, then its steps, then the delivery of its pages."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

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
from arpent.harvests.fetch.access import Access
from arpent.harvests.fetch.browsing import is_interstitial
from arpent.harvests.fetch.revalidation import Revalidation
from arpent.harvests.lessons.memory import recall, typed_domain
from arpent.harvests.locate.roots import Owner
from arpent.harvests.models.products import Resolution, Target
from arpent.harvests.options import ResolveOptions
from arpent.harvests.output.delivery import deliver
from arpent.harvests.run.context import Context
from arpent.harvests.run.ledger import Ledger
from arpent.harvests.run.log import RunLog
from arpent.harvests.run.refreshing import repeated_options
from arpent.harvests.run.steps import Steps
from arpent.harvests.store.documents import read_sourced
from arpent.harvests.store.products import product_claim, start_harvest
from arpent.harvests.store.refreshes import find_earlier
from arpent.harvests.store.responses import read_headers
from arpent.harvests.vendor.targets import vendor_label
from arpent.http.browser.chromium import Chromium
from arpent.http.browser.renderer import Renderer
from arpent.http.config import fetch_config
from arpent.http.fetcher import Fetcher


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
        memory = await run_shielded(recall, batch.database, batch.organisation, target)
        memory = replace(memory, vendor=None) if options.fresh else memory
        stored = earlier.harvest_id if earlier and not options.list_only else None
        ledger = await run_shielded(lambda: Ledger(read_sourced(batch.database, stored) if stored else (), spill))
        typed = typed_domain(target) if options.allow_private else None
        wikidata = normalise(settings.wikidata_url) if target.name else None
        config = fetch_config(settings, filter(None, (typed, wikidata and site_key(wikidata))), options.concurrency)
        config = replace(config, max_wait=min(config.max_wait, settings.product_seconds))
        headers = spill.mapping()
        if options.refresh:
            await run_shielded(lambda: headers.update(read_headers(harvest)))
        responses = Revalidation(harvest, headers, spill)
        async with (
            Fetcher(config, through=responses.exchange) as fetcher,
            Renderer(batch.chromium, fetcher, is_interstitial) as renderer,
        ):
            access = Access(fetcher, options.max_escalation, renderer)
            trail = RunLog(target.product, harvest, access, lambda stage: on_progress(Progress(stage)))
            context = Context(
                target,
                options,
                settings,
                access,
                batch.parsers,
                harvest,
                trail,
                lambda done, total: on_progress(Progress("crawl", done, total)),
                Owner(vendor_label(target)),
                spill,
            )
            steps = Steps(context, memory, earlier, ledger, batch.tokens, batch.wikidata_turn)
            conclusion = await steps.within_budget()
        result = replace(await run_shielded(steps.result, conclusion), seconds=round(time.monotonic() - started, 2))
        await responses.close(is_whole=result.verdict.is_success and not options.list_only)
        await run_shielded(steps.learn, result)
        await trail.conclude(conclusion, context.findings.tally.faults)
        return await run_shielded(deliver, harvest, target.key, options, result)
