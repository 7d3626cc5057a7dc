"""What was found for the keywords that have no target. It outlives a new mapping, until the site's pages change."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, delete, func, or_, select, update

from arpent.core.paging import CHUNK, chunks
from arpent.core.sites import Site
from arpent.db.database import Database, upsert
from arpent.db.schema.keywords import keyword_coverage, pools, targets
from arpent.db.schema.meaning import passage_indexes
from arpent.keywords.models.keywords import Coverage, Verdict, keyword_key
from arpent.keywords.store.pool import locked_pool
from arpent.keywords.store.targets import COVERAGE, WITH_COVERAGE
from arpent.sites.indexes import site_stamp, stored_counts
from arpent.sites.store import inventory_state

BY_WORDS = ""  # in place of a model's digest


class CoverageState(NamedTuple):
    pending: int  # keywords with no target that have no verdict
    by_words: int
    unknown: int
    models: set[str]
    why_words: str | None  # why the model could not be had, the last time that it was wanted
    why_unknown: str | None


def coverage_state(database: Database, site_id: int) -> CoverageState:
    rows = _count_by_model(database, site_id, site_stamp(database, site_id))
    counts = {model: count for model, count, _ in rows}
    reasons = database.rows(select(pools.c.why_words, pools.c.why_unknown).where(pools.c.site_id == site_id))
    pending, by_words, unknown = counts.pop(None, 0), counts.pop(BY_WORDS, 0), sum(row[2] for row in rows)
    return CoverageState(pending, by_words, unknown, set(counts), *(reasons[0] if reasons else (None, None)))


@lru_cache(maxsize=8)
def _count_by_model(database: Database, site_id: int, stamp: str) -> Sequence[Any]:
    """Counts the keywords with no target once for each state of the site, since every view needs them."""
    model, is_unknown = keyword_coverage.c.model, COVERAGE.in_([Coverage.UNKNOWN.value])
    query = select(model, func.count(), func.count().filter(is_unknown)).select_from(WITH_COVERAGE)
    return stored_counts(database, site_id, "coverage", query.where(*_untargeted(site_id)).group_by(model))


def untargeted_keywords(database: Database, site_id: int, *, matched_too: bool) -> list[str]:
    """Gives them by demand. Those that a model has matched are left out, unless `matched_too`."""
    query = select(targets.c.keyword).select_from(WITH_COVERAGE).where(*_untargeted(site_id))
    if not matched_too:
        query = query.where(or_(keyword_coverage.c.model.is_(None), keyword_coverage.c.model == BY_WORDS))
    demand = (func.coalesce(targets.c[name], 0).desc() for name in ("volume", "impressions"))
    return [text for (text,) in database.rows(query.order_by(*demand, func.length(targets.c.key), targets.c.key))]


def save_verdicts(
    database: Database, site: Site, state: str, model: str, verdicts: Iterable[Verdict], why_unknown: str
) -> None:
    """Stores what was found on the pages of this state, unless they have changed. Words never replace meaning."""
    with locked_pool(database, site, is_change=False) as pool:
        connection, own = pool.connection, keyword_coverage.c.site_id == site.id
        if inventory_state(connection, site.id) != state:
            return
        pool.forget_coverage_unless(state)
        connection.execute(delete(keyword_coverage).where(own, keyword_coverage.c.model.in_({BY_WORDS, model})))
        for chunk in chunks(verdicts, CHUNK):
            rows = [_row(site.id, model, verdict) for verdict in chunk]
            upsert(connection, keyword_coverage, rows, ["model", *Verdict._fields[1:]] if model else ())
        changes = {"coverings": pools.c.coverings + 1, "why_unknown": why_unknown or None}
        connection.execute(update(pools).where(pools.c.site_id == site.id).values(changes))


def index_stamp(database: Database, site_id: int) -> str:
    """Gives a text that changes when the site's pages have been embedded."""
    query = select(passage_indexes.c.id, passage_indexes.c.revision).where(passage_indexes.c.site_id == site_id)
    return repr(sorted(map(tuple, database.rows(query))))


def note_why_words(database: Database, site_id: int, why: str | None) -> None:
    database.execute(update(pools).where(pools.c.site_id == site_id).values(why_words=why))


def _row(site_id: int, model: str, verdict: Verdict) -> dict[str, object]:
    row = verdict._asdict() | {"site_id": site_id, "model": model, "coverage": verdict.coverage.value}
    del row["keyword"]
    return row | {"key": keyword_key(verdict.keyword)}


def _untargeted(site_id: int) -> tuple[ColumnElement[bool], ...]:
    return targets.c.site_id == site_id, targets.c.page_key.is_(None)  # which has an index
