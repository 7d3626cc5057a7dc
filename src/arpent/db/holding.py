"""A claim, kept alive for as long as a run lasts."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar

from arpent.core.errors import ArpentError, StorageError
from arpent.db.claims import BEAT_SECONDS, Claim, take_claim
from arpent.db.database import Database
from arpent.db.threads import to_the_end

current_job: ContextVar[int | None] = ContextVar("current_job", default=None)  # set by a worker, for one job's tasks


@asynccontextmanager
async def holding(database: Database, name: str, subject: str) -> AsyncIterator[Claim]:
    claim = await to_the_end(take_claim, database, name, subject, current_job.get())
    heart = asyncio.create_task(_beat(claim))
    try:
        yield claim
    finally:
        heart.cancel()
        with suppress(StorageError):  # a claim that cannot be released goes stale by itself
            await to_the_end(claim.release)


async def _beat(claim: Claim) -> None:
    while True:
        await asyncio.sleep(BEAT_SECONDS)
        with suppress(ArpentError):  # the run's next write meets the same fault, and reports it
            await asyncio.to_thread(claim.beat)
