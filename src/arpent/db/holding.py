"""A lease, kept alive for as long as a run lasts."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar

from arpent.core.errors import ArpentError, StorageError
from arpent.db.database import Database
from arpent.db.leases import BEAT_SECONDS, Lease, take_lease
from arpent.db.threads import run_shielded

current_job: ContextVar[int | None] = ContextVar("current_job", default=None)  # set by a worker, for one job's tasks


@asynccontextmanager
async def holding(database: Database, name: str, subject: str) -> AsyncIterator[Lease]:
    lease = await run_shielded(take_lease, database, name, subject, current_job.get())
    heart = asyncio.create_task(_beat(lease))
    try:
        yield lease
    finally:
        heart.cancel()
        with suppress(StorageError):  # a claim that cannot be released goes stale by itself
            await run_shielded(lease.release)


async def _beat(lease: Lease) -> None:
    while True:
        await asyncio.sleep(BEAT_SECONDS)
        with suppress(ArpentError):  # the run's next write meets the same fault, and reports it
            await asyncio.to_thread(lease.beat)
