"""A site's measurements of speed. Each belongs with the crawl that was the last when it was made."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, func, insert, select

from arpent.audits.models.crawls import Crawl
from arpent.audits.models.speed import PageSpeed, SpeedCause, SpeedCauseKind, VisitorFigures
from arpent.audits.options import Device
from arpent.core.paging import CHUNK
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.leases import Lease
from arpent.db.schema.speed import page_speeds


def save_speed(lease: Lease, site_id: int, crawl_id: int, row: PageSpeed) -> None:
    values = {"key": url_key(row.url), "device": row.device, "measured": row.reason is None, "figures": _plain(row)}
    with lease.write() as connection:
        connection.execute(insert(page_speeds).values(site_id=site_id, crawl_id=crawl_id, **values))


def read_speeds(database: Database, site_id: int, *only: ColumnElement[bool]) -> Iterator[PageSpeed]:
    """Streams the measurements, the newest first."""
    query = select(page_speeds.c.figures).where(page_speeds.c.site_id == site_id, *only)
    with database.read() as connection:
        yield from map(
            _row, connection.scalars(query.order_by(page_speeds.c.id.desc()).execution_options(yield_per=CHUNK))
        )


def latest_speeds(database: Database, site_id: int, *only: ColumnElement[bool]) -> list[PageSpeed]:
    """Gives the last of each page on each device."""
    last = select(func.max(page_speeds.c.id)).where(page_speeds.c.site_id == site_id, *only).correlate(None)
    return list(read_speeds(database, site_id, page_speeds.c.id.in_(last.group_by("key", "device"))))


def speeds_known_to(database: Database, crawl: Crawl) -> list[PageSpeed]:
    """Gives each page's last figures up to the next crawl. They stand until others replace them."""
    return latest_speeds(database, crawl.site_id, page_speeds.c.crawl_id <= crawl.id, page_speeds.c.measured)


def speed_revision(database: Database, crawl: Crawl) -> int | None:
    """Gives a number that changes with the crawl's own figures, or None if it has none."""
    own = page_speeds.c.site_id == crawl.site_id, page_speeds.c.crawl_id == crawl.id, page_speeds.c.measured
    with database.read() as connection:
        revision: int | None = connection.scalar(select(func.max(page_speeds.c.id)).where(*own))
    return revision


def _plain(value: Any) -> Any:
    """Does what `asdict` does, and leaves each message as it is."""
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _row(values: dict[str, Any]) -> PageSpeed:
    causes = tuple(SpeedCause(**each | {"kind": SpeedCauseKind(each["kind"])}) for each in values["causes"])
    crux = values["crux"] and VisitorFigures(**values["crux"])
    return replace(PageSpeed(**values), device=Device(values["device"]), causes=causes, crux=crux)
