"""An organisation's jobs: add, read and cancel. What a worker does to them is in `attempts`."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import Connection, Row, func, select, update

from arpent.core.clock import now
from arpent.core.limits import MAX_ID
from arpent.core.paging import chunks
from arpent.db.database import Database, insert_into
from arpent.db.leases import why_taken
from arpent.db.schema.jobs import jobs
from arpent.jobs.models import Job, JobKind, JobState, Order, Queued
from arpent.jobs.store.workers import living

_SHOWN = [jobs.c[field.name] for field in fields(Job)]
_CHUNK = 500


def add_jobs(database: Database, organisation: int, orders: Sequence[Order]) -> Queued:
    """In one transaction. An order whose site or product is already queued or running is refused."""
    queued = Queued([], [])
    with database.write() as connection:
        for chunk in chunks(orders, _CHUNK):
            taken = why_taken(connection, {order.claim: order.subject for order in chunk})
            added = insert_jobs(connection, organisation, [order for order in chunk if order.claim not in taken])
            queued.jobs.extend(added[order.claim] for order in chunk if order.claim in added)
            queued.refusals.extend(
                taken.get(order.claim, f"{order.subject} has just been queued by someone else.")
                for order in chunk
                if order.claim not in added
            )
    return queued


def insert_jobs(
    connection: Connection, organisation: int, orders: Sequence[Order], schedule_id: int | None = None
) -> dict[str, Job]:
    """By claim. An order whose claim an active job has is left out."""
    if not orders:
        return {}
    new = {"organisation_id": organisation, "state": JobState.QUEUED, "schedule_id": schedule_id, "created_at": now()}
    new |= {"done": 0, "attempts": 0, "crashes": 0}
    rows = [new | {"kind": o.kind, "subject": o.subject, "claim": o.claim, "request": o.request} for o in orders]
    statement = insert_into(connection, jobs).on_conflict_do_nothing().returning(*_SHOWN, jobs.c.claim)
    return {row.claim: _job(row) for row in connection.execute(statement, rows)}


def read_jobs(
    database: Database,
    organisation: int,
    states: Sequence[JobState],
    subject: str | None,
    limit: int | None,
    offset: int,
) -> list[Job]:
    query = select(*_SHOWN).where(jobs.c.organisation_id == organisation).order_by(jobs.c.id.desc())
    if states:
        query = query.where(jobs.c.state.in_(states))
    if subject is not None:
        query = query.where(jobs.c.subject == subject)
    with database.read() as connection:
        return [_job(row) for row in connection.execute(query.limit(limit).offset(offset))]


def find_job(database: Database, organisation: int, job_id: int) -> Job | None:
    if not 0 < job_id <= MAX_ID:
        return None
    with database.read() as connection:
        query = select(*_SHOWN).where(jobs.c.organisation_id == organisation, jobs.c.id == job_id)
        row = connection.execute(query).first()
    return _job(row) if row else None


def count_by_state(database: Database, organisation: int) -> dict[JobState, int]:
    query = select(jobs.c.state, func.count()).where(jobs.c.organisation_id == organisation).group_by(jobs.c.state)
    with database.read() as connection:
        return dict.fromkeys(JobState, 0) | {JobState(state): count for state, count in connection.execute(query)}


def ask_to_cancel(database: Database, job_id: int) -> None:
    """A job that a living worker runs keeps its site until that worker has stopped it."""
    with database.write() as connection:
        row = connection.execute(select(jobs).where(jobs.c.id == job_id).with_for_update()).one()
        if JobState(row.state).is_active:
            is_held = row.state != JobState.QUEUED and row.worker in {each.name for each in living(connection)}
            change = {"state": JobState.CANCELLING} if is_held else ending(JobState.CANCELLED)
            connection.execute(update(jobs).where(jobs.c.id == job_id).values(change))
    database.wipe_log()


def ending(state: JobState) -> dict[str, Any]:
    """The columns of a job that ends: it frees its site, and forgets its secrets. Call `wipe_log` afterwards."""
    return {"state": state, "finished_at": now(), "claim": None, "request": None, "error": None}


def _job(row: Row[Any]) -> Job:
    return replace(Job(*row[: len(_SHOWN)]), kind=JobKind(row.kind), state=JobState(row.state))
