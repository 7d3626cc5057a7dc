"""Products side by side. One that fails or stalls costs only itself."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256

from arpent.core import limits
from arpent.core.errors import BusyError, NotFoundError
from arpent.core.messages import Flag, Message, Plural
from arpent.core.progress import Progress
from arpent.core.settings import Settings
from arpent.core.tasks import together
from arpent.crawler.parsers import Parsers
from arpent.db.database import Database
from arpent.db.holding import holding
from arpent.db.threads import run_shielded
from arpent.harvests.crawl.reading import read_response
from arpent.harvests.models.products import Resolution, Target, Verdict
from arpent.harvests.options import ResolveOptions
from arpent.harvests.run.product import Batch, resolve_product
from arpent.harvests.store.products import results_of_run
from arpent.harvests.store.runs import end_batch, open_batch
from arpent.harvests.vendor.identity import OtherProductError, current
from arpent.http.browser.chromium import Chromium

_WIKIDATA_AT_ONCE = 3  # its own limit

_Run = Callable[[Batch, Target], Awaitable[Resolution]]


async def resolve_batch(
    database: Database,
    organisation: int,
    settings: Settings,
    asked: Sequence[Target],
    targets: Sequence[Target],
    options: ResolveOptions,
    on_progress: Callable[[str, Progress], None],
    on_result: Callable[[Resolution], None],
) -> list[Resolution]:
    """Harvests the targets, and gives their results in order. `on_result` is called as each product ends.

    `asked` is what was typed, which stays the same when a name has since turned out to be another product.
    """
    key = _key(asked, options)
    subject = targets[0].product if len(targets) == 1 else Message("the same products")
    since = datetime.now(UTC) - limits.RESUMABLE
    async with holding(database, f"batch:{organisation}:{key}", subject) as lease:
        run, resumed = await run_shielded(open_batch, lease, organisation, key, None if options.fresh else since)
        results = await run_shielded(results_of_run, database, run)
        if resumed:
            notice = Message(
                "Resuming the interrupted run: {ended} of {products} had ended. {option} starts over.",
                ended=len(results),
                products=Plural("{count} product|{count} products", count=len(targets)),
                option=Flag("fresh"),
            )
            on_progress("", Progress("", notice=notice))
        for target in targets:
            if target.key in results:
                on_result(results[target.key])
        waiting, turns = iter(targets), defaultdict[str, asyncio.Lock](asyncio.Lock)
        keys: dict[Target, str] = {}  # a name may turn out to be another of the batch's products

        async def run_once(asked: Target, batch: Batch, target: Target) -> Resolution:
            keys[asked] = target.key
            async with turns[target.key]:
                if target.key not in results:
                    try:
                        result = await resolve_product(batch, target, partial(on_progress, target.product))
                    except BusyError as error:
                        if len(targets) == 1:
                            if not resumed:  # nothing began, so there is nothing to resume
                                await run_shielded(end_batch, lease, run)
                            raise
                        result = already_running(target, error)
                    results[target.key] = result
                    on_result(result)
            return results[target.key]

        async def work(batch: Batch) -> None:
            for target in waiting:
                with suppress(NotFoundError):  # it was removed while its refresh waited
                    await on_its_product(batch, target, partial(run_once, target))

        async with shared_by_products(database, organisation, settings, options, run) as batch:
            batch.tokens.spent = sum(result.tokens for result in results.values())
            await together(work(batch) for _ in range(min(options.jobs, len(targets))))
        await run_shielded(end_batch, lease, run)
    return [results[key] for key in dict.fromkeys(keys.get(target) for target in targets) if key in results]


async def on_its_product(batch: Batch, target: Target, run: _Run) -> Resolution:
    """Runs on the target's product, and again on another if its name turns out to lead there."""
    while True:
        target = await run_shielded(current, batch.database, batch.organisation, target, batch.options)
        try:
            return await run(batch, target)
        except OtherProductError as other:
            # The other product's lesson would hide that the way to it was a guess.
            options = replace(batch.options, fresh=batch.options.fresh or other.is_guess)
            batch, target = replace(batch, options=options), other.target


def already_running(target: Target, error: BusyError) -> Resolution:
    result = Resolution(target.product, Verdict.INCONCLUSIVE, "already_running", error.message)
    return result.of(target)


@asynccontextmanager
async def shared_by_products(
    database: Database, organisation: int, settings: Settings, options: ResolveOptions, run: str
) -> AsyncIterator[Batch]:
    """Starts the parsers and the browser that products share. A worker keeps them for all its jobs."""
    async with Parsers(read_response) as parsers, Chromium(settings.browser) as chromium:
        wikidata_turn = asyncio.Semaphore(_WIKIDATA_AT_ONCE)
        yield Batch(database, organisation, settings, options, parsers, chromium, wikidata_turn, run)


def _key(targets: Sequence[Target], options: ResolveOptions) -> str:
    """The same for two commands that must give the same files, however fast each is told to go."""
    deciding = replace(options, concurrency=0, jobs=0, fresh=False)
    return sha256(
        repr((sorted((target.key, target.place or "") for target in targets), deciding)).encode()
    ).hexdigest()[:32]
