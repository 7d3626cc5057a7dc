"""Database work that a coroutine hands to a thread."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVarTuple

from arpent.core.tasks import T
from arpent.db.database import retry_on_disconnect

Arguments = TypeVarTuple("Arguments")


async def run_shielded(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Call on a thread. A cancellation waits for it, so that a later write cannot overtake this one.

    It is called again if the database restarts.
    """
    task = asyncio.ensure_future(asyncio.to_thread(lambda: retry_on_disconnect(function, *arguments)))
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        while not task.done():  # one stop can cancel twice: `together` does, after `gather`
            with suppress(asyncio.CancelledError):
                await asyncio.wait([task])
        task.result()
        raise
