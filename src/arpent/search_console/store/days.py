"""The days of a site. Each is stored whole or not at all, and only once Google calls it final."""

import json
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, func, insert, select, update

from arpent.core.clock import now
from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import CHUNK, chunks
from arpent.core.sites import Site
from arpent.core.urls import loose_key, normalise, url_key, without_tracking
from arpent.db.database import Database, upsert
from arpent.db.schema.audit import sites
from arpent.db.schema.keywords import keyword_imports
from arpent.db.schema.search_console import console_days, console_pages, console_properties, scheduled_imports
from arpent.keywords.merge import mean_position
from arpent.search_console.analytics import Day, Row
from arpent.search_console.models import DayClicks, Span


@dataclass(frozen=True, slots=True)
class Stored:
    """The days that one property has given of a site."""

    id: int
    name: str
    days: dict[date, DayClicks]  # oldest first
    cut: frozenset[date]  # on these, a page with no row may have had clicks


def page_key(url: str) -> int:
    """Gives what the spellings of a page's address share, as for any outside data."""
    return url_key(loose_key(url) or url)


def read_stored(database: Database, site_id: int) -> list[Stored]:
    """Lists the properties that have given days. The first was synced last, and is the one that is shown."""
    of_site = select(console_properties).filter_by(site_id=site_id).order_by(console_properties.c.synced_at.desc())
    figures = select(*(console_days.c[name] for name in ("day", "clicks", "impressions", "position", "is_cut")))
    found = []
    with database.read() as connection:
        for each in connection.execute(of_site).all():
            rows = connection.execute(figures.filter_by(property_id=each.id).order_by(console_days.c.day)).all()
            days = {date.fromisoformat(row.day): DayClicks(*row[:4]) for row in rows}
            cut = frozenset(date.fromisoformat(row.day) for row in rows if row.is_cut)
            found.append(Stored(each.id, each.name, days, cut))
    return found


def add_day(database: Database, site: Site, name: str, day: Day) -> None:
    _, clicks, impressions, position = day.total or Row((), 0, 0, 0)
    figures = {"clicks": clicks, "impressions": impressions, "position": round(position, 2) or None}
    queries, pages = zlib.compress(json.dumps(day.queries).encode(), 3), _by_page(day.pages)
    with database.write() as connection:
        owner = {"property_id": _property_id(connection, site, name), "day": str(day.day)}
        upsert(connection, console_days, [owner | figures | {"is_cut": day.is_cut, "queries": queries}], ())
        for chunk in chunks(pages, CHUNK):
            upsert(connection, console_pages, [owner | page for page in chunk], ())


def note_synced(database: Database, stored: Stored) -> None:
    database.execute(update(console_properties).filter_by(id=stored.id).values(synced_at=now()))


def read_queries(database: Database, stored: Stored, day: date) -> list[Row]:
    rows = database.rows(select(console_days.c.queries).filter_by(property_id=stored.id, day=str(day)))
    return [Row(tuple(keys), *figures) for (packed,) in rows for keys, *figures in json.loads(zlib.decompress(packed))]


def clicks_by_url(database: Database, stored: Stored, span: Span) -> dict[str, int]:
    query = select(func.min(console_pages.c.url), func.sum(console_pages.c.clicks)).where(_within(stored, span))
    return {url: int(clicks) for url, clicks in database.rows(query.group_by(console_pages.c.key))}


def clicks_by_key(database: Database, stored: Stored, span: Span, keys: Collection[int]) -> dict[int, int | None]:
    """Sums these pages' clicks over stored days. It is None for a page that a day which was cut leaves out."""
    cut = [str(day) for day in stored.cut if span.first <= day <= span.last]
    sums = func.sum(console_pages.c.clicks), func.count().filter(console_pages.c.day.in_(cut))
    query = select(console_pages.c.key, *sums).where(_within(stored, span), console_pages.c.key.in_(keys))
    found = {key: (int(clicks), listed) for key, clicks, listed in database.rows(query.group_by(console_pages.c.key))}
    sums_by_key = ((key, *found.get(key, (0, 0))) for key in keys)
    return {key: clicks if listed == len(cut) else None for key, clicks, listed in sums_by_key}


def page_days(database: Database, stored: Stored, url: str) -> dict[date, DayClicks]:
    """Gives a page's figures on each day for which they are known."""
    figures = select(*(console_pages.c[name] for name in ("day", "clicks", "impressions", "position")))
    rows = database.rows(figures.filter_by(property_id=stored.id, key=page_key(url)))
    unlisted = {day: DayClicks(str(day), 0, 0) for day in stored.days if day not in stored.cut}
    return unlisted | {date.fromisoformat(row.day): DayClicks(*row) for row in rows}


def note_scheduled(database: Database, site: Site, import_id: int) -> list[int]:
    """Marks an import as a schedule's, and lists all such imports of the site, newest first."""
    query = select(keyword_imports.c.id).join(scheduled_imports).where(keyword_imports.c.site_id == site.id)
    with database.write() as connection:
        connection.execute(insert(scheduled_imports).values(import_id=import_id))
        return list(connection.scalars(query.order_by(keyword_imports.c.id.desc())))


def _within(stored: Stored, span: Span) -> ColumnElement[bool]:
    return and_(console_pages.c.property_id == stored.id, console_pages.c.day.between(str(span.first), str(span.last)))


def _property_id(connection: Connection, site: Site, name: str) -> int:
    # This lock holds back the site's removal.
    if connection.scalar(select(sites.c.id).filter_by(id=site.id).with_for_update(read=True, key_share=True)) is None:
        raise NotFoundError(Message("{site} has just been removed.", site=site.key))
    row = {"site_id": site.id, "name": name}
    upsert(connection, console_properties, [row | {"synced_at": ""}], ())
    return int(connection.execute(select(console_properties.c.id).filter_by(**row)).scalar_one())


def _by_page(rows: Sequence[Row]) -> list[dict[str, Any]]:
    """Sums each page's spellings. A link to a section is shown under its page's result, so adds no impression."""
    spellings: dict[int, list[Row]] = {}
    for row in rows:
        spellings.setdefault(page_key(row.keys[0]), []).append(row)
    pages = []
    for key, group in spellings.items():
        whole = [row for row in group if "#" not in row.keys[0]] or [max(group, key=lambda row: row.impressions)]
        position = mean_position([(row.position or None, row.impressions) for row in whole])
        pages.append(
            {
                "key": key,
                "url": without_tracking(normalise(whole[0].keys[0]) or ""),
                "clicks": sum(row.clicks for row in group),
                "impressions": sum(row.impressions for row in whole),
                "position": position and round(position, 2),
            }
        )
    return pages
