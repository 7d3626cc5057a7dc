"""A site's indexes of pages and keywords. Each is built on the first read after a change, and kept for the next."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from arpent.audits.judging import keep_judged
from arpent.audits.models.views import KeywordSort, PageSort
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.page_views import page_rows
from arpent.audits.store.pages import Spot
from arpent.core.row_index import RowIndex
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.keywords.mapping.run import keep_mapped
from arpent.keywords.store.views import keyword_rows
from arpent.sites.views import site_stamp

Id = TypeVar("Id")


@dataclass(slots=True)
class _Kept:
    building: threading.Lock = field(default_factory=threading.Lock)
    stamp: str = ""
    index: RowIndex[Any] | None = None


@lru_cache(maxsize=8)
def _kept(database: Database, site_id: int, kind: str) -> _Kept:
    return _Kept()


def page_index(workspace: Workspace, site: Site) -> RowIndex[Spot]:
    database, kept = workspace.database, _kept(workspace.database, site.id, "pages")
    with kept.building:
        keep_judged(database, site.id, workspace.settings.thresholds)
        keep_mapped(database, site)
        return _current(kept, database, site, lambda: RowIndex(list(PageSort), page_rows(database, site.id, ISSUES)))


def keyword_index(workspace: Workspace, site: Site) -> RowIndex[str]:
    database, kept = workspace.database, _kept(workspace.database, site.id, "keywords")
    with kept.building:
        keep_mapped(database, site)
        return _current(kept, database, site, lambda: RowIndex(list(KeywordSort), keyword_rows(database, site.id)))


def _current(kept: _Kept, database: Database, site: Site, build: Callable[[], RowIndex[Id]]) -> RowIndex[Id]:
    stamp = site_stamp(database, site.id)  # first, so that a change during the build calls for another
    if kept.index is None or kept.stamp != stamp:
        kept.index, kept.stamp = build(), stamp
    return kept.index
