"""A worker: it runs the jobs and ticks that DBOS gives it, beats, and takes over from dead workers."""

import os
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from arpent.alerts.models import Translate
from arpent.alerts.sending import send_next
from arpent.core import background
from arpent.core.clock import now
from arpent.core.errors import ArpentError
from arpent.core.settings import Settings
from arpent.core.text import counted
from arpent.db.database import Database
from arpent.jobs import engine
from arpent.jobs.alerting import raise_alert
from arpent.jobs.attempts import Attempts, described
from arpent.jobs.kinds import JobRunner
from arpent.jobs.models import Worker
from arpent.jobs.store.schedules import fire
from arpent.jobs.store.workers import beat, forget, forget_dead_workers

_CATCH_UP_SECONDS = 30.0
_BEAT_SECONDS = 1.0
_ALERT_SECONDS = 2.0
_TIDY_SECONDS = 300.0
_SETTLING_SECONDS = 5.0  # after an outage, or a sleep, every worker looks silent until its next beat
_STOP_SECONDS = 10.0
_QUIET_SECONDS = 60.0  # with no fault, after which the next is a new one


@contextmanager
def working(
    database: Database, settings: Settings, jobs: int, say: Callable[[str], None], translate: Translate
) -> Iterator[Worker]:
    """Runs a worker on threads until the block ends. `say` gets the lines of its log."""
    worker = Worker(f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}", jobs, now())
    threads = _WorkerThreads(database, settings, worker, say)
    with ExitStack() as stack:
        stack.callback(threads.end)
        threads.begin(translate)
        yield worker


class _WorkerThreads:
    def __init__(self, database: Database, settings: Settings, worker: Worker, say: Callable[[str], None]) -> None:
        self._database, self._worker, self._say = database, worker, say
        self._runner, self._settings = JobRunner(database, settings), settings
        self._attempts = Attempts(database, self._runner, worker.name, say)
        self._stopping = self._attempts.stopping
        self._set_taking: Callable[[bool], None] = lambda is_taking: None
        self._fault_at: float | None = None
        self._beaten_at = self._steady_since = time.monotonic()
        self._threads: list[threading.Thread] = []

    def begin(self, translate: Translate) -> None:
        beat(self._database, self._worker)
        # A thread for each duty: DBOS blocks while its database is away, and the heart must not wait for it.
        self._every(_BEAT_SECONDS, self._beat)
        close = partial(self._attempts.close, conclude=partial(raise_alert, self._database, self._settings))
        self._set_taking = engine.start(self._database, self._worker, self._attempts.attempt, close, self._fire)
        with self._reported():
            self._take_over()  # first, so that the jobs which a worker left keep their place in the queue
        self._set_taking(True)
        self._every(_ALERT_SECONDS, lambda: self._send_alerts(translate))
        self._every(_BEAT_SECONDS, self._take_over)
        self._every(_CATCH_UP_SECONDS, lambda: engine.catch_up(self._database))
        self._every(_TIDY_SECONDS, lambda: engine.delete_old_ticks(self._database))

    def end(self) -> None:
        deadline = time.monotonic() + _STOP_SECONDS
        self._set_taking(False)
        self._attempts.hand_back_all(_STOP_SECONDS)
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        background.run(self._runner.close())
        engine.stop()
        with suppress(ArpentError):  # then the others find it dead or silent
            forget(self._database, self._worker.name)

    def _every(self, seconds: float, duty: Callable[[], None]) -> None:
        def repeat() -> None:
            while not self._stopping.is_set():
                with self._reported():
                    duty()
                self._stopping.wait(seconds)

        self._threads.append(threading.Thread(target=repeat, name="arpent-worker", daemon=True))
        self._threads[-1].start()

    @contextmanager
    def _reported(self) -> Iterator[None]:
        """Reports a fault once, however many duties meet the fault, and however often."""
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
        busy = engine.busy_workers(self._database)  # first: a worker beats before it takes a job
        for name in busy - forget_dead_workers(self._database, silent_too=is_steady) - {self._worker.name}:
            if count := engine.take_back(self._database, name):
                self._say(f"Worker {name} is gone: {counted(count, 'job')} taken back.")

    def _send_alerts(self, translate: Translate) -> None:
        while not self._stopping.is_set() and send_next(self._database, self._settings, translate):
            pass

    def _fire(self, name: str, at: float) -> None:
        with self._reported():  # a tick that fails leaves its schedule overdue, so it is fired again
            if fired := fire(self._database, name, at, self._settings.batch_tokens):
                schedule, jobs = fired
                queued = f"queued job {jobs[0].id}" if len(jobs) == 1 else f"queued {counted(len(jobs), 'job')}"
                outcome = queued if jobs else "skipped, since a job for it is still active or there is nothing to do"
                self._say(f"Schedule {schedule.id} ({schedule.kind} {schedule.subject}): {outcome}.")
