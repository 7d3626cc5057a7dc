"""Work side by side, where one failure stops the rest and is raised as itself."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterable
from typing import TypeVar

T = TypeVar("T")

_TURN = 100  # items


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        tasks.clear()  # a task's error leads back to this frame, and that cycle would hold a whole crawl in memory


async def sharing_the_loop(items: Iterable[T]) -> AsyncIterator[T]:
    """Goes through a long list with pauses, lest other runs' requests time out and their leases go stale."""
    for number, item in enumerate(items, 1):
        yield item
        if number % _TURN == 0:
            await asyncio.sleep(0)
