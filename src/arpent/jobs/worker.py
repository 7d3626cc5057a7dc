"""A worker: it beats, fires schedules, takes over from dead workers, and runs what the queue gives it."""

import os
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from arpent.core import background
from arpent.core.clock import now
from arpent.core.errors import ArpentError
from arpent.core.settings import Settings
from arpent.core.text import counted
from arpent.db.database import Database
from arpent.jobs.engine import Engine
from arpent.jobs.kinds import Kinds
from arpent.jobs.models import Worker
from arpent.jobs.store.attempts import begin_attempt, hand_back_all, waiting_jobs
from arpent.jobs.store.schedules import fire_due
from arpent.jobs.store.workers import beat, dead_workers, forget, known_workers, leave
from arpent.jobs.supervision import Supervision, described

_OFFER_SECONDS = 0.25
_BEAT_SECONDS = 1.0
_TIDY_SECONDS = 300.0
_SETTLING_SECONDS = 5.0  # after an outage, or a sleep, every worker looks silent until its next beat
_STOP_SECONDS = 10.0
_QUIET_SECONDS = 60.0  # with no fault, after which the next is a new one


@contextmanager
def working(database: Database, settings: Settings, jobs: int, say: Callable[[str], None]) -> Iterator[Worker]:
    worker = Worker(f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}", jobs, now())
    shift = _Shift(database, settings, worker, say)
    with ExitStack() as stack:
        stack.callback(shift.end)
        shift.begin()
        yield worker


class _Shift:
    def __init__(self, database: Database, settings: Settings, worker: Worker, say: Callable[[str], None]) -> None:
        self._database, self._worker, self._say = database, worker, say
        self._kinds, self._batch_tokens = Kinds(database, settings), settings.batch_tokens
        self._engine = Engine(database, worker, self._perform)
        self._stopping = threading.Event()
        self._changed = threading.Condition()
        self._running = 0
        self._fault_at: float | None = None
        self._beaten_at = self._steady_since = time.monotonic()
        self._threads: list[threading.Thread] = []

    def begin(self) -> None:
        beat(self._database, self._worker)
        # A thread for each duty: DBOS blocks while its database is away, and the heart must not wait for it.
        self._every(_BEAT_SECONDS, self._beat)
        self._engine.start()
        self._every(_BEAT_SECONDS, self._take_over)
        self._every(_BEAT_SECONDS, self._fire_schedules)
        self._every(_OFFER_SECONDS, self._offer)
        self._every(_TIDY_SECONDS, self._engine.tidy)

    def end(self) -> None:
        deadline = time.monotonic() + _STOP_SECONDS
        with self._changed:
            self._stopping.set()
            self._changed.wait_for(lambda: not self._running, _STOP_SECONDS)
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        background.run(self._kinds.close())
        self._engine.stop()
        with suppress(ArpentError):  # then another worker takes over, as from a dead one
            hand_back_all(self._database, self._worker.name, None)
            leave(self._database, self._worker.name)

    def _every(self, seconds: float, duty: Callable[[], None]) -> None:
        def repeat() -> None:
            while not self._stopping.is_set():
                with self._reported():
                    duty()
                self._stopping.wait(seconds)

        self._threads.append(threading.Thread(target=repeat, name=f"arpent-{duty.__name__}", daemon=True))
        self._threads[-1].start()

    @contextmanager
    def _reported(self) -> Iterator[None]:
        """Once, however many duties meet the fault, and however often."""
        try:
            yield
        except Exception as error:  # noqa: BLE001 - a duty that ended would leave a worker that beats and does nothing
            moment = time.monotonic()
            earlier, self._fault_at = self._fault_at, moment
            if earlier is None or moment - earlier > _QUIET_SECONDS:
                self._say(f"{described(error)} The worker keeps trying.")

    def _beat(self) -> None:
        beat(self._database, self._worker)
        moment = time.monotonic()
        if moment - self._beaten_at > _SETTLING_SECONDS:
            self._steady_since = moment
            if self._fault_at is not None:
                self._say("The database answers again.")
            self._fault_at = None
        self._beaten_at = moment

    def _take_over(self) -> None:
        moment = time.monotonic()
        is_steady = moment - self._beaten_at < _SETTLING_SECONDS < moment - self._steady_since
        for name in dead_workers(self._database, silent_too=is_steady):
            if name != self._worker.name:
                if count := hand_back_all(self._database, name, f"Its worker, {name}, died or fell silent."):
                    self._say(f"Worker {name} is gone: {counted(count, 'job')} taken back.")
                self._engine.recover(name)
                forget(self._database, name)
        # The queue can outlive a worker's row: after a restore, or when DBOS hid a fault in the recovery above.
        for name in self._engine.holders() - known_workers(self._database):
            self._engine.recover(name)

    def _fire_schedules(self) -> None:
        for schedule, jobs in fire_due(self._database, self._batch_tokens):
            queued = f"queued job {jobs[0].id}" if len(jobs) == 1 else f"queued {counted(len(jobs), 'job')}"
            outcome = queued if jobs else "skipped, since a job for it is still active or there is nothing to do"
            self._say(f"Schedule {schedule.id} ({schedule.kind} {schedule.subject}): {outcome}.")

    def _offer(self) -> None:
        self._engine.offer(waiting_jobs(self._database, self._worker.name, 4 * self._worker.jobs))

    def _perform(self, job_id: int) -> None:
        """On a thread of DBOS. A job that is left waiting here is offered again."""
        with self._changed:
            if self._stopping.is_set():
                return
            self._running += 1
        try:
            with self._reported():
                if attempt := begin_attempt(self._database, job_id, self._worker.name):
                    label = f"Job {job_id} ({attempt.order.kind} {attempt.order.subject})"
                    self._say(f"{label}: {'started' if attempt.number == 1 else 'resumed'}")
                    supervision = Supervision(self._database, self._kinds, attempt, self._stopping)
                    self._say(f"{label}: {background.run(supervision.run())}")
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()
