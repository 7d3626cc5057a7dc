"""One attempt at a job: run it, note its progress, stop it when told to, and record how it ended."""

import asyncio
import threading
from contextlib import suppress

from arpent.core.errors import ArpentError, BusyError, StorageError
from arpent.core.progress import Progress
from arpent.core.redaction import redact
from arpent.core.text import one_line
from arpent.db.database import Database
from arpent.db.holding import current_job
from arpent.jobs.kinds import Kinds, Outcome
from arpent.jobs.store.attempts import Attempt, end_attempt, hand_back, note_progress

_WATCH_SECONDS = 0.5


def described(fault: BaseException) -> str:
    bug = f"arpent met a bug of its own ({type(fault).__name__}: {redact(str(fault))[:300]})."
    return one_line(str(fault) if isinstance(fault, ArpentError) else bug)


class Supervision:
    def __init__(self, database: Database, kinds: Kinds, attempt: Attempt, stopping: threading.Event) -> None:
        self._database, self._kinds, self._attempt, self._stopping = database, kinds, attempt, stopping
        self._progress = Progress("starting")

    async def run(self) -> str:
        """How it ended, in words."""
        task = asyncio.create_task(self._perform())
        while not task.done():
            if not await self._may_go_on():
                task.cancel()
                await asyncio.wait([task])
            await asyncio.wait([task], timeout=_WATCH_SECONDS)
        while True:
            try:
                return await asyncio.to_thread(self._record, task)
            except StorageError as error:  # unrecorded, the job would be held for as long as this worker lives
                if self._stopping.is_set():
                    return f"could not be recorded: {error}"
                await asyncio.sleep(1)

    async def _perform(self) -> Outcome:
        current_job.set(self._attempt.job_id)
        while True:
            try:
                return await self._kinds.perform(self._attempt, self._on_progress)
            except BusyError:  # a command has it, or a dead worker's claim has yet to go stale
                self._progress = Progress("waiting")
                await asyncio.sleep(1)

    def _on_progress(self, progress: Progress) -> None:
        if not progress.notice:
            self._progress = progress

    async def _may_go_on(self) -> bool:
        if self._stopping.is_set():
            return False
        with suppress(StorageError):  # the run meets the same fault if it lasts
            return await asyncio.to_thread(note_progress, self._database, self._attempt, self._progress)
        return True

    def _record(self, task: asyncio.Task[Outcome]) -> str:
        if task.cancelled():
            hand_back(self._database, self._attempt, None)
            return "handed back" if self._stopping.is_set() else "stopped"
        fault = task.exception()
        if fault is not None and (isinstance(fault, StorageError) or not isinstance(fault, ArpentError)):
            cause = described(fault)
            hand_back(self._database, self._attempt, cause)
            return f"crashed: {cause}"
        outcome = Outcome(None, described(fault)) if fault else task.result()
        end_attempt(self._database, self._attempt, self._progress, outcome.result, outcome.error)
        return f"failed: {outcome.error}" if outcome.error else "done"
