"""A site's indexes of pages and keywords. Each is built on the first read after a change, and kept for the next."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from sqlalchemy import select

from arpent.core.row_index import RowIndex
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.db.schema.audit import crawls, ignores
from arpent.db.schema.keywords import pools

Id = TypeVar("Id")


@dataclass(slots=True)
class _CachedIndex:
    building: threading.Lock = field(default_factory=threading.Lock)
    stamp: str = ""
    index: RowIndex[Any] | None = None


@lru_cache(maxsize=8)
def kept_index(database: Database, site_id: int, kind: str) -> _CachedIndex:
    return _CachedIndex()


def current_index(
    kept: _CachedIndex, database: Database, site: Site, build: Callable[[], RowIndex[Id]]
) -> RowIndex[Id]:
    stamp = site_stamp(database, site.id)  # first, so that a change during the build calls for another
    if kept.index is None or kept.stamp != stamp:
        kept.index, kept.stamp = build(), stamp
    return kept.index


def site_stamp(database: Database, site_id: int) -> str:
    """Gives a text that changes with any merged crawl, judgement, ignore or keyword of the site."""
    merged = crawls.c.site_id == site_id, crawls.c.merged > 0
    queries = (
        select(crawls.c.id, crawls.c.merged, crawls.c.carried_at, crawls.c.judged_with).where(*merged),
        select(ignores.c.id).where(ignores.c.site_id == site_id),
        select(pools.c.revision, pools.c.coverings).where(pools.c.site_id == site_id),
    )
    with database.read() as connection:
        return repr([sorted(map(tuple, connection.execute(query))) for query in queries])
