"""The map as it is read: keywords with their targets, the pages that rank, and the clicks that issues put at stake."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, case, func, select

from arpent.core.paging import CHUNK
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.schema.audit import pages
from arpent.db.schema.joins import RANKS
from arpent.db.schema.keywords import keyword_coverage, ranking_pages, targets
from arpent.keywords.models.keywords import Coverage, MappedKeyword, RankingPage, Source, keyword_key
from arpent.keywords.models.results import KeywordFilter, View

WITH_COVERAGE = targets.outerjoin(
    keyword_coverage, and_(keyword_coverage.c.site_id == targets.c.site_id, keyword_coverage.c.key == targets.c.key)
)
COVERAGE = case(
    (targets.c.target_url.is_not(None), Coverage.TARGET.value),
    (and_(keyword_coverage.c.coverage == Coverage.GAP.value, targets.c.awaits_page), Coverage.UNKNOWN.value),
    else_=func.coalesce(keyword_coverage.c.coverage, Coverage.UNKNOWN.value),
)
_IS_GAP = COVERAGE.in_([Coverage.GAP.value])
_IS_LIKELY = COVERAGE.in_([Coverage.LIKELY.value])
_FOUND = ("coverage", "likely_url", "likely_reason", "subject")
_NAMES = [field.name for field in fields(MappedKeyword) if field.name not in _FOUND]
MAPPED_COLUMNS = [
    *(targets.c[name] for name in _NAMES),
    COVERAGE.label("coverage"),
    *(keyword_coverage.c[name] for name in _FOUND[1:]),
]
_PAGE_VALUES = attrgetter(*(field.name for field in fields(RankingPage)))
_VIEWS: dict[View, ColumnElement[bool]] = {
    View.UNMAPPED: targets.c.target_url.is_(None),
    View.LIKELY: _IS_LIKELY,
    View.GAPS: _IS_GAP,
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
        awaits_page=bool(keyword.pages) and not keyword.pages[0].in_inventory,
    )
    return row


def read_map(database: Database, site_id: int, wanted: KeywordFilter) -> Iterator[MappedKeyword]:
    """Yields the keywords by clicks. A view of those with no target is by volume, and gaps by that of their subject."""
    query = select(*MAPPED_COLUMNS).select_from(WITH_COVERAGE).where(targets.c.site_id == site_id)
    if wanted.view:
        query = query.where(_VIEWS[wanted.view])
    if wanted.search:
        query = query.where(targets.c.key.contains(keyword_key(wanted.search), autoescape=True))
    by_demand = wanted.view in (View.UNMAPPED, View.LIKELY, View.GAPS)
    figures = ("volume", "impressions") if by_demand else ("clicks", "impressions", "volume")
    if wanted.view is View.GAPS:
        subject = keyword_coverage.c.subject
        totals = (func.coalesce(func.sum(targets.c[name]).over(partition_by=subject), 0).desc() for name in figures)
        query = query.order_by(*totals, func.min(targets.c.key).over(partition_by=subject))
    query = query.order_by(*(func.coalesce(targets.c[name], 0).desc() for name in figures), targets.c.key)
    with database.read() as connection:
        for row in connection.execute(query.execution_options(yield_per=CHUNK)):
            yield MappedKeyword(**mapped_fields(row))


def count_targets(database: Database, site_id: int) -> tuple[int, int]:
    """The keywords that have a page, and those that have none."""
    query = select(func.count(targets.c.page_key), func.count()).where(targets.c.site_id == site_id)
    mapped, total = database.rows(query)[0]
    return mapped, total - mapped


def count_coverage(database: Database, site_id: int) -> Counter[Coverage]:
    each = select(COVERAGE.label("coverage")).select_from(WITH_COVERAGE).where(targets.c.site_id == site_id).subquery()
    rows = database.rows(select(each.c.coverage, func.count()).group_by(each.c.coverage))
    return Counter({Coverage(coverage): count for coverage, count in rows})


def likely_pages(connection: Connection, site_id: int) -> dict[str, str]:
    """Gives the likely page of each keyword that has one, by the keyword's key."""
    query = select(targets.c.key, keyword_coverage.c.likely_url).select_from(WITH_COVERAGE)
    return dict(connection.execute(query.where(targets.c.site_id == site_id, _IS_LIKELY)).all())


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
    """Gives the fields of `MappedKeyword`, from a row of `MAPPED_COLUMNS`."""
    values = {name: getattr(row, name) for name in _NAMES}
    values["coverage"] = coverage = Coverage(row.coverage)
    if coverage is Coverage.LIKELY:
        values.update(likely_url=row.likely_url, likely_reason=row.likely_reason)
    elif coverage is Coverage.GAP:
        values.update(subject=row.subject)
    return values | {"source": row.source and Source(row.source), "pages": tuple(RankingPage(*p) for p in row.pages)}
