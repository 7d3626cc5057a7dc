"""One run at a time for a site or a product, across processes and machines."""

import secrets
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, func, select, update

from arpent.core.errors import BusyError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.db.database import Database, upsert
from arpent.db.liveness import NOW, clock, has_died_here, sign_of_life
from arpent.db.queue import JOB_QUEUE, QUEUED, WORKFLOW_STATE, WORKFLOWS_WITH_PROGRESS, query_queue, workflows
from arpent.db.schema.base import claims

BEAT_SECONDS = 5.0
STALE_SECONDS = 25.0
_QUEUE_LOCK = 0x6A6F6273  # "jobs"
_HELD = update(claims).where(claims.c.name == bindparam("lease"), claims.c.token == bindparam("holder"))
_RENEWALS = {dialect: _HELD.values(beat=now) for dialect, now in NOW.items()}  # built once, since each write runs two


@dataclass(frozen=True, slots=True)
class Lease:
    """The right to write one site or product, which goes stale unless it is renewed."""

    database: Database
    name: str
    token: str
    subject: str

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Opens a transaction that only the holder can open, so a run that was paused and replaced writes no more."""
        with self.database.write_briefly() as connection:
            renewal, mine = _RENEWALS[connection.dialect.name], {"lease": self.name, "holder": self.token}
            if not connection.execute(renewal, mine).rowcount:
                raise BusyError(
                    Message(
                        "Another run has taken over {subject} while this one was paused. This one stops.",
                        subject=self.subject,
                    )
                )
            yield connection
            connection.execute(renewal, mine)  # the transaction may have been long

    def beat(self) -> None:
        with self.write():
            pass

    def release(self) -> None:
        with self.database.write_briefly() as connection:
            connection.execute(delete(claims).where(claims.c.name == self.name, claims.c.token == self.token))


def take_lease(database: Database, name: str, subject: str, job_id: int | None = None) -> Lease:
    """Takes a lease, or raises `BusyError`. What an active job has is for that job alone, even while it is queued."""
    token = secrets.token_hex(16)
    with database.write_briefly() as connection:
        lock_queue(connection, shared=True)
        mine = {"name": name, "token": token, "job_id": job_id, **sign_of_life(connection)}
        holder = None
        while holder is None:  # on PostgreSQL the holder can release it between these two statements
            upsert(connection, claims, [mine], ())
            holder = connection.execute(select(claims).where(claims.c.name == name).with_for_update()).first()
        job = active_jobs(connection, [name]).get(name)
        if job and job[0] != job_id:
            raise BusyError(_has_job(subject, *job))
        if holder.token != token:
            if _is_alive(connection, holder):
                raise BusyError(_has_run(subject, holder))
            connection.execute(update(claims).where(claims.c.name == name).values(mine))
    return Lease(database, name, token, subject)


def why_taken(connection: Connection, subjects: Mapping[str, str]) -> dict[str, str]:
    """Gives a sentence for each lease that a job or a living run has. `subjects` maps leases' names to their subjects.

    No lease is taken until this transaction ends.
    """
    lock_queue(connection)
    holders = connection.execute(select(claims).where(claims.c.name.in_(subjects))).all()
    reasons = {row.name: _has_run(subjects[row.name], row) for row in holders if _is_alive(connection, row)}
    reasons |= {name: _has_job(subjects[name], *job) for name, job in active_jobs(connection, subjects).items()}
    return {name: reasons[name] for name in subjects if name in reasons}


def active_jobs(connection: Connection, names: Collection[str]) -> dict[str, tuple[int, str]]:
    """Gives the id and the state of the job that is queued or running for each of these leases that has one."""
    query = select(workflows.c.deduplication_id, workflows.c.workflow_uuid, WORKFLOW_STATE)
    query = query.where(workflows.c.queue_name == JOB_QUEUE, workflows.c.deduplication_id.in_(names))
    rows = query_queue(connection, query.select_from(WORKFLOWS_WITH_PROGRESS))
    return {name: (int(job_id), state) for name, job_id, state in rows}


def jobs_holding_leases(connection: Connection) -> list[int]:
    """Gives the ids of the jobs whose runs are alive."""
    recent = select(claims).where(claims.c.job_id.is_not(None), claims.c.beat > clock(connection) - STALE_SECONDS)
    return [row.job_id for row in connection.execute(recent) if not has_died_here(row.machine, row.pid)]


def lock_queue(connection: Connection, *, shared: bool = False) -> None:
    """Keeps a command and a new job from each missing the other's row. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        lock = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        connection.execute(select(lock(_QUEUE_LOCK)))


def _is_alive(connection: Connection, holder: Row[Any]) -> bool:
    return not has_died_here(holder.machine, holder.pid) and clock(connection) - holder.beat < STALE_SECONDS


def _has_run(subject: str, holder: Row[Any]) -> str:
    if holder.job_id:
        return _has_job(subject, holder.job_id, "running")
    return Message(
        "A run is already working on {subject} (process {pid} on {machine}). Wait for it to end, or stop it.",
        subject=subject,
        pid=str(holder.pid),
        machine=holder.machine.split()[0],
    )


def _has_job(subject: str, job_id: int, state: str) -> str:
    queued = Message("Job {id} is already queued for {subject}.", id=str(job_id), subject=subject)
    working = Message("Job {id} is already working on {subject}.", id=str(job_id), subject=subject)
    way_out = CommandHint("Wait for it to end, or stop it with: arpent jobs cancel {id}", id=str(job_id))
    return sentences(queued if state == QUEUED else working, way_out)
