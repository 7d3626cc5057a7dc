"""A site's indexes of pages and keywords.

A large site's are built when its crawl ends, or on the first read after another change, and are stored.
"""

import json
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import version
from typing import Any, TypeVar

from sqlalchemy import Select, delete, insert, select

from arpent.core.errors import StorageError
from arpent.core.paging import chunks
from arpent.core.row_index import SEGMENT_ROWS, IndexRow, RowIndex, Segments, pack_rows
from arpent.core.sites import Site
from arpent.core.text import digest
from arpent.db.database import Database
from arpent.db.schema.audit import crawls, ignores, pages, sites
from arpent.db.schema.keywords import pools
from arpent.db.schema.row_indexes import row_indexes

Id = TypeVar("Id")


_PARTS_AT_ONCE = 50
_FORMAT = 1  # raise it when an index's rows are worked out in another way


@dataclass(slots=True)
class _CachedIndex:
    kind: str
    building: threading.Lock = field(default_factory=threading.Lock)
    stamp: str = ""
    index: RowIndex[Any] | None = None


@lru_cache(maxsize=8)
def kept_index(database: Database, site_id: int, kind: str) -> _CachedIndex:
    return _CachedIndex(kind)


def current_index(
    kept: _CachedIndex, database: Database, site: Site, sorts: Sequence[str], rows: Iterable[IndexRow[Id]]
) -> RowIndex[Id]:
    """`rows` is read only if no index is up to date."""
    stamp = site_stamp(database, site.id)  # first, so that a change during the build calls for another
    if kept.index is None or kept.stamp != stamp:
        kept.index, kept.stamp = RowIndex(stored_segments(database, site.id, kept.kind, sorts, rows)), stamp
    return kept.index


def stored_segments(
    database: Database, site_id: int, kind: str, sorts: Sequence[str], rows: Iterable[IndexRow[Any]]
) -> Segments:
    """Reads an index, or builds it. One of a single segment is quickly built, and is not stored."""
    return _stored(
        database, site_id, kind, sorts, lambda: (packed := Segments(pack_rows(sorts, rows)), len(packed) > 1)
    )


def stored_counts(database: Database, site_id: int, kind: str, query: Select[Any, int, int]) -> list[list[Any]]:
    """Reads the rows of a query that gives a name and counts. They are stored if it has counted many."""

    def count() -> tuple[Segments, bool]:
        rows = list(map(list, database.rows(query)))
        return Segments([("counts", json.dumps(rows).encode())]), sum(row[1] for row in rows) > SEGMENT_ROWS

    return list(json.loads(next(_stored(database, site_id, kind, (), count).column("counts"))))


def _stored(
    database: Database, site_id: int, kind: str, sorts: Sequence[str], build: Callable[[], tuple[Segments, bool]]
) -> Segments:
    """`build` gives the segments, and whether they are worth storing."""
    state = site_stamp(database, site_id)
    stamp = digest(repr((state, list(map(str, sorts)), version("arpent"), _FORMAT)))
    own = row_indexes.c.site_id == site_id, row_indexes.c.kind == kind
    query = select(row_indexes.c.part, row_indexes.c.data).where(*own, row_indexes.c.stamp == stamp).order_by("number")
    with database.read() as connection:
        stored = Segments(connection.execute(query.execution_options(yield_per=_PARTS_AT_ONCE)))
    if stored:
        return stored
    segments, is_large = build()
    if is_large and site_stamp(database, site_id) == state:
        shared = {"site_id": site_id, "kind": kind, "stamp": stamp}
        rows = (shared | {"number": number, "part": name, "data": data} for number, name, data in segments.numbered())
        with suppress(StorageError), database.write() as connection:  # a full disk must not keep a list from view
            if connection.scalar(select(sites.c.id).where(sites.c.id == site_id).with_for_update(key_share=True)):
                connection.execute(delete(row_indexes).where(*own))
                for chunk in chunks(rows, _PARTS_AT_ONCE):
                    connection.execute(insert(row_indexes), chunk)
    return segments


def site_stamp(database: Database, site_id: int) -> str:
    """Gives a text that changes with any shown crawl, its judgement, and any ignore or keyword of the site."""
    in_use = select(pages.c.key).where(pages.c.site_id == site_id, pages.c.crawl_id == crawls.c.id).exists()
    merged = crawls.c.site_id == site_id, crawls.c.merged > 0, in_use
    queries = (
        select(crawls.c.id, crawls.c.merged, crawls.c.carried_at, crawls.c.judged_with).where(*merged),
        select(ignores.c.id).where(ignores.c.site_id == site_id),
        select(pools.c.revision, pools.c.coverings).where(pools.c.site_id == site_id),
    )
    with database.read() as connection:
        return repr([sorted(map(tuple, connection.execute(query))) for query in queries])
