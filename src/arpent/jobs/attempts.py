"""A worker's attempts at jobs: each runs its job, reports its progress, and stops when it is told to."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import TypeVar

from arpent.core import background
from arpent.core.clock import now
from arpent.core.errors import ArpentError, BusyError, StorageError
from arpent.core.messages import Message
from arpent.core.progress import Progress
from arpent.core.redaction import redact
from arpent.core.text import one_line
from arpent.db.database import Database
from arpent.db.holding import current_job
from arpent.jobs.engine import Dropped, publish
from arpent.jobs.kinds import JobRunner, Outcome
from arpent.jobs.models import MAX_CRASHES, JobProgress, Task
from arpent.jobs.store.jobs import close_job, read_task

T = TypeVar("T")

_WATCH_SECONDS = 0.5
_log = logging.getLogger(__name__)


def described(fault: BaseException) -> str:
    """Says what went wrong in one line, with no secret."""
    if isinstance(fault, ArpentError):
        return one_line(fault.message)
    detail = f"{type(fault).__name__}: {redact(str(fault))[:300]}"
    return Message("arpent met a bug of its own ({detail}).", detail=one_line(detail))


class Crashed(Exception):
    """Has DBOS try the job again. It stands for the real fault, whose text may hold a secret."""


class Attempts:
    """Runs the jobs that DBOS gives to one worker, each on a thread of DBOS."""

    def __init__(self, database: Database, runner: JobRunner, worker: str, say: Callable[[str], None]) -> None:
        self._database, self._runner, self._worker, self._say = database, runner, worker, say
        self.stopping = threading.Event()
        self._changed = threading.Condition()
        self._running = 0
        self._last_chance = threading.Lock()  # one such job at a time, so a job that kills workers fails no other

    def hand_back_all(self, seconds: float) -> None:
        """Stops every attempt, and waits for up to that long for them to commit."""
        with self._changed:
            self.stopping.set()
            self._changed.wait_for(lambda: not self._running, seconds)

    def attempt(self, job_id: int) -> bool:
        with self._counted():
            task = self._retried(lambda: read_task(self._database, job_id))
            if task is None:
                raise Dropped
            progress = task.progress
            if progress.worker:
                self._record(progress := progress.without_worker())
            if progress.crashes >= MAX_CRASHES:
                return False
            with self._last_chance if progress.crashes == MAX_CRASHES - 1 else nullcontext():
                return self._run(task, progress)

    def close(self, job_id: int, conclude: Callable[[int], None]) -> None:
        """Ends a job after `conclude`, which is called again if a worker dies in between."""
        try:
            self._retried(lambda: conclude(job_id))
        except Exception:  # noqa: BLE001 - it must not keep the job's secrets from being erased
            _log.exception("Job %s could not be concluded", job_id)
        self._retried(lambda: close_job(self._database, job_id))

    def _run(self, task: Task, before: JobProgress) -> bool:
        if self.stopping.is_set():
            raise Dropped
        started = replace(
            before, worker=self._worker, attempts=before.attempts + 1, started_at=before.started_at or now()
        )
        self._record(started)
        label = f"Job {task.job_id} ({task.order.kind} {task.order.subject})"
        self._say(f"{label}: {'resumed' if before.attempts else 'started'}")
        run, progress = background.run(self._watch(task, started))
        if run.cancelled():
            self._say(f"{label}: {'handed back' if self.stopping.is_set() else 'stopped'}")
            self._record(replace(progress, worker=None))
            raise Dropped
        fault = run.exception()
        if fault and (isinstance(fault, StorageError) or not isinstance(fault, ArpentError)):
            _log.error("%s crashed", label, exc_info=fault)
            self._say(f"{label}: crashed: {described(fault)}")
            self._record(progress := progress.after_crash(described(fault)))
            if progress.crashes < MAX_CRASHES:
                raise Crashed
            return False
        outcome = Outcome(None, described(fault)) if fault else run.result()
        self._record(replace(progress, result=outcome.result, error=outcome.error and redact(outcome.error)))
        self._say(f"{label}: {f'failed: {outcome.error}' if outcome.error else 'done'}")
        return not outcome.error

    async def _watch(self, task: Task, progress: JobProgress) -> tuple[asyncio.Task[Outcome], JobProgress]:
        """Runs the job until it ends or must stop. Gives the finished run, and how far it got."""

        def note(step: Progress) -> None:
            nonlocal progress
            if not step.notice:
                progress = replace(progress, phase=step.phase, done=step.done, total=step.total)

        note(Progress("starting"))
        run = asyncio.create_task(self._perform(task, note))
        try:
            while not run.done() and not self.stopping.is_set():
                with suppress(StorageError):  # the run meets the same fault if it lasts
                    if not await asyncio.to_thread(publish, self._database, progress):
                        break
                await asyncio.wait([run], timeout=_WATCH_SECONDS)
        finally:
            run.cancel()
            await asyncio.wait([run])
        return run, progress

    async def _perform(self, task: Task, note: Callable[[Progress], None]) -> Outcome:
        current_job.set(task.job_id)
        while True:
            try:
                return await self._runner.perform(task, note)
            except BusyError:  # a command has it, or a dead worker's lease has yet to go stale
                note(Progress("waiting"))
                await asyncio.sleep(1)

    def _record(self, progress: JobProgress) -> None:
        if not self._retried(lambda: publish(self._database, progress)):
            raise Dropped

    def _retried(self, action: Callable[[], T]) -> T:
        """Calls again until the database answers: a job that is left half recorded is held while its worker lives."""
        while True:
            try:
                return action()
            except StorageError:
                if self.stopping.wait(1):
                    raise Dropped from None

    @contextmanager
    def _counted(self) -> Iterator[None]:
        with self._changed:
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()
