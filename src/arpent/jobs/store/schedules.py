"""Schedules. DBOS holds each one's expression and fires its ticks; the record here holds its id and its order."""

from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, select, update

from arpent.audits.options import AuditOptions
from arpent.core.options import FrontEnd
from arpent.core.paging import chunks
from arpent.db.database import Database, upsert
from arpent.db.leases import active_jobs, lock_queue
from arpent.db.liveness import clock
from arpent.db.queue import TICK_QUEUE, TICK_WORKFLOW, crons, delete_schedules, query_queue
from arpent.db.schema.jobs import schedules
from arpent.harvests.store.products import product_claim
from arpent.harvests.store.refreshes import harvested_targets, targets_to_retry
from arpent.jobs.cron import next_tick
from arpent.jobs.models import Job, JobKind, Order, Schedule
from arpent.jobs.store.jobs import CHUNK, enqueue

_SCHEDULES = select(schedules, crons).join(crons, crons.c.schedule_name == schedules.c.name).order_by(schedules.c.id)


def save_schedule(database: Database, organisation: int, order: Order, cron: str, timezone: str) -> Schedule:
    """Adds a schedule, or replaces the one of the same subject, expression and time zone."""
    from arpent.jobs.store.client import queue_client

    same = schedules.c.claim == order.claim, crons.c.schedule == cron
    with database.read() as connection:
        names = {row.cron_timezone or "UTC": row.name for row in query_queue(connection, _SCHEDULES.where(*same))}
    name = names.get(timezone, f"{order.claim} {cron} {timezone}")  # an older name has no zone
    with queue_client(database) as client:
        client.apply_schedules(
            [
                {
                    "schedule_name": name,
                    "workflow_name": TICK_WORKFLOW,
                    "queue_name": TICK_QUEUE,
                    "schedule": cron,
                    "cron_timezone": None if timezone == "UTC" else timezone,  # UTC needs no database of zones
                    "context": name,
                }
            ]
        )
    row = {"name": name, "organisation_id": organisation, **asdict(order)}
    with database.write_briefly() as connection:
        rows = [row | {"next_at": next_tick(cron, timezone, clock(connection))}]
        upsert(connection, schedules, rows, ["request", "next_at"], unique=["name"])
        return _schedule(connection.execute(_SCHEDULES.where(schedules.c.name == name)).one())


def read_schedules(database: Database, organisation: int) -> list[Schedule]:
    query = _SCHEDULES.where(schedules.c.organisation_id == organisation)
    with database.read() as connection:
        return [_schedule(row) for row in query_queue(connection, query)]


def delete_schedule(database: Database, schedule_id: int) -> None:
    with database.write_briefly() as connection:
        delete_schedules(connection, schedules.c.id == schedule_id)


def overdue_schedules(database: Database) -> list[str]:
    """Names the schedules that have missed a tick."""
    with database.read() as connection:
        return list(connection.scalars(select(schedules.c.name).where(schedules.c.next_at <= clock(connection))))


def fire(database: Database, name: str, at: float, batch_tokens: int | None) -> tuple[Schedule, list[Job]] | None:
    """Queues the jobs of a tick, which share `batch_tokens`. A subject that has an active job gets none.

    None if the tick is not due. DBOS fires every tick that a sleeping machine missed, and fires twice in the hour
    that a change of clocks repeats, so `next_at` says which tick counts.
    """
    with database.write_briefly() as connection:
        lock_queue(connection)
        moment = max(at, clock(connection))
        row = connection.execute(_SCHEDULES.where(schedules.c.name == name, schedules.c.next_at <= moment)).first()
        if row is None:
            return None
        schedule, made = _schedule(row), []
        ticks = {"last_at": row.next_at, "next_at": next_tick(schedule.cron, schedule.timezone, moment)}
        connection.execute(update(schedules).where(schedules.c.id == row.id).values(ticks))
        for chunk in chunks(_orders(connection, row, batch_tokens), CHUNK):
            taken = active_jobs(connection, [order.claim for order in chunk])
            free = [order for order in chunk if order.claim not in taken]
            made += enqueue(connection, row.organisation_id, free, row.id)
        return schedule, made


def _orders(connection: Connection, row: Row[Any], batch_tokens: int | None) -> list[Order]:
    if row.kind in (JobKind.AUDIT, JobKind.SYNC) or "target" in row.request:
        return [Order(JobKind(row.kind), row.subject, row.claim, row.request)]
    targets = (targets_to_retry if row.kind == JobKind.RETRY else harvested_targets)(connection, row.organisation_id)
    options = row.request["options"] | {"batch_tokens": batch_tokens and batch_tokens // (len(targets) or 1)}
    claims = (product_claim(row.organisation_id, target.key) for target in targets)
    return [
        Order(JobKind.REFRESH, target.product, claim, {"target": asdict(target), "options": options})
        for target, claim in zip(targets, claims, strict=True)
    ]


def _schedule(row: Row[Any]) -> Schedule:
    last = _written(row.last_at) if row.last_at else None
    timezone = row.cron_timezone or "UTC"
    timing = row.schedule, timezone, _written(row.next_at), last
    return Schedule(row.id, JobKind(row.kind), row.subject, *timing, _chosen_options(row))


def _chosen_options(row: Row[Any]) -> dict[str, Any]:
    usual = AuditOptions().to_dict()
    given = AuditOptions.from_dict(row.request["options"]).to_dict() if row.kind == JobKind.AUDIT else usual
    names = (each.name for each in AuditOptions.offered(FrontEnd.SCHEDULE))
    return {name: given[name] for name in names if given[name] != usual[name]}


def _written(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
