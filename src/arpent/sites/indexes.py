"""A site's indexes of pages and keywords. Each is built on the first read after a change, and kept for the next."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from arpent.core.row_index import RowIndex
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.sites.views import site_stamp

Id = TypeVar("Id")


@dataclass(slots=True)
class _Kept:
    building: threading.Lock = field(default_factory=threading.Lock)
    stamp: str = ""
    index: RowIndex[Any] | None = None


@lru_cache(maxsize=8)
def kept_index(database: Database, site_id: int, kind: str) -> _Kept:
    return _Kept()


def current_index(kept: _Kept, database: Database, site: Site, build: Callable[[], RowIndex[Id]]) -> RowIndex[Id]:
    stamp = site_stamp(database, site.id)  # first, so that a change during the build calls for another
    if kept.index is None or kept.stamp != stamp:
        kept.index, kept.stamp = build(), stamp
    return kept.index
