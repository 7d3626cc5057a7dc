"""A crawl that is cancelled while a batch is being written."""

import asyncio
import threading

import pytest

from arpent.core.errors import StorageError
from arpent.crawler import loop
from arpent.crawler.frontier import Frontier
from arpent.db.threads import run_shielded


class Job:
    """Its first write is held back, and its second page never comes."""

    def __init__(self, fault):
        self.writing, self.lifted = threading.Event(), threading.Event()
        self.taken, self.written, self.fault = [], [], fault

    async def visit(self, place):
        if place.url.endswith("/stalled"):
            await asyncio.Event().wait()

    def take(self, place, result):
        self.taken.append(place.url)
        return True

    async def commit(self):
        batch, self.taken = self.taken, []
        await run_shielded(self.write, batch)

    def write(self, batch):
        if not self.writing.is_set():
            self.writing.set()
            self.lifted.wait(30)
            if self.fault:
                raise self.fault
        self.written.append(batch)


@pytest.mark.parametrize("cancellations", [1, 3])
@pytest.mark.parametrize(
    ("fault", "wanted"),
    [(None, [["https://example.com/"], []]), (StorageError("The disk is full."), [])],
    ids=["written", "failed"],
)
def test_no_write_overtakes_the_batch(monkeypatch, cancellations, fault, wanted):
    monkeypatch.setattr(loop, "_COMMIT_SECONDS", 0.01)
    frontier, job = Frontier(10), Job(fault)
    frontier.add("https://example.com/")
    frontier.add("https://example.com/stalled")

    async def cancel_in_mid_write():
        task = asyncio.create_task(loop.crawl(frontier, job, 2))
        assert await asyncio.to_thread(job.writing.wait, 30)
        for _ in range(cancellations):
            task.cancel()
            await asyncio.wait([task], timeout=0.05)
        job.lifted.set()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancel_in_mid_write())
    assert job.written == wanted
