"""The map as it is read: keywords with their targets, the pages that rank, and the clicks that issues put at stake."""

from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select

from arpent.core.paging import CHUNK
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.schema.audit import pages
from arpent.db.schema.joins import RANKS
from arpent.db.schema.keywords import ranking_pages, targets
from arpent.keywords.models.keywords import MappedKeyword, RankingPage, Source, keyword_key
from arpent.keywords.models.results import KeywordFilter, View

_NAMES = [field.name for field in fields(MappedKeyword)]
_PAGE_VALUES = attrgetter(*(field.name for field in fields(RankingPage)))
_VIEWS: dict[View, ColumnElement[bool]] = {
    View.GAPS: targets.c.target_url.is_(None),
    View.WRONG_PAGES: targets.c.target_url != targets.c.ranking_url,  # never true when either is null
    View.CANNIBALISATION: targets.c.cannibalised,
}


def target_row(site_id: int, keyword: MappedKeyword, cannibalised: bool) -> dict[str, Any]:
    row = {name: getattr(keyword, name) for name in _NAMES}
    row.update(
        site_id=site_id,
        key=keyword_key(keyword.keyword),
        source=keyword.source and keyword.source.value,
        pages=[_PAGE_VALUES(page) for page in keyword.pages],
        page_key=url_key(keyword.target_url) if keyword.target_url else None,
        cannibalised=cannibalised,
    )
    return row


def read_map(database: Database, site_id: int, wanted: KeywordFilter) -> Iterator[MappedKeyword]:
    """Yields the mapped keywords: gaps by volume, and the rest by clicks."""
    query = select(*(targets.c[name] for name in _NAMES)).where(targets.c.site_id == site_id)
    if wanted.view:
        query = query.where(_VIEWS[wanted.view])
    if wanted.search:
        query = query.where(targets.c.key.contains(keyword_key(wanted.search), autoescape=True))
    figures = ("volume", "impressions") if wanted.view is View.GAPS else ("clicks", "impressions", "volume")
    query = query.order_by(*(func.coalesce(targets.c[name], 0).desc() for name in figures), targets.c.key)
    with database.read() as connection:
        for row in connection.execute(query.execution_options(yield_per=CHUNK)):
            yield MappedKeyword(**mapped_fields(row))


def count_targets(database: Database, site_id: int) -> tuple[int, int]:
    """The keywords that have a page, and those that have none."""
    query = select(func.count(targets.c.page_key), func.count()).where(targets.c.site_id == site_id)
    mapped, total = database.rows(query)[0]
    return mapped, total - mapped


def read_ranking_pages(database: Database, site_id: int) -> Iterator[tuple[str, bool]]:
    """Yields each URL that ranks, most clicks first, and whether the inventory has it."""
    query = (
        select(ranking_pages.c.url, pages.c.key.is_not(None))
        .select_from(ranking_pages.outerjoin(pages, RANKS))
        .where(ranking_pages.c.site_id == site_id)
        .order_by(ranking_pages.c.clicks.desc(), ranking_pages.c.url)
    )
    with database.read() as connection:
        for url, known in connection.execute(query.execution_options(yield_per=CHUNK)):
            yield url, bool(known)


def mapped_fields(row: Row[Any]) -> dict[str, Any]:
    """Gives the fields of `MappedKeyword`, from a row of `targets`."""
    values = {name: getattr(row, name) for name in _NAMES}
    return values | {"source": row.source and Source(row.source), "pages": tuple(RankingPage(*p) for p in row.pages)}
