"""The rows of a site's index of keywords, and the keywords that it selects."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Select, func, select

from arpent.core.paging import CHUNK
from arpent.core.row_index import IndexRow
from arpent.db.database import Database
from arpent.db.page_ids import page_ids
from arpent.db.schema.keywords import keyword_coverage, targets
from arpent.keywords.models.keywords import Coverage, MappedKeyword
from arpent.keywords.models.views import KeywordFacet, KeywordRow
from arpent.keywords.store.targets import COVERAGE, MAPPED_COLUMNS, WITH_COVERAGE, mapped_fields
from arpent.search.words import folded_text

_INDEXED = "key", "target_url", "source", "ranking_url", "cannibalised", "clicks", "impressions", "position", "volume"
_ROWS = select(targets.c.key, targets.c.page_key, targets.c.cannibalised, *MAPPED_COLUMNS).select_from(WITH_COVERAGE)
_FACETS = {
    Coverage.TARGET: KeywordFacet.MAPPED,
    Coverage.LIKELY: KeywordFacet.LIKELY,
    Coverage.GAP: KeywordFacet.GAPS,
    Coverage.UNKNOWN: KeywordFacet.UNKNOWN,
}


def keyword_rows(database: Database, site_id: int) -> Iterator[IndexRow[str]]:
    """Yields the index's rows by demand, which breaks ties. Their values are in the order of `KeywordSort`."""
    demand = (func.coalesce(targets.c[name], 0).desc() for name in ("impressions", "volume"))
    query = select(COVERAGE, keyword_coverage.c.likely_url, *(targets.c[name] for name in _INDEXED))
    query = query.select_from(WITH_COVERAGE).where(targets.c.site_id == site_id)
    with database.read() as connection:
        rows = connection.execute(query.order_by(*demand, targets.c.key).execution_options(yield_per=CHUNK))
        for coverage, likely, key, target, source, ranking, cannibalised, clicks, *figures in rows:
            labels = [("view", _FACETS[coverage]), *[("source", source)] * bool(target)]
            if ranking:
                labels.append(("data", "pages"))
            if _is_wrong(target, ranking):
                labels.append(("view", KeywordFacet.WRONG_PAGES))
            if cannibalised:
                labels.append(("view", KeywordFacet.CANNIBALISATION))
            page = target or likely
            yield IndexRow(key, f"{folded_text(key)}\n{folded_text(page or '')}", labels, (clicks, key, page, *figures))


def keywords_at(database: Database, site_id: int, keys: Sequence[str]) -> list[KeywordRow]:
    query = _ROWS.where(targets.c.site_id == site_id, targets.c.key.in_(keys))
    with database.read() as connection:
        found = _keywords(connection, site_id, query)
    return [found[key] for key in keys if key in found]


def keywords_of_page(database: Database, site_id: int, page_key: int, limit: int) -> list[MappedKeyword]:
    query = _ROWS.where(targets.c.site_id == site_id, targets.c.page_key == page_key)
    query = query.order_by(func.coalesce(targets.c.clicks, 0).desc(), targets.c.key).limit(limit)
    with database.read() as connection:
        return list(_keywords(connection, site_id, query).values())


def _is_wrong(target: str | None, ranking: str | None) -> bool:
    return bool(target and ranking and target != ranking)


def _keywords(connection: Connection, site_id: int, query: Select[Any]) -> dict[str, KeywordRow]:
    rows = connection.execute(query).all()
    ids = page_ids(connection, site_id, [row.page_key for row in rows if row.page_key is not None])
    return {
        row.key: KeywordRow(
            **mapped_fields(row),
            page_id=ids.get(row.page_key),
            wrong_page=_is_wrong(row.target_url, row.ranking_url),
            cannibalised=row.cannibalised,
        )
        for row in rows
    }
