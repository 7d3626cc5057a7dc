"""A worker's attempts at jobs. Only the latest attempt can change its job."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select, update

from arpent.core.clock import now
from arpent.core.progress import Progress
from arpent.core.redaction import redact
from arpent.db.database import Database
from arpent.db.schema.jobs import jobs, workers
from arpent.jobs.models import JobKind, JobState, Order
from arpent.jobs.store.jobs import ending

CRASHES = 3
_HELD = jobs.c.state.in_((JobState.RUNNING, JobState.CANCELLING))


@dataclass(frozen=True, slots=True)
class Attempt:
    job_id: int
    number: int
    organisation: int
    order: Order
    created_at: str


def waiting_jobs(database: Database, worker: str, limit: int) -> list[int]:
    with database.read() as connection:
        return list(connection.scalars(select(jobs.c.id).where(_may_start(worker)).order_by(jobs.c.id).limit(limit)))


def begin_attempt(database: Database, job_id: int, worker: str) -> Attempt | None:
    """None if the job no longer waits."""
    started = {"state": JobState.RUNNING, "worker": worker, "attempts": jobs.c.attempts + 1}
    change = update(jobs).where(jobs.c.id == job_id, _may_start(worker))
    with database.write_briefly() as connection:
        # A worker's attempts begin one at a time, and not while it is taken for dead.
        if not connection.scalar(select(workers.c.name).where(workers.c.name == worker).with_for_update()):
            return None
        change = change.values(started).values(started_at=func.coalesce(jobs.c.started_at, now()))
        row = connection.execute(change.returning(jobs)).first()
    if row is None:
        return None
    order = Order(JobKind(row.kind), row.subject, row.claim, row.request)
    return Attempt(row.id, row.attempts, row.organisation_id, order, row.created_at)


def note_progress(database: Database, attempt: Attempt, progress: Progress) -> bool:
    """False if the attempt must stop: the job is cancelled, or has gone to another worker."""
    change = update(jobs).where(_is(attempt), jobs.c.state == JobState.RUNNING).values(_columns(progress))
    with database.write_briefly() as connection:
        return bool(connection.execute(change).rowcount)


def end_attempt(
    database: Database, attempt: Attempt, progress: Progress, result: Mapping[str, Any] | None, error: str | None
) -> None:
    ended = ending(JobState.FAILED if error else JobState.DONE) | {"result": result, "error": error and redact(error)}
    with database.write_briefly() as connection:
        connection.execute(update(jobs).where(_is(attempt), _HELD).values(ended | _columns(progress)))
    database.wipe_log()


def hand_back(database: Database, attempt: Attempt, crash: str | None) -> None:
    _hand_back(database, _is(attempt), crash)


def hand_back_all(database: Database, worker: str, crash: str | None) -> int:
    return _hand_back(database, jobs.c.worker == worker, crash)


def _hand_back(database: Database, chosen: ColumnElement[bool], crash: str | None) -> int:
    with database.write_briefly() as connection:
        count = _requeue_or_end(connection, chosen, crash)
    if count:
        database.wipe_log()
    return count


def _requeue_or_end(connection: Connection, chosen: ColumnElement[bool], crash: str | None) -> int:
    rows = connection.execute(select(jobs).where(chosen, _HELD).order_by(jobs.c.id).with_for_update()).all()
    for row in rows:
        change: dict[str, Any] = {"state": JobState.QUEUED, "worker": None}
        if row.state == JobState.CANCELLING:
            change = ending(JobState.CANCELLED)
        elif crash and row.crashes + 1 >= CRASHES:
            change = ending(JobState.FAILED) | {"error": f"It crashed {CRASHES} times. The last time: {crash}"}
        elif crash:
            change |= {"crashes": row.crashes + 1, "error": crash}
        connection.execute(update(jobs).where(jobs.c.id == row.id).values(change))
    return len(rows)


def _may_start(worker: str) -> ColumnElement[bool]:
    """A worker runs one job on its last chance at a time, so a job that kills workers fails no other with it."""
    other = jobs.alias()
    last_chance = select(other.c.id).where(
        other.c.state == JobState.RUNNING, other.c.worker == worker, other.c.crashes >= CRASHES - 1
    )
    return (jobs.c.state == JobState.QUEUED) & ((jobs.c.crashes < CRASHES - 1) | ~last_chance.exists())


def _is(attempt: Attempt) -> ColumnElement[bool]:
    return (jobs.c.id == attempt.job_id) & (jobs.c.attempts == attempt.number)


def _columns(progress: Progress) -> dict[str, Any]:
    return {"phase": progress.phase, "done": progress.done, "total": progress.total}
