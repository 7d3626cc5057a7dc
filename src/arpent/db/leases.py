"""One run at a time for a site or a product, across processes and machines."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, func, select, update

from arpent.core.errors import BusyError
from arpent.db.database import Database, upsert
from arpent.db.liveness import clock, has_died_here, sign_of_life
from arpent.db.schema.base import claims
from arpent.db.schema.jobs import jobs

BEAT_SECONDS = 5.0
STALE_SECONDS = 25.0
_QUEUE_LOCK = 0x6A6F6273  # "jobs"


@dataclass(frozen=True, slots=True)
class Lease:
    database: Database
    name: str
    token: str
    subject: str

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that only the holder can open, so a run that was paused and replaced writes no more."""
        with self.database.write_briefly() as connection:
            mine = update(claims).where(claims.c.name == self.name, claims.c.token == self.token)
            if not connection.execute(mine.values(beat=clock(connection))).rowcount:
                raise BusyError(f"Another run has taken over {self.subject} while this one was paused. This one stops.")
            yield connection
            connection.execute(mine.values(beat=clock(connection)))  # the transaction may have been long

    def beat(self) -> None:
        with self.write():
            pass

    def release(self) -> None:
        with self.database.write_briefly() as connection:
            connection.execute(delete(claims).where(claims.c.name == self.name, claims.c.token == self.token))


def take_lease(database: Database, name: str, subject: str, job_id: int | None = None) -> Lease:
    """What an active job has is for that job alone, even while it waits in the queue."""
    token = secrets.token_hex(16)
    with database.write_briefly() as connection:
        _queue_in_turn(connection, "pg_advisory_xact_lock_shared")
        mine = {"name": name, "token": token, **sign_of_life(connection)}
        holder = None
        while holder is None:  # on PostgreSQL the holder can release it between these two statements
            upsert(connection, claims, [mine], ())
            holder = connection.execute(select(claims).where(claims.c.name == name).with_for_update()).first()
        job = connection.execute(select(jobs.c.id, jobs.c.state).where(jobs.c.claim == name)).first()
        if job and job.id != job_id:
            raise BusyError(_has_job(subject, *job))
        if holder.token != token:
            if _is_alive(connection, holder):
                raise BusyError(_has_run(subject, holder))
            connection.execute(update(claims).where(claims.c.name == name).values(mine))
    return Lease(database, name, token, subject)


def why_taken(connection: Connection, subjects: Mapping[str, str]) -> dict[str, str]:
    """From claims and their subjects, to a sentence for each that a job or a living run has.

    No claim is taken until this transaction ends.
    """
    _queue_in_turn(connection, "pg_advisory_xact_lock")
    holders = connection.execute(select(claims).where(claims.c.name.in_(subjects))).all()
    active = connection.execute(select(jobs.c.id, jobs.c.state, jobs.c.claim).where(jobs.c.claim.in_(subjects))).all()
    reasons = {row.name: _has_run(subjects[row.name], row) for row in holders if _is_alive(connection, row)}
    return reasons | {job.claim: _has_job(subjects[job.claim], job.id, job.state) for job in active}


def _queue_in_turn(connection: Connection, lock: str) -> None:
    """Or a command and a job could each miss the other's row. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(getattr(func, lock)(_QUEUE_LOCK)))


def _is_alive(connection: Connection, holder: Row[Any]) -> bool:
    return not has_died_here(holder.machine, holder.pid) and clock(connection) - holder.beat < STALE_SECONDS


def _has_run(subject: str, holder: Row[Any]) -> str:
    return (
        f"A run is already working on {subject} (process {holder.pid} on {holder.machine.split()[0]}). "
        "Wait for it to end, or stop it."
    )


def _has_job(subject: str, job_id: int, state: str) -> str:
    return (
        f"Job {job_id} is already {'queued for' if state == 'queued' else 'working on'} {subject}. "
        f"Wait for it to end, or stop it with: arpent jobs cancel {job_id}"
    )
