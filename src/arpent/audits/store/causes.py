"""The causes of a crawl, which can always be found again from the facts."""

import zlib
from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields, replace
from heapq import nsmallest
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select

from arpent.audits.causes.follow_up import CausePages
from arpent.audits.causes.wording import with_example
from arpent.audits.models.causes import EXAMPLES, Cause, CauseKind
from arpent.audits.models.crawls import Crawl
from arpent.audits.rules.registry import ISSUES, SITE_WIDE
from arpent.audits.store.crawls import current_crawls
from arpent.audits.store.marks import with_marks
from arpent.core.messages import Label
from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.schema.audit import facts, ignores, issues, pages
from arpent.db.schema.causes import causes
from arpent.db.schema.joins import HEEDED, OF_PAGE, RANKS
from arpent.db.schema.keywords import ranking_pages
from arpent.sites.facts import pack_keys, unpack_keys

_FIELDS = [each.name for each in fields(Cause) if each.name in causes.c]
_BUT_POSITIONS = [column for column in causes.c if column.name != "positions"]


def cause_row(crawl: Crawl, cause: Cause, ranks: Iterable[int]) -> dict[str, Any]:
    read, gap = crawl.merged, crawl.spans[1].start - crawl.merged  # the carried pages lie past a gap
    positions = (rank + gap * (rank >= read) for rank in ranks) if crawl.carried else ranks
    packed = zlib.compress(b"".join(map(pack_keys, chunks(positions, CHUNK))), 1)
    return {"crawl_id": crawl.id, "positions": packed} | {name: getattr(cause, name) for name in _FIELDS}


def replace_causes(connection: Connection, crawl: Crawl, rows: Sequence[dict[str, Any]]) -> None:
    connection.execute(delete(causes).where(causes.c.crawl_id == crawl.id))
    for chunk in chunks(rows, CHUNK):
        connection.execute(insert(causes), chunk)


def read_causes(database: Database, site_id: int) -> list[Cause]:
    """Lists a site's causes, the most harmful first, without the findings that are ignored."""
    crawls = current_crawls(database, site_id)
    found: dict[str, Cause] = {}
    with database.read() as connection:
        ignoring = set(connection.scalars(select(ignores.c.rule).where(ignores.c.site_id == site_id)))
        for crawl in reversed(crawls):
            heeded = _Heeded(connection, crawl)
            query = select(*_BUT_POSITIONS).where(causes.c.crawl_id == crawl.id, causes.c.issue.in_(ISSUES))
            for row in connection.execute(query.order_by(causes.c.issue, causes.c.id)).all():
                # Of several crawls, each holds pages that a later one has read again.
                cause = heeded.part_of(_cause(row)) if row.issue in ignoring or len(crawls) > 1 else _cause(row)
                if cause.pages:
                    found[cause.id] = _joined(found[cause.id], cause) if cause.id in found else cause
        marked = with_marks(connection, site_id, map(_worded, found.values()))
    order = {id: rank for rank, id in enumerate(ISSUES)}
    return sorted(marked, key=lambda cause: (cause.harm, order[cause.issue], cause.summary))


def read_cause_keys(database: Database, site_id: int, id: str) -> frozenset[int] | None:
    """Gives the keys of a cause's pages, without those where it is ignored, or None if there is no such cause."""
    wanted = causes.c.crawl_id.in_([crawl.id for crawl in current_crawls(database, site_id)]), causes.c.id == id
    keys: set[int] = set()
    with database.read() as connection:
        rows = connection.execute(select(causes.c.crawl_id, causes.c.issue, causes.c.positions).where(*wanted)).all()
        for crawl_id, rule, packed in rows:
            positions = frozenset(_unpacked(packed))
            keys.update(key for at, key, _ in _shown(connection, site_id, crawl_id, rule) if at in positions)
    return frozenset(keys) if rows else None


def groups_of_page(database: Database, site_id: int, key: int, rules: Iterable[str]) -> dict[str, str]:
    """Gives, for each of these rules, the id of the group of duplicates that holds a page."""
    query = select(causes.c.issue, causes.c.id, causes.c.positions, pages.c.position).where(
        pages.c.site_id == site_id, pages.c.key == key, causes.c.crawl_id == pages.c.crawl_id
    )
    rows = database.rows(query.where(causes.c.kind == CauseKind.GROUP, causes.c.issue.in_(rules)))
    return {rule: id for rule, id, packed, position in rows if position in _unpacked(packed)}


def read_cause_ids(database: Database, crawl: Crawl) -> set[str]:
    return {row.id for row in database.rows(select(causes.c.id).where(causes.c.crawl_id == crawl.id))}


def read_cause_pages(database: Database, crawl: Crawl, rules: Collection[str]) -> list[CausePages]:
    """Gives a crawl's causes of these rules, each with all its pages, ignored or not."""
    keys = read_page_keys(database, crawl)
    rows = database.rows(select(causes).where(causes.c.crawl_id == crawl.id, causes.c.issue.in_(rules)))
    return [
        CausePages(row.id, row.issue, CauseKind(row.kind), array("q", map(keys.__getitem__, _unpacked(row.positions))))
        for row in rows
    ]


def read_page_keys(database: Database, crawl: Crawl) -> dict[int, int]:
    """Gives the key of each of a crawl's pages, by position."""
    query = select(facts.c.position, facts.c.url).where(facts.c.crawl_id == crawl.id)
    with database.read() as connection:
        return {at: url_key(url) for at, url in connection.execute(query.execution_options(yield_per=CHUNK))}


def _shown(connection: Connection, site_id: int, crawl_id: int, rule: str) -> Iterable[tuple[int, int, int]]:
    """Streams the position, key and clicks of each of the crawl's pages whose row shows the issue."""
    query = (
        select(pages.c.position, pages.c.key, func.coalesce(ranking_pages.c.clicks, 0))
        .select_from(pages.join(issues, OF_PAGE).outerjoin(ranking_pages, RANKS))
        .where(pages.c.site_id == site_id, pages.c.crawl_id == crawl_id, pages.c.seen, issues.c.rule == rule, HEEDED)
    )
    return connection.execute(query.execution_options(yield_per=CHUNK))


class _Heeded:
    """Counts causes again, from the findings that pages' rows show. It holds those of one rule at a time."""

    def __init__(self, connection: Connection, crawl: Crawl) -> None:
        self._connection, self._crawl = connection, crawl
        self._rule = ""
        self._clicks: dict[int, int] = {}  # by position

    def part_of(self, cause: Cause) -> Cause:
        clicks, crawl_id, connection = self._pages_with(cause.issue), self._crawl.id, self._connection
        packed = connection.scalar(
            select(causes.c.positions).where(causes.c.crawl_id == crawl_id, causes.c.id == cause.id)
        )
        positions = [at for at in _unpacked(packed) if at in clicks] if packed else []
        if len(positions) == cause.pages:
            return cause
        first = nsmallest(EXAMPLES, positions, key=lambda at: -clicks[at])
        query = select(facts.c.position, facts.c.url).where(facts.c.crawl_id == crawl_id, facts.c.position.in_(first))
        urls = dict(connection.execute(query).all())
        total = cause.clicks and sum(map(clicks.__getitem__, positions))
        return replace(cause, pages=len(positions), examples=tuple(urls[at] for at in first), clicks=total)

    def _pages_with(self, rule: str) -> dict[int, int]:
        if rule != self._rule:
            rows = _shown(self._connection, self._crawl.site_id, self._crawl.id, rule)
            self._rule, self._clicks = rule, {position: clicks for position, _, clicks in rows}
        return self._clicks


def _cause(row: Row[Any]) -> Cause:
    values = {name: getattr(row, name) for name in _FIELDS}
    values.update(examples=tuple(row.examples), kind=CauseKind(row.kind))
    return Cause(severity=ISSUES[row.issue].severity, **values)


def _worded(cause: Cause) -> Cause:
    if cause.kind is not CauseKind.REST:
        return cause
    issue = ISSUES[cause.issue]
    return replace(cause, summary=Label(issue.summary) if issue.id in SITE_WIDE else with_example(issue, cause))


def _joined(one: Cause, other: Cause) -> Cause:
    clicks = None if one.clicks is other.clicks is None else (one.clicks or 0) + (other.clicks or 0)
    examples, intended = (*one.examples, *other.examples)[:EXAMPLES], one.intended and other.intended
    return replace(one, pages=one.pages + other.pages, clicks=clicks, examples=examples, intended=intended)


def _unpacked(packed: bytes) -> tuple[int, ...]:
    return unpack_keys(zlib.decompress(packed))
