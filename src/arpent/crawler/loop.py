"""The one crawl loop. Its caller gives it a frontier, a way to visit a place, and a way to keep the results."""

import asyncio
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

from arpent.core.tasks import together
from arpent.crawler.frontier import Frontier, Place

T = TypeVar("T")

_COMMIT_SECONDS = 0.5
_BATCH = 500
_AHEAD = 1000  # results that may wait for a slow page before them


class Visitor(Protocol[T]):
    async def visit(self, place: Place) -> T:
        """Fetch and extract. Many run at once."""

    def take(self, place: Place, result: T) -> bool:
        """Accept a result, and add its links to the frontier. False ends the crawl before this place."""

    async def commit(self) -> None:
        """Store what was taken since the last commit."""


async def crawl(frontier: Frontier, visitor: Visitor[T], width: int, done: int = 0) -> bool:
    """Visit `width` places at once, from position `done` on. False if the visitor ended it early.

    Results are taken in the frontier's order whichever answers first, so a site always gives the same pages
    under the same cap, and what is committed is an unbroken run of positions from which to resume.
    """
    return await _Crawl(frontier, visitor, width, done).run()


class _Crawl(Generic[T]):
    def __init__(self, frontier: Frontier, visitor: Visitor[T], width: int, done: int) -> None:
        self._frontier, self._visitor, self._width = frontier, visitor, width
        self._started = self._taken = self._committed = done
        self._results: dict[int, tuple[Place, T]] = {}
        self._moved = asyncio.Event()
        self._due = asyncio.Event()
        self._finished: bool | None = None
        self._lost_a_batch = False

    async def run(self) -> bool:
        try:
            await together([self._commit_until_finished(), *(self._visit_places() for _ in range(self._width))])
        except _Over:
            pass
        except asyncio.CancelledError:
            if not self._lost_a_batch:  # or a resume would count its pages as stored
                await self._visitor.commit()
            raise
        await self._visitor.commit()
        return bool(self._finished)

    async def _visit_places(self) -> None:
        while self._finished is None:
            has_room = self._started - self._taken < _AHEAD and self._taken - self._committed < 4 * _BATCH
            place = self._frontier.next() if has_room else None
            if place is not None:
                number = self._started
                self._started += 1
                self._results[number] = place, await self._visitor.visit(place)
                self._take_in_order()
            elif has_room and self._started == self._taken:
                if not self._frontier.release():
                    self._finish(whole=True)
                self._moved.set()
            else:
                self._moved.clear()
                await self._moved.wait()

    def _take_in_order(self) -> None:
        while self._finished is None and self._taken in self._results:
            if not self._visitor.take(*self._results.pop(self._taken)):
                self._finish(whole=False)
                return
            self._taken += 1
            self._moved.set()
        if self._taken - self._committed >= _BATCH:
            self._due.set()

    def _finish(self, *, whole: bool) -> None:
        self._finished = whole
        self._due.set()

    async def _commit_until_finished(self) -> None:
        while self._finished is None:
            with suppress(TimeoutError):
                async with asyncio.timeout(_COMMIT_SECONDS):
                    await self._due.wait()
            self._due.clear()
            if (taken := self._taken) > self._committed:
                try:
                    await self._visitor.commit()
                except Exception:
                    self._lost_a_batch = True
                    raise
                self._committed = taken
                self._moved.set()
        raise _Over


class _Over(Exception):
    """Cancels the visits that are still out."""
