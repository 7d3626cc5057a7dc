"""Schedules. Each holds an order of any kind, and makes a job of it, or one for each product, at every tick."""

from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from arpent.db.database import Database, upsert
from arpent.db.liveness import clock
from arpent.db.schema.jobs import schedules
from arpent.harvests.store.products import product_claim
from arpent.harvests.store.refreshes import harvested_targets, targets_to_retry
from arpent.jobs.cron import next_tick
from arpent.jobs.models import Job, JobKind, Order, Schedule
from arpent.jobs.store.jobs import insert_jobs


def save_schedule(database: Database, organisation: int, order: Order, cron: str, timezone: str) -> Schedule:
    """It replaces the schedule of the same subject and expression."""
    row = {"kind": order.kind, "subject": order.subject, "claim": order.claim, "request": order.request}
    row |= {"cron": cron, "timezone": timezone}
    with database.write_briefly() as connection:
        rows = [{**row, "organisation_id": organisation, "next_at": next_tick(cron, timezone, clock(connection))}]
        upsert(connection, schedules, rows, ["request", "timezone", "next_at"], unique=["claim", "cron"])
        saved = select(schedules).where(schedules.c.claim == order.claim, schedules.c.cron == cron)
        return _schedule(connection.execute(saved).one())


def read_schedules(database: Database, organisation: int) -> list[Schedule]:
    query = select(schedules).where(schedules.c.organisation_id == organisation).order_by(schedules.c.id)
    with database.read() as connection:
        return [_schedule(row) for row in connection.execute(query)]


def delete_schedule(database: Database, schedule_id: int) -> None:
    with database.write_briefly() as connection:
        connection.execute(delete(schedules).where(schedules.c.id == schedule_id))


def fire_due(database: Database, batch_tokens: int | None = None) -> list[tuple[Schedule, list[Job]]]:
    """The job and the next tick are written together, so a tick fires once, and missed ticks make one job.

    There is no job for a subject that already has an active one. The jobs of one tick share `batch_tokens`.
    """
    with database.read() as connection:
        due = select(schedules).where(schedules.c.next_at <= (moment := clock(connection)))
        if not connection.execute(due.limit(1)).first():
            return []
    fired = []
    with database.write_briefly() as connection:
        for row in connection.execute(due.with_for_update(skip_locked=True)).all():
            ticks = {"last_at": row.next_at, "next_at": next_tick(row.cron, row.timezone, moment)}
            connection.execute(update(schedules).where(schedules.c.id == row.id).values(ticks))
            made = insert_jobs(connection, row.organisation_id, _orders(connection, row, batch_tokens), row.id)
            fired.append((_schedule(row), list(made.values())))
    return fired


def _orders(connection: Connection, row: Row[Any], batch_tokens: int | None) -> list[Order]:
    if row.kind == JobKind.AUDIT or "target" in row.request:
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
    return Schedule(row.id, JobKind(row.kind), row.subject, row.cron, row.timezone, _written(row.next_at), last)


def _written(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
