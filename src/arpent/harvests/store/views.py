"""An organisation's products: their totals, their list, and one with its trail and pages."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, case, func, literal_column, or_, select

from arpent.core.limits import MAX_ID
from arpent.core.paging import Paged, Window
from arpent.db.database import Database
from arpent.db.demo import counted_products
from arpent.db.schema.docs import documents, harvests, log_lines, products
from arpent.harvests.models.products import SavedPage, Verdict
from arpent.harvests.models.views import (
    AgentDay,
    DocsTotals,
    DocumentRow,
    ProductDetail,
    ProductQuery,
    ProductRow,
    ProductSort,
)
from arpent.harvests.store.documents import page_in
from arpent.harvests.store.products import LAST_ENDED, RESULT_COLUMNS, read_resolution, result_in

_RESULT = harvests.c.result
_LATEST = products.join(harvests, harvests.c.id == LAST_ENDED)
_STANDING = harvests.alias("standing")
_PAGES = func.coalesce(
    select(_STANDING.c.result["pages"].as_integer()).where(_STANDING.c.id == products.c.harvest_id).scalar_subquery(), 0
)
_AGENT_RUNS = func.count(case((_RESULT["agent_used"].as_boolean(), 1)))
_TOKENS = func.coalesce(func.sum(_RESULT["tokens"].as_integer()), 0)
_SORTS: dict[ProductSort, ColumnElement[Any]] = {
    ProductSort.RECENT: harvests.c.id,
    ProductSort.PRODUCT: products.c.key,
    ProductSort.QUALITY: _RESULT["quality"].as_integer(),
    ProductSort.PAGES: _PAGES,
    ProductSort.COVERAGE: _RESULT["coverage"].as_float(),
    ProductSort.USEFUL: _RESULT["useful"].as_integer(),
}


def read_totals(database: Database, organisation: int) -> DocsTotals:
    ours = counted_products(organisation)
    quality = case((_RESULT["pages"].as_integer() > 0, _RESULT["quality"].as_integer()))
    figures = select(func.avg(quality), _AGENT_RUNS, _TOKENS).select_from(_LATEST).where(ours)
    spread = select(harvests.c.verdict, func.min(_RESULT["status"].as_string()), func.count()).select_from(_LATEST)
    with database.read() as connection:
        mean, with_agent, tokens = connection.execute(figures).one()
        rows = connection.execute(spread.where(ours).group_by(harvests.c.verdict)).all()
        pages = connection.scalar(select(func.sum(_PAGES)).select_from(products).where(ours))
    statuses: Counter[str] = Counter()
    for _, status, count in rows:
        statuses[status] += count
    verdicts = dict(Counter({Verdict(verdict): count for verdict, _, count in rows}).most_common())
    mean_quality = None if mean is None else float(mean)
    return DocsTotals(statuses.total(), dict(statuses), verdicts, mean_quality, pages or 0, with_agent, tokens)


def read_agent_days(database: Database, organisation: int, days: int) -> list[AgentDay]:
    day = func.substr(harvests.c.started_at, literal_column("1"), literal_column("10"))
    query = select(day, func.count(), _AGENT_RUNS, _TOKENS).select_from(products.join(harvests))
    query = query.where(counted_products(organisation), harvests.c.verdict.is_not(None))
    with database.read() as connection:
        return [AgentDay(*row) for row in connection.execute(query.group_by(day).order_by(day.desc()).limit(days))][
            ::-1
        ]


def read_tries(database: Database, organisation: int, runs: int) -> Iterator[tuple[int, list[Mapping[str, Any]]]]:
    """For each of the latest runs, its product and the addresses that it tested."""
    latest = select(harvests.c.id, harvests.c.product_id).join(products).where(counted_products(organisation))
    chosen = latest.order_by(harvests.c.id.desc()).limit(runs).subquery()
    query = select(chosen.c.product_id, chosen.c.id, log_lines.c.line).join(
        chosen, chosen.c.id == log_lines.c.harvest_id
    )
    with database.read() as connection:
        rows = connection.execute(query.order_by(chosen.c.id).execution_options(yield_per=200))
        for (product, _), lines in groupby(rows, key=lambda row: row[:2]):
            yield product, [tested for row in lines for tested in row.line["domain_tested"]]


def read_products(
    database: Database, organisation: int, wanted: ProductQuery, window: Window, *, with_demo: bool
) -> Paged[ProductRow]:
    conditions = [products.c.organisation_id == organisation if with_demo else counted_products(organisation)]
    if wanted.search:
        names = products.c.key, products.c.place, func.lower(_RESULT["product"].as_string())
        conditions.append(or_(*(name.contains(wanted.search, autoescape=True) for name in names)))
    if wanted.status:
        conditions.append(_RESULT["status"].as_string() == wanted.status)
    if wanted.verdict:
        conditions.append(harvests.c.verdict == wanted.verdict.value)
    order = _SORTS[wanted.sort]
    query = select(products.c.id, _PAGES.label("pages"), *RESULT_COLUMNS).select_from(_LATEST).where(*conditions)
    query = query.order_by(order.desc() if wanted.descending else order, products.c.key)
    with database.read() as connection:
        total = connection.execute(select(func.count()).select_from(_LATEST).where(*conditions)).scalar_one()
        rows = connection.execute(query.limit(window.limit).offset(window.offset))
        return Paged([ProductRow(row.id, row.key, result_in(row), row.pages) for row in rows], total)


def find_product(database: Database, organisation: int, product_id: int) -> ProductDetail | None:
    if not 0 < product_id <= MAX_ID:
        return None
    with database.read() as connection:
        ours = select(products).where(products.c.organisation_id == organisation, products.c.id == product_id)
        if (product := connection.execute(ours).first()) is None:
            return None
        newest = select(harvests).where(harvests.c.product_id == product_id).order_by(harvests.c.id.desc())
        runs = connection.execute(newest.limit(2)).all()  # only the last one can be unfinished
        result = next((read_resolution(run.result) for run in runs if run.verdict), None)
        lines = select(log_lines.c.line).where(log_lines.c.harvest_id.in_([run.id for run in runs[:1]]))
        trail = list(connection.scalars(lines.order_by(log_lines.c.started_at)))
        pages = connection.execute(select(func.count()).where(_standing(product_id))).scalar_one()
    running = bool(runs) and runs[0].verdict is None
    return ProductDetail(product_id, product.key, product.target["product"], result, running, pages, trail)


def read_document_rows(database: Database, product_id: int, window: Window) -> list[DocumentRow]:
    query = select(documents.c.position, documents.c.url, documents.c.title).where(_standing(product_id))
    with database.read() as connection:
        rows = connection.execute(query.order_by(documents.c.position).limit(window.limit).offset(window.offset))
        return [DocumentRow(*row) for row in rows]


def find_document(database: Database, product_id: int, position: int) -> SavedPage | None:
    if not 0 <= position <= MAX_ID:
        return None
    with database.read() as connection:
        row = connection.execute(
            select(documents).where(_standing(product_id), documents.c.position == position)
        ).first()
    return page_in(row) if row else None


def _standing(product_id: int) -> ColumnElement[bool]:
    return documents.c.harvest_id == select(products.c.harvest_id).where(products.c.id == product_id).scalar_subquery()
