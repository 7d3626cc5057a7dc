"""What each kind of job does. Each first checks that its subject belongs to its organisation."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, TypeVar

from arpent.audits.crawl.run import audit_site, measure_site
from arpent.audits.options import AuditOptions, SpeedOptions
from arpent.audits.store.crawls import latest_crawl
from arpent.audits.summary import with_keywords
from arpent.core.errors import ArpentError, BusyError, NotFoundError
from arpent.core.messages import Message, sentences
from arpent.core.progress import OnProgress, Progress
from arpent.core.settings import Settings
from arpent.core.sites import Site, TypedSite, read_site
from arpent.db.database import Database
from arpent.db.holding import holding
from arpent.db.threads import run_shielded
from arpent.db.workspace import Workspace
from arpent.harvests.agent.budget import BatchTokens
from arpent.harvests.models.products import CANCELLED, Resolution, Target
from arpent.harvests.options import ResolveOptions
from arpent.harvests.run.batch import already_running, on_its_product, shared_by_products
from arpent.harvests.run.product import Batch, resolve_product
from arpent.harvests.searching.vector_index import index_products
from arpent.harvests.store.products import product_claim, results_of_run
from arpent.jobs.models import JobKind, Task
from arpent.jobs.store.jobs import read_task
from arpent.keywords.actions.imports import then_by_meaning
from arpent.keywords.actions.keywords import index_site
from arpent.search_console.actions.sign_in import signed_in_credentials
from arpent.search_console.models import SyncOptions
from arpent.search_console.sync import drop_old_scheduled, sync_site
from arpent.sites.store import find_site

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Outcome:
    result: dict[str, Any] | None
    error: str | None = None


class JobRunner:
    """Does the work of one worker's jobs, whose products share parser processes and a browser."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._shared = AsyncExitStack()
        self._batch: Batch | None = None
        self._opening = asyncio.Lock()

    async def perform(self, task: Task, on_progress: OnProgress) -> Outcome:
        kinds = {
            JobKind.AUDIT: self._audit,
            JobKind.INDEX: self._index,
            JobKind.SPEED: self._speed,
            JobKind.SYNC: self._sync,
        }
        return await kinds.get(task.order.kind, self._resolve)(task, on_progress)

    async def close(self) -> None:
        await self._shared.aclose()

    async def _site_of(self, task: Task) -> tuple[Site, TypedSite]:
        typed = read_site(task.order.request["site"])
        site = await run_shielded(find_site, self._database, task.organisation, typed.key)
        if site is None or task.order.claim not in (site.claim, site.sync_claim):
            raise _foreign(task)
        return site, typed

    async def _speed(self, task: Task, on_progress: OnProgress) -> Outcome:
        (site, typed), options = await self._site_of(task), SpeedOptions.from_dict(task.order.request["options"])
        found = await measure_site(self._database, self._settings, site, typed, options, on_progress)
        counts = Message("Pages measured: {count}, of which poor: {poor}.", count=found.measured, poor=found.poor)
        result = {"measured": found.measured, "poor": found.poor, "message": sentences(counts, *found.warnings)}
        return Outcome(result, None if found.measured else sentences(*found.warnings))

    async def _audit(self, task: Task, on_progress: OnProgress) -> Outcome:
        (site, typed), options = await self._site_of(task), AuditOptions.from_dict(task.order.request["options"])
        crawl = await run_shielded(latest_crawl, self._database, site.id)
        if crawl and crawl.started_at >= task.created_at:  # an earlier attempt has already started over
            options = replace(options, fresh=False)
        summary = await audit_site(self._database, self._settings, site, typed, options, on_progress)
        workspace = Workspace(self._settings, self._database, task.organisation)
        summary = await _until_cancelled(partial(with_keywords, workspace, site, summary), on_progress)
        cause = next(iter(summary.warnings), Message("The site answered for no page."))
        return Outcome(asdict(summary), None if summary.ok else cause)

    async def _index(self, task: Task, on_progress: OnProgress) -> Outcome:
        workspace, request = Workspace(self._settings, self._database, task.organisation), task.order.request
        ready = {"message": Message("The index for matching by meaning is ready.")}
        async with holding(self._database, task.order.claim, task.order.subject):
            if "site" in request:
                counts = await _until_cancelled(partial(index_site, workspace, request["site"]), on_progress)
                return Outcome(asdict(counts) | ready)
            done = await _until_cancelled(partial(index_products, workspace, request["products"]), on_progress)
        on_progress(Progress("index", done.pages, done.pages))
        return Outcome(asdict(done) | ready)

    async def _sync(self, task: Task, on_progress: OnProgress) -> Outcome:
        workspace, request = Workspace(self._settings, self._database, task.organisation), task.order.request
        (site, typed), options = await self._site_of(task), SyncOptions.from_dict(request["options"])
        credentials = await run_shielded(signed_in_credentials, workspace)
        report = await sync_site(workspace, typed, credentials, options, on_progress)
        if request["scheduled"] and report.import_id:
            await run_shielded(drop_old_scheduled, self._database, site, report.import_id)
        report = await _until_cancelled(partial(then_by_meaning, workspace, report), on_progress)
        return Outcome(asdict(report) | {"message": sentences(*report.notes)})

    async def _resolve(self, task: Task, on_progress: OnProgress) -> Outcome:
        request, run = task.order.request, f"job:{task.job_id}"
        target, options = Target(**request["target"]), ResolveOptions.from_dict(request["options"])
        if product_claim(task.organisation, target.key) != task.order.claim:
            raise _foreign(task)

        async def resolve(batch: Batch, product: Target) -> Resolution:
            try:
                return await resolve_product(batch, product, on_progress)
            except BusyError as error:
                if product.key == target.key:
                    raise
                return already_running(product, error)  # to wait could keep that product's own job from starting

        result = next(iter((await run_shielded(results_of_run, self._database, run)).values()), None)
        if result is None:
            async with self._opening:  # starting parser processes for each product would cost more than most products
                self._batch = self._batch or await self._shared.enter_async_context(
                    shared_by_products(self._database, task.organisation, self._settings, options, run)
                )
            batch = replace(self._batch, organisation=task.organisation, options=options, run=run, tokens=BatchTokens())
            batch = replace(batch, is_cancelled=lambda: read_task(self._database, task.job_id) is None)
            result = await on_its_product(batch, target, resolve)
        if result.verdict_reason == CANCELLED:
            raise asyncio.CancelledError  # it was held back while the run stored what it had read
        on_progress(Progress("crawl", result.pages, result.pages))
        return Outcome(asdict(result))


class _Stopped(ArpentError):
    """Ends work on a thread."""


async def _until_cancelled(work: Callable[[OnProgress], T], on_progress: OnProgress) -> T:
    """Does blocking work on a thread. A cancellation stops it at its next report of progress, and waits for that."""
    stopping = threading.Event()

    def report(progress: Progress) -> None:
        if stopping.is_set():
            raise _Stopped
        on_progress(progress)

    running = asyncio.ensure_future(asyncio.to_thread(work, report))
    try:
        return await asyncio.shield(running)
    finally:
        stopping.set()
        await asyncio.gather(running, return_exceptions=True)


def _foreign(task: Task) -> NotFoundError:
    return NotFoundError(Message("{subject} does not belong to this job's organisation.", subject=task.order.subject))
