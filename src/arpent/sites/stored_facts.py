"""A crawl's facts, as rows and back."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, or_, select

from arpent.core.messages import from_stored, to_stored
from arpent.core.paging import CHUNK
from arpent.core.responses import DelayedRefresh, Failure, Hop
from arpent.db.database import Database
from arpent.db.schema.audit import facts
from arpent.sites.facts import NO_NOTES, Facts, Notes

FACT_COLUMNS = [facts.c[name] for name in (*Facts._fields[:-2], "extras")]


def to_row(crawl_id: int, position: int, page: Facts) -> dict[str, Any]:
    row = page._asdict()
    row.update(
        crawl_id=crawl_id,
        position=position,
        final_url=None if page.final_url == page.url else page.final_url,
        redirects=json.dumps(list(map(_hop_to_json, page.redirects))) if page.redirects else None,
        extras=_to_extras(row.pop("notes"), row.pop("values")),
    )
    return row


def from_row(row: Sequence[Any]) -> Facts:
    """Builds a page from the values of `FACT_COLUMNS`."""
    url, final_url, status, failure, detail, redirects, *rest, extras = row
    hops = tuple(_hop_from_json(*hop) for hop in json.loads(redirects)) if redirects else ()
    rest += read_extras(extras)
    return Facts(url, final_url or url, status, failure and Failure(failure), detail, hops, *rest)


def _hop_to_json(hop: Hop) -> list[object]:
    return [hop.url, hop.status, "delayed"] if isinstance(hop, DelayedRefresh) else [hop.url, hop.status]


def _hop_from_json(url: str, status: int, delayed: str = "") -> Hop:
    return DelayedRefresh(url, status) if delayed else Hop(url, status)


def read_extras(text: str | None) -> tuple[Notes, dict[str, Any]]:
    """Parts a stored JSON object into the crawl's notes and the extractors' results."""
    if not text:
        return NO_NOTES, {}
    values = {name: _thawed(value) for name, value in json.loads(text).items()}
    notes = {name: values.pop(name) for name in values.keys() & Notes._fields}
    return Notes(**notes) if notes else NO_NOTES, values


def _to_extras(notes: Notes, values: Mapping[str, Any]) -> str | None:
    extras = {name: value for name, value in zip(Notes._fields, notes, strict=True) if value}
    extras.update(to_stored(values) if values else ())
    return json.dumps(extras, separators=(",", ":")) if extras else None


def _thawed(value: Any) -> Any:
    return tuple(map(_thawed, value)) if isinstance(value, list) else from_stored(value)


def read_facts(database: Database, crawl_id: int, count: int) -> Iterator[Facts]:
    """The facts of the first `count` positions, in order."""
    return _at(database, crawl_id, range(count))


def read_state(database: Database, crawl_id: int, spans: Sequence[range]) -> Iterator[Facts]:
    """Reads the pages that a merged crawl read, and then those that it carries."""
    for span in spans:
        yield from _at(database, crawl_id, span)


def has_partly_read(connection: Connection, crawl_id: int, pages: int) -> bool:
    """Whether one of the crawl's own pages `is_partly_read`, and no earlier reading stands in for it."""
    own = facts.c.crawl_id == crawl_id, facts.c.position < pages
    with connection.execute(select(*FACT_COLUMNS).where(*own, facts.c.html, facts.c.detail != "")) as rows:
        return any(from_row(row).known.is_partly_read for row in rows)


def read_naming_facts(database: Database, crawl_id: int, count: int) -> Iterator[Facts]:
    """Reads the pages that may name another address, other than by a link within the site."""
    naming = or_(facts.c.extras.is_not(None), facts.c.canonical != facts.c.url)
    return _at(database, crawl_id, range(count), naming)


def _at(database: Database, crawl_id: int, span: range, *only: ColumnElement[bool]) -> Iterator[Facts]:
    """Reads a chunk at a time, so that memory stays flat and no transaction stays open."""
    query = select(*FACT_COLUMNS).where(facts.c.crawl_id == crawl_id, *only).order_by(facts.c.position)
    for start in span[::CHUNK]:
        within = facts.c.position.between(start, min(start + CHUNK, span.stop) - 1)
        with database.read() as connection:
            rows = connection.execute(query.where(within)).all()
        yield from map(from_row, rows)
