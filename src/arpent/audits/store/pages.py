"""A site's inventory: each page with its latest facts and their issues."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from sqlalchemy import ColumnElement, Connection, func, or_, select

from arpent.audits.models.ignores import IgnoredIssue
from arpent.audits.models.pages import Page, PageFilter
from arpent.core.paging import CHUNK
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.page_ids import page_ids
from arpent.db.schema.audit import facts, ignores, issues, pages
from arpent.db.schema.joins import HEEDED, OF_PAGE, RANKS, WITH_FACTS
from arpent.db.schema.keywords import ranking_pages, targets
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import FACT_COLUMNS, from_row

_KEYWORD_FIGURES = (
    select(func.count()).where(targets.c.site_id == pages.c.site_id, targets.c.page_key == pages.c.key),
    select(ranking_pages.c.clicks).where(RANKS),
)


class Spot(NamedTuple):
    """A page, and where its facts are."""

    key: int
    crawl_id: int
    position: int
    seen: bool


def read_pages(database: Database, site_id: int, wanted: PageFilter, rule_order: Sequence[str]) -> Iterator[Page]:
    """The latest crawl's pages first, in the order in which it found them."""
    of_site = pages.c.site_id == site_id
    with database.read() as connection:
        crawl_ids = connection.scalars(select(pages.c.crawl_id).where(of_site).distinct()).all()
        for crawl_id in sorted(crawl_ids, reverse=True):
            query = (
                select(pages.c.key, pages.c.position, pages.c.seen, *FACT_COLUMNS)
                .add_columns(*(figure.scalar_subquery() for figure in _KEYWORD_FIGURES))
                .select_from(WITH_FACTS)
                .where(of_site, pages.c.crawl_id == crawl_id, *_conditions(wanted))
                .order_by(pages.c.position)
            )
            for rows in connection.execute(query.execution_options(yield_per=CHUNK)).partitions():
                evidence, ignored = _evidence(connection, crawl_id, [row.position for row in rows])
                ids = page_ids(connection, site_id, [row.key for row in rows])
                for row in rows:
                    found = evidence[row.position]
                    found = {rule: found[rule] for rule in rule_order if rule in found}
                    yield _page(ids[row.key], row, found, ignored[row.position])


def pages_at(database: Database, site_id: int, spots: Sequence[Spot], rule_order: Sequence[str]) -> list[Page]:
    """In the same order. A page that has been deleted since is left out."""
    figures = select(pages.c.key, *(figure.scalar_subquery() for figure in _KEYWORD_FIGURES))
    figures = figures.where(pages.c.site_id == site_id, pages.c.key.in_([spot.key for spot in spots]))
    read = {}
    with database.read() as connection:
        by_key = {key: values for key, *values in connection.execute(figures)}
        ids = page_ids(connection, site_id, by_key.keys())
        for crawl_id in {spot.crawl_id for spot in spots}:
            own = {spot.position: spot for spot in spots if spot.crawl_id == crawl_id and spot.key in by_key}
            evidence, ignored = _evidence(connection, crawl_id, list(own))
            query = select(facts.c.position, *FACT_COLUMNS).where(facts.c.crawl_id == crawl_id)
            for at, *values in connection.execute(query.where(facts.c.position.in_(own))):
                spot, found = own[at], {rule: evidence[at][rule] for rule in rule_order if rule in evidence[at]}
                read[spot] = _page(
                    ids[spot.key], (spot.key, at, spot.seen, *values, *by_key[spot.key]), found, ignored[at]
                )
    return [read[spot] for spot in spots if spot in read]


def known_page(database: Database, site_id: int, url: str) -> Facts | None:
    query = select(*FACT_COLUMNS).select_from(WITH_FACTS).where(pages.c.site_id == site_id, pages.c.seen)
    with database.read() as connection:
        row = connection.execute(query.where(pages.c.key == url_key(url))).first()
    return from_row(row) if row else None


def count_not_seen(database: Database, site_id: int) -> int:
    with database.read() as connection:
        return connection.execute(select(func.count()).where(pages.c.site_id == site_id, ~pages.c.seen)).scalar_one()


def _conditions(wanted: PageFilter) -> Iterator[ColumnElement[bool]]:
    if wanted.issue is not None or wanted.status is not None:
        yield pages.c.seen.is_(True)  # what an earlier crawl saw may no longer hold
    if wanted.issue is not None:
        yield select(issues.c.rule).where(OF_PAGE, HEEDED, issues.c.rule == wanted.issue).exists()
    if wanted.status is not None:
        yield facts.c.status == wanted.status
    if wanted.search:
        text = wanted.search.lower()
        columns = facts.c.url, facts.c.title, facts.c.meta_description, facts.c.h1
        matches = [func.lower(column).contains(text, autoescape=True) for column in columns]
        yield or_(*matches, func.lower(facts.c.url).contains(quote(text).lower(), autoescape=True))


def _evidence(
    connection: Connection, crawl_id: int, positions: Sequence[int]
) -> tuple[defaultdict[int, dict[str, str]], defaultdict[int, dict[str, IgnoredIssue]]]:
    query = (
        select(issues.c.position, issues.c.rule, issues.c.evidence, ignores.c.why, ignores.c.pattern)
        .outerjoin(ignores, ignores.c.id == issues.c.ignored_by)
        .where(issues.c.crawl_id == crawl_id, issues.c.position.in_(positions))
    )
    ignored: defaultdict[int, dict[str, IgnoredIssue]] = defaultdict(dict)
    evidence: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for position, rule, text, why, pattern in connection.execute(query):
        if pattern is None:
            evidence[position][rule] = text
        else:
            ignored[position][rule] = IgnoredIssue(why, pattern, text)
    return evidence, ignored


def _page(id: str, row: Sequence[Any], evidence: dict[str, str], ignored: dict[str, IgnoredIssue]) -> Page:
    _, _, seen, *values, keyword_count, clicks = row
    page = from_row(values)
    return Page(
        id=id,
        url=page.url,
        final_url=page.final_url,
        redirects=page.redirects,
        status=page.status,
        failure=page.failure,
        detail=page.detail or None,
        in_sitemap=page.in_sitemap,
        content_type=page.content_type or None,
        cut=page.cut,
        indexable=page.indexable,
        title=page.title,
        meta_description=page.meta_description,
        h1=page.h1,
        h1_count=page.h1_count,
        lang=page.lang,
        canonical=page.canonical,
        robots=page.robots,
        word_count=page.word_count,
        crawled_at=page.crawled_at,
        seen=seen,
        issues=tuple(evidence),
        evidence=evidence,
        keyword_count=keyword_count,
        clicks=clicks,
        ignored=ignored,
        render_differences=page.render_differences,
        content_from=page.extras.read_at or None,
    )
