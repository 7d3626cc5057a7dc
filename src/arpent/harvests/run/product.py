"""One product's run: its claim and its fetcher, then its steps, then the delivery of its pages."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from arpent.core.progress import Progress
from arpent.core.settings import Settings
from arpent.core.spill import Scratch
from arpent.core.urls import normalise, site_key
from arpent.crawler.parsers import Parsers
from arpent.db.database import Database
from arpent.db.holding import holding
from arpent.db.spill import DiskScratch
from arpent.db.threads import to_the_end
from arpent.harvests.agent.budget import BatchTokens
from arpent.harvests.fetch.access import Access
from arpent.harvests.fetch.browsing import is_interstitial
from arpent.harvests.fetch.revalidation import Revalidation
from arpent.harvests.lessons.memory import recall, typed_domain
from arpent.harvests.locate.roots import Owner
from arpent.harvests.models.products import Resolution, ResolveOptions, Target
from arpent.harvests.output.delivery import deliver
from arpent.harvests.run.context import Context
from arpent.harvests.run.ledger import Ledger
from arpent.harvests.run.log import Trail
from arpent.harvests.run.refreshing import repeated_options
from arpent.harvests.run.steps import Steps
from arpent.harvests.store.documents import read_sourced
from arpent.harvests.store.products import product_claim, start_harvest
from arpent.harvests.store.refreshes import find_earlier
from arpent.harvests.store.responses import read_headers
from arpent.harvests.vendor.targets import vendor_label
from arpent.http.browser.chromium import Chromium
from arpent.http.browser.renderer import Renderer
from arpent.http.config import manners_from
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
    with DiskScratch() as scratch:
        return await _resolve(batch, target, on_progress, scratch)


async def _resolve(
    batch: Batch, target: Target, on_progress: Callable[[Progress], None], scratch: Scratch
) -> Resolution:
    settings, options, started = batch.settings, batch.options, time.monotonic()
    async with holding(batch.database, product_claim(batch.organisation, target.key), target.product) as claim:
        harvest = await to_the_end(start_harvest, claim, batch.organisation, target, batch.run)
        earlier = await to_the_end(find_earlier, harvest)
        options = repeated_options(options, earlier) if options.refresh else options
        memory = await to_the_end(recall, batch.database, batch.organisation, target)
        memory = replace(memory, vendor=None) if options.fresh else memory
        stored = earlier.harvest_id if earlier and not options.list_only else None
        ledger = await to_the_end(lambda: Ledger(read_sourced(batch.database, stored) if stored else (), scratch))
        typed = typed_domain(target) if options.allow_private else None
        wikidata = normalise(settings.wikidata_url) if target.name else None
        manners = manners_from(settings, filter(None, (typed, wikidata and site_key(wikidata))), options.concurrency)
        manners = replace(manners, max_wait=min(manners.max_wait, settings.product_seconds))
        headers = scratch.mapping()
        if options.refresh:
            await to_the_end(lambda: headers.update(read_headers(harvest)))
        replies = Revalidation(harvest, headers, scratch)
        async with (
            Fetcher(manners, through=replies.exchange) as fetcher,
            Renderer(batch.chromium, fetcher, is_interstitial) as renderer,
        ):
            access = Access(fetcher, options.max_escalation, renderer)
            trail = Trail(target.product, harvest, access, lambda stage: on_progress(Progress(stage)))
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
                scratch,
            )
            steps = Steps(context, memory, earlier, ledger, batch.tokens, batch.wikidata_turn)
            conclusion = await steps.within_budget()
        result = replace(await to_the_end(steps.result, conclusion), seconds=round(time.monotonic() - started, 2))
        await replies.close(is_whole=result.verdict.is_success and not options.list_only)
        await to_the_end(steps.learn, result)
        await trail.conclude(conclusion, context.findings.tally.faults)
        return await to_the_end(deliver, harvest, target.key, options, result)
