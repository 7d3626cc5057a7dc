"""DBOS as a worker runs it: a workflow for each job, and one for each tick of a schedule."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime, timedelta

from dbos import DBOS, error

from arpent.db.database import IDLE_SECONDS, QUEUE_SCHEMA, Database
from arpent.db.queue import JOB_QUEUE, JOB_WORKFLOW, PROGRESS_EVENT, TICK_QUEUE, TICK_WORKFLOW, queue_errors
from arpent.jobs.models import MAX_CRASHES, JobProgress, Worker
from arpent.jobs.store.client import JsonSerializer
from arpent.jobs.store.schedules import overdue_schedules

_VERSION = "1"  # by default a hash of the source, which would strand jobs at each upgrade
_POLL_SECONDS = 0.1
_SCHEDULES_POLL_SECONDS = 5.0
_TICKS_AT_ONCE = 2
_TICKS_KEPT = timedelta(minutes=10)


class Dropped(BaseException):
    """This worker gives the job up. DBOS would record an `Exception` as the job's failure."""


class JobFailed(Exception):
    """Ends a job's workflow in error. The job's progress says why."""


def start(
    database: Database,
    worker: Worker,
    attempt: Callable[[int], bool],
    close: Callable[[int], None],
    on_tick: Callable[[str, float], None],
) -> Callable[[bool], None]:
    """Launches DBOS, which runs jobs and fires schedules on its own threads. A process has one.

    `attempt` runs a job once and says whether it succeeded; after an exception DBOS calls it again. `close` is called
    when a job has ended. Gives a function that makes DBOS begin or cease to take them.
    """
    retried = DBOS.step(name="attempt", retries_allowed=True, max_attempts=MAX_CRASHES, interval_seconds=_POLL_SECONDS)
    run = retried(lambda job_id: attempt(job_id))  # DBOS sets attributes, which a bound method refuses

    # DBOS's own limit would count a hand-back as a crash.
    @DBOS.workflow(name=JOB_WORKFLOW, max_recovery_attempts=None)
    def job(job_id: int) -> None:
        try:
            if not run(job_id):
                raise JobFailed
        except Exception:
            close(job_id)
            raise
        close(job_id)

    @DBOS.step(name="fire")
    def fire(name: str, at: float) -> None:
        on_tick(name, at)

    @DBOS.workflow(name=TICK_WORKFLOW)
    def tick(at: str, name: str) -> None:
        fire(name, datetime.fromisoformat(at).timestamp())

    with queue_errors(database):
        dbos = DBOS(
            config={
                "name": "arpent",
                "system_database_url": database.engine.url.render_as_string(hide_password=False),
                # On SQLite, DBOS's own connections would wait for the disk at each commit.
                "system_database_engine": database.engine if database.engine.dialect.name == "sqlite" else None,
                "dbos_system_schema": QUEUE_SCHEMA,
                "sys_db_pool_size": 4,
                "sys_db_idle_transaction_timeout_sec": IDLE_SECONDS,
                "application_version": _VERSION,
                "executor_id": worker.name,
                "serializer": JsonSerializer(),
                "use_listen_notify": False,
                "notification_listener_polling_interval_sec": _POLL_SECONDS,  # stopping waits for one such sleep
                "scheduler_polling_interval_sec": _SCHEDULES_POLL_SECONDS,
                "log_level": "CRITICAL",
            }
        )
        # `DBOS.register_queue` stores one limit for all workers, and each has its own `--jobs`.
        limits = {JOB_QUEUE: worker.jobs, TICK_QUEUE: _TICKS_AT_ONCE}
        queues = {
            name: dbos._registry._register_internal_queue(name, polling_interval_sec=_POLL_SECONDS) for name in limits
        }

        def set_taking(is_taking: bool) -> None:
            for name, queue in queues.items():
                queue._worker_concurrency = limits[name] if is_taking else 0

        set_taking(False)
        DBOS.launch()
    return set_taking


def stop() -> None:
    DBOS.destroy(destroy_registry=True)


def publish(database: Database, progress: JobProgress) -> bool:
    """Stores the progress of the calling attempt's job. False if the job is cancelled or has gone to another worker."""
    with database.read():
        pass  # raises if the database is away, where DBOS would wait, and keep a stopping worker from its exit
    try:
        with queue_errors(database):
            DBOS.set_event(PROGRESS_EVENT, asdict(progress))
    except error.DBOSWorkflowConflictIDError:
        return False
    return True


def busy_workers(database: Database) -> set[str]:
    """Names the workers that have taken a workflow from a queue, and have not ended it."""
    with queue_errors(database):
        taken = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
    return {workflow.executor_id for workflow in taken if workflow.executor_id}


def take_back(database: Database, worker: str) -> int:
    """Returns a worker's workflows to their queues, and counts them."""
    with queue_errors(database):
        return len(DBOS.recover_workflows([worker]))


def catch_up(database: Database) -> None:
    """Fires each schedule that has missed ticks, once. DBOS's own backfill would fire every one of them."""
    with queue_errors(database):
        for name in overdue_schedules(database):
            DBOS.trigger_schedule(name)


def delete_old_ticks(database: Database) -> None:
    before = (datetime.now(UTC) - _TICKS_KEPT).isoformat()
    with queue_errors(database):
        ended = DBOS.list_workflows(
            name=TICK_WORKFLOW, completed_before=before, limit=5000, load_input=False, load_output=False
        )
        if ended:
            DBOS.delete_workflows([workflow.workflow_id for workflow in ended])
