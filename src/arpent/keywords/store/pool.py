"""A site's pool of keywords. All changes go through one lock, so the map never mixes two states of the pool."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, delete, func, select, update

from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import CHUNK, chunks
from arpent.core.sites import Site
from arpent.core.urls import url_key
from arpent.db.database import Database, upsert
from arpent.db.schema.audit import pages, sites
from arpent.db.schema.joins import WITH_FACTS
from arpent.db.schema.keywords import (
    imported_pages,
    keyword_choices,
    keyword_coverage,
    keyword_imports,
    keywords,
    pools,
    ranking_pages,
    targets,
)
from arpent.keywords.models.keywords import ImportKind, Keyword, MappablePage, MappedKeyword, Ranking, mappable
from arpent.keywords.store.targets import target_row
from arpent.sites.store import inventory_state
from arpent.sites.stored_facts import FACT_COLUMNS, from_row

FACT_NAMES = ("text", "volume", "rankings", "content_urls")  # columns of the pool, and of an import's keywords

_VERSION = 2  # raise it when keywords are mapped or judged in another way, so that stored results are made again
_WITH_CHOICES = keywords.outerjoin(
    keyword_choices, and_(keyword_choices.c.site_id == keywords.c.site_id, keyword_choices.c.key == keywords.c.key)
)
CLICKS_BY_PAIR = (ImportKind.PAIRS.value, ImportKind.SYNC.value, ImportKind.EARLIER.value)


@dataclass(frozen=True, slots=True)
class Pool:
    """The pool, within a transaction that holds its lock."""

    connection: Connection
    site_id: int

    def find(self, key: str) -> Keyword | None:
        row = self.connection.execute(self._select().where(keywords.c.key == key)).first()
        return stored_keyword(*row) if row else None

    def keywords(self) -> Iterator[Keyword]:
        with self.connection.execute(self._select().execution_options(yield_per=CHUNK)) as rows:
            yield from (stored_keyword(*row) for row in rows)

    def page_clicks(self) -> tuple[dict[str, int], set[str]]:
        """Each page's clicks in the last export of pages that has it, and the pages for which no pairs are newer."""
        last_pairs = self._last_import(keyword_imports.c.kind.in_(CLICKS_BY_PAIR)) or 0
        if last_pairs == self._last_import(keyword_imports.c.kind == ImportKind.SYNC.value):
            last_pairs -= 1  # a sync gives pages with its pairs, and they count every click
        query = (
            select(imported_pages)
            .select_from(imported_pages.join(keyword_imports))
            .where(keyword_imports.c.site_id == self.site_id)
            .order_by(imported_pages.c.import_id)
        )
        with self.connection.execute(query.execution_options(yield_per=CHUNK)) as rows:
            latest = {row.key: (row.url, row.clicks, row.import_id) for row in rows}.values()
        return {url: clicks for url, clicks, _ in latest}, {url for url, _, by in latest if by > last_pairs}

    def inventory(self) -> Iterator[MappablePage]:
        query = select(pages.c.seen, *FACT_COLUMNS).select_from(WITH_FACTS).where(pages.c.site_id == self.site_id)
        for seen, *values in self.connection.execute(query.execution_options(yield_per=CHUNK)):
            yield mappable(from_row(values), seen=seen)

    def choose(self, urls: Mapping[str, str | None]) -> None:
        choices = [{"site_id": self.site_id, "key": key, "manual_url": url} for key, url in urls.items()]
        upsert(self.connection, keyword_choices, choices, ["manual_url"])

    def remove(self, removed: Sequence[Keyword]) -> int:
        """Hides what was imported of keywords so far, and sets their chosen pages aside. Gives the removal's id."""
        columns = keyword_choices.c
        removal: int = self.connection.scalars(select(pools.c.revision).where(pools.c.site_id == self.site_id)).one()
        changes = {"manual_url": None, "removed_through": self._last_import(), "removal": removal}
        earlier = select(columns.key, columns.removed_through).where(columns.site_id == self.site_id)
        for chunk in chunks(removed, CHUNK):
            keys = [keyword.key for keyword in chunk]
            through = dict(self.connection.execute(earlier.where(columns.key.in_(keys))).all())
            before = {each.key: (each.text, each.manual_url, through.get(each.key)) for each in chunk}
            rows = [{"site_id": self.site_id, "key": key, **changes, "before_removal": before[key]} for key in keys]
            upsert(self.connection, keyword_choices, rows, [*changes, "before_removal"])
            self.drop(keys)
        if any(keyword.rankings for keyword in removed):  # their clicks count towards their pages'
            self.mark_changed()
        return removal

    def drop(self, keys: Sequence[str]) -> None:
        """Takes keywords out of the pool and the map."""
        for table in (keywords, targets) if keys else ():
            self.connection.execute(delete(table).where(table.c.site_id == self.site_id, table.c.key.in_(keys)))

    def mark_changed(self) -> None:
        """Calls for a new mapping."""
        self._mark(None)

    def start_map(self) -> bool:
        """Empties the map, which this transaction must then write whole. False if it is up to date."""
        state = _unmapped_state(self.connection, self.site_id)
        if state is None:
            return False
        # Before the inventory is read: what a crawl commits meanwhile then calls for another mapping.
        self._mark(_stamp(state))
        self.forget_coverage_unless(state)
        for table in (targets, ranking_pages):
            self.connection.execute(delete(table).where(table.c.site_id == self.site_id))
        return True

    def forget_coverage_unless(self, state: str) -> None:
        """Deletes the likely pages and the gaps, unless they come from this state of the inventory."""
        stamp = _stamp(state)
        stale = update(pools).where(pools.c.site_id == self.site_id, pools.c.covered_with.is_distinct_from(stamp))
        if self.connection.execute(stale.values(covered_with=stamp)).rowcount:
            self.connection.execute(delete(keyword_coverage).where(keyword_coverage.c.site_id == self.site_id))

    def set_targets(self, mapped: Iterable[tuple[MappedKeyword, bool]]) -> None:
        """Stores mapped keywords, each with whether it is cannibalised."""
        changing = [column.name for column in targets.c if not column.primary_key]
        upsert(self.connection, targets, [target_row(self.site_id, *each) for each in mapped], changing)

    def set_ranking_pages(self, clicks: Mapping[str, int]) -> None:
        for chunk in chunks(clicks, CHUNK):
            rows = [{"site_id": self.site_id, "key": url_key(url), "url": url, "clicks": clicks[url]} for url in chunk]
            upsert(self.connection, ranking_pages, rows, ())

    def refresh_statistics(self) -> None:
        """Has PostgreSQL analyse a large new map, whose first reads it would plan as if it were empty."""
        if self.connection.dialect.name == "postgresql":
            self.connection.exec_driver_sql("ANALYZE targets, ranking_pages")

    def _select(self) -> Select[Any]:
        columns = (*(keywords.c[name] for name in FACT_NAMES), keyword_choices.c.manual_url)
        return select(*columns).select_from(_WITH_CHOICES).where(keywords.c.site_id == self.site_id)

    def _last_import(self, *conditions: ColumnElement[bool]) -> int | None:
        query = select(func.max(keyword_imports.c.id)).where(keyword_imports.c.site_id == self.site_id, *conditions)
        last: int | None = self.connection.scalar(query)
        return last

    def _mark(self, state: str | None) -> None:
        self.connection.execute(update(pools).where(pools.c.site_id == self.site_id).values(mapped_with=state))


@contextmanager
def locked_pool(database: Database, site: Site, *, is_change: bool = True) -> Iterator[Pool]:
    """Locks the pool. A change is one that rules may read, after which crawls are judged again."""
    with database.write() as connection:
        # This lock holds back the site's removal, and not its crawl.
        alive = select(sites.c.id).where(sites.c.id == site.id).with_for_update(read=True, key_share=True)
        if connection.scalar(alive) is None:
            raise NotFoundError(Message("{site} has just been removed.", site=site.key))
        upsert(connection, pools, [{"site_id": site.id}], ())
        revision = pools.c.revision + int(is_change)
        connection.execute(update(pools).where(pools.c.site_id == site.id).values(revision=revision))
        yield Pool(connection, site.id)


def needs_mapping(database: Database, site_id: int) -> bool:
    with database.read() as connection:
        return _unmapped_state(connection, site_id) is not None


def _unmapped_state(connection: Connection, site_id: int) -> str | None:
    """The inventory's state, unless the map comes from it."""
    pool = connection.execute(select(pools).where(pools.c.site_id == site_id)).first()
    if pool is None:
        return None
    state = inventory_state(connection, site_id)
    return None if _stamp(state) == pool.mapped_with else state


def _stamp(state: str) -> str:
    return f"{_VERSION} {state}"


def keyword_row(keyword: Keyword) -> dict[str, Any]:
    return {name: getattr(keyword, name) for name in FACT_NAMES}


def stored_keyword(*values: Any) -> Keyword:
    """A keyword from the columns of `FACT_NAMES`, and perhaps its chosen page."""
    text, volume, stored, content_urls, *choice = values
    return Keyword(text, volume, tuple(map(_ranking, stored)), tuple(content_urls), *choice)


def _ranking(fields: list[Any]) -> Ranking:
    """Gives a stored ranking. One from before imports were recorded ends at its position."""
    # Mapping holds many keywords at once, and they name the same pages, countries and dates.
    shared: list[Any] = [sys.intern(field) if type(field) is str else field for field in fields]
    return Ranking(*shared)
