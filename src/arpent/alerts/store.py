"""Channels, and the outbox in which an alert waits until it has been delivered."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, insert, or_, select, update

from arpent.alerts.models import Alert, AlertKind, Channel, ChannelKind, Delivery, DeliveryState
from arpent.core.clock import now
from arpent.core.paging import Paged, Window
from arpent.db.database import Database, insert_into
from arpent.db.liveness import clock
from arpent.db.schema.alerts import alert_channels as channels
from arpent.db.schema.alerts import alert_deliveries as deliveries
from arpent.db.schema.audit import sites
from arpent.db.schema.jobs import jobs

_CLAIM_SECONDS = 300  # after which another worker takes what a dead one was sending
_GATHER_SECONDS = 900  # that an alert waits for the other jobs of its schedule, so that they make one message
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 30, 3600
_KEPT_SECONDS = 90 * 86_400
_AT_ONCE = 50
_UNDELIVERED = deliveries.c.delivered_at.is_(None)


def insert_channel(database: Database, organisation: int, **values: Any) -> int:
    with database.write() as connection:
        row = insert(channels).values(organisation_id=organisation, **values)
        return int(connection.execute(row.returning(channels.c.id)).scalar_one())


def read_channels(database: Database, organisation: int) -> list[Channel]:
    waiting = select(func.count()).where(deliveries.c.channel_id == channels.c.id, _UNDELIVERED).scalar_subquery()
    query = select(channels, sites.c.key, waiting.label("waiting")).outerjoin(sites, sites.c.id == channels.c.site_id)
    rows = database.rows(query.where(channels.c.organisation_id == organisation).order_by(channels.c.id))
    return [Channel(row.id, ChannelKind(row.kind), row.label, row.key, row.lang, row.waiting) for row in rows]


def has_channel(database: Database, organisation: int, address: str, site_id: int | None) -> bool:
    same = channels.c.organisation_id == organisation, channels.c.address == address, channels.c.site_id == site_id
    return bool(database.rows(select(channels.c.id).where(*same)))


def delete_channel(database: Database, channel_id: int) -> None:
    database.execute(delete(channels).where(channels.c.id == channel_id))
    database.wipe_log()


def enqueue_alert(database: Database, organisation: int, alert: Alert, job_id: int, schedule_id: int) -> None:
    """Puts a job's alert in the outbox of each channel that wants it. Doing it again adds nothing."""
    wants = or_(channels.c.site_id.is_(None), channels.c.site_id == alert.site_id)
    _enqueue(database, alert, job_id, schedule_id, channels.c.organisation_id == organisation, wants)


def enqueue_test(database: Database, channel_id: int, alert: Alert) -> None:
    """Puts an alert in one channel's outbox, and makes all that waits there due."""
    _enqueue(database, alert, None, None, channels.c.id == channel_id)
    waiting = deliveries.c.channel_id == channel_id, _UNDELIVERED, deliveries.c.error.is_not(None)
    database.execute(update(deliveries).where(*waiting).values(due_at=0))


def _enqueue(
    database: Database, alert: Alert, job_id: int | None, schedule_id: int | None, *which: ColumnElement[bool]
) -> None:
    with database.write() as connection:
        moment = clock(connection)
        shared = {"job_id": job_id, "schedule_id": schedule_id, "alert": asdict(alert), "created_at": now()}
        for channel_id in connection.scalars(select(channels.c.id).where(*which)).all():
            row = insert_into(connection, deliveries).values(channel_id=channel_id, due_at=moment, **shared)
            connection.execute(row.on_conflict_do_nothing())
        connection.execute(delete(deliveries).where(~_UNDELIVERED, deliveries.c.due_at < moment - _KEPT_SECONDS))


def claim_due(database: Database, channel_id: int | None = None) -> tuple[Any, list[tuple[int, Alert]]] | None:
    """Takes one channel's alerts that are due, so that no other worker sends them. Gives its row, and them by id."""
    with database.read() as connection:
        moment = clock(connection)
        busy = exists().where(jobs.c.schedule_id == deliveries.c.schedule_id, jobs.c.finished_at.is_(None))
        due = [_UNDELIVERED, deliveries.c.due_at <= moment, or_(deliveries.c.due_at < moment - _GATHER_SECONDS, ~busy)]
        wanted = due if channel_id is None else [*due, channels.c.id == channel_id]
        first = select(channels).join(deliveries).where(*wanted).order_by(deliveries.c.due_at).limit(1)
        if (channel := connection.execute(first).first()) is None:
            return None
    some = select(deliveries.c.id).where(*due, deliveries.c.channel_id == channel.id).order_by("id").limit(_AT_ONCE)
    with database.write_briefly() as connection:
        claim = update(deliveries).where(deliveries.c.id.in_(connection.scalars(some).all()), *due[:2])
        claimed = claim.values(due_at=moment + _CLAIM_SECONDS, attempts=deliveries.c.attempts + 1)
        rows = connection.execute(claimed.returning(deliveries.c.id, deliveries.c.alert)).all()
    return channel, sorted(((row.id, Alert(**row.alert)) for row in rows), key=lambda pair: pair[0])


def settle(database: Database, ids: Sequence[int], error: str | None) -> None:
    """Records an attempt. After a failure, the next comes twice as late each time, up to an hour, and for ever."""
    these = deliveries.c.id.in_(ids)
    with database.write_briefly() as connection:
        if error is None:
            connection.execute(update(deliveries).where(these).values(delivered_at=now(), error=None))
            return
        attempts = connection.scalar(select(func.min(deliveries.c.attempts)).where(these)) or 1
        wait = min(_FIRST_RETRY_SECONDS * 2 ** min(attempts - 1, 10), _LAST_RETRY_SECONDS)
        connection.execute(update(deliveries).where(these).values(error=error, due_at=clock(connection) + wait))


def read_deliveries(database: Database, organisation: int, window: Window | None) -> Paged[Delivery]:
    query = select(deliveries, channels.c.label).join(channels).where(channels.c.organisation_id == organisation)
    newest = query.order_by(deliveries.c.id.desc())
    rows = database.rows(newest.offset(window.offset).limit(window.limit) if window else newest)
    return Paged(list(map(_delivery, rows)), database.rows(query.with_only_columns(func.count()))[0][0])


def _delivery(row: Any) -> Delivery:
    waiting = DeliveryState.RETRYING if row.error else DeliveryState.WAITING
    state, alert = DeliveryState.DELIVERED if row.delivered_at else waiting, row.alert
    about = AlertKind(alert["kind"]), alert["subject"], alert["title"]
    return Delivery(
        row.id, row.channel_id, row.label, *about, row.created_at, state, row.attempts, row.error, row.delivered_at
    )
