"""A site's inventory: each page with its latest facts and their issues."""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any
from urllib.parse import unquote

from sqlalchemy import ColumnElement, Connection, and_, func, or_, select

from arpent.audits.coverage import FACTS_LACKING
from arpent.audits.extractors.custom import extracted_of
from arpent.audits.extractors.references import body_bytes, response_ms
from arpent.audits.extractors.registry import StoredValues
from arpent.audits.extractors.structure import structure
from arpent.audits.models.extraction import CustomExtractor
from arpent.audits.models.ignores import IgnoredIssue
from arpent.audits.models.issues import Issue, Severity
from arpent.audits.models.pages import Page
from arpent.audits.models.views import PageQuery, page_labels, status_group
from arpent.audits.rules.registry import ISSUES, needing
from arpent.audits.store.extractors import read_extractors
from arpent.audits.store.templates import read_templates
from arpent.core.paging import CHUNK, chunks
from arpent.core.row_index import IndexRow
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.page_ids import page_ids
from arpent.db.schema.audit import crawls, facts, ignores, issues, pages
from arpent.db.schema.joins import HEEDED, OF_PAGE, RANKS, WITH_FACTS
from arpent.db.schema.keywords import ranking_pages, targets
from arpent.db.schema.references import link_figures
from arpent.html.templates import Templates
from arpent.search.words import folded_text
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import FACT_COLUMNS, from_row, read_extras

_WEIGHTS = {Severity.ERROR: 1_000_000, Severity.WARNING: 1000, Severity.NOTICE: 1}
_SHOWN = ("url", "status", "failure", "redirects", "title", "meta_description", "h1")
_INDEXING = ("html", "canonical", "robots", "googlebot", "x_robots_tag", "crawled_at")
_searched = attrgetter("url", "title", "meta_description", "h1")
_WITH_FIGURES = WITH_FACTS.outerjoin(
    link_figures,
    and_(link_figures.c.crawl_id == pages.c.crawl_id, link_figures.c.position == pages.c.position),
)
_LINK_FIGURES = link_figures.c.depth, link_figures.c.links_in
_KEYWORD_FIGURES = (
    select(func.count()).where(targets.c.site_id == pages.c.site_id, targets.c.page_key == pages.c.key),
    select(ranking_pages.c.clicks).where(RANKS),
)


def read_pages(
    database: Database, site_id: int, query: PageQuery, keys: Container[int] | None = None
) -> Iterator[Page]:
    """Streams the pages that match: the latest crawl's first, in the order in which it found them."""
    wanted = {(facet, value) for facet, value in query.facets.items() if value}
    narrowing: list[ColumnElement[bool]] = []  # which only spares reading pages that cannot match
    if query.issue:
        narrowing.append(select(issues.c.rule).where(OF_PAGE, issues.c.rule == query.issue).exists())
    if query.status and query.status.isdigit():
        narrowing.append(or_(facts.c.status == int(query.status), facts.c.redirects.is_not(None)))
    with database.read() as connection:
        for _, page in _read(connection, site_id, narrowing, query.search, keys):
            if not wanted or wanted.issubset(_labels(page)):
                yield page


def pages_by_key(database: Database, site_id: int, keys: Sequence[int]) -> list[Page]:
    """Gives them in the same order. A page that has been deleted since is left out."""
    with database.read() as connection:
        # Without their positions, SQLite would scan the whole crawl to give the pages in its order.
        wanted = pages.c.key.in_(keys)
        positions = connection.scalars(select(pages.c.position).where(pages.c.site_id == site_id, wanted)).all()
        found = dict(_read(connection, site_id, [wanted, pages.c.position.in_(positions)]))
    return [found[key] for key in keys if key in found]


def index_rows(database: Database, site_id: int) -> Iterator[IndexRow[int]]:
    """Gives each page as the index of pages holds it. Its values are in the order of `PageSort`."""
    of_site = pages.c.site_id == site_id
    counted = select(targets.c.page_key, func.count()).where(targets.c.site_id == site_id).group_by(targets.c.page_key)
    query = (
        select(pages.c.key, pages.c.crawl_id, pages.c.position, pages.c.seen, ranking_pages.c.clicks, *_LINK_FIGURES)
        .add_columns(*(facts.c[name] for name in (*_SHOWN, "extras", *_INDEXING)))
        .select_from(_WITH_FIGURES.outerjoin(ranking_pages, RANKS))
        .where(of_site)
        .order_by(pages.c.crawl_id, pages.c.position)
    )
    with database.read() as connection:
        keywords = dict(connection.execute(counted).all())
        for row, own in _with_issues(connection, connection.execute(query.execution_options(yield_per=CHUNK))):
            key, _, _, seen, clicks, depth, links_in, url, status, failure, hops, *shown = row
            title, description, h1, extras, *rest = shown
            indexing, (notes, extracted) = dict(zip(_INDEXING, rest, strict=True)), read_extras(extras)
            page = Facts(url, url, status, notes=notes, values=extracted, **indexing)
            first = json.loads(hops)[0][1] if hops else status
            group = status_group(status, failure, bool(hops), seen)
            labels = page_labels(group, (first, status), own, indexable=not hops and page.indexable)
            weight = sum(_WEIGHTS[issue.severity] for issue in own) if seen else None
            lengths = len(title or ""), len(description or "")
            figures = keywords.get(key, 0), clicks, depth, links_in, body_bytes.of(page), response_ms.of(page)
            values = weight, url, first, *lengths, h1 and h1[:40].lower(), *figures
            yield IndexRow(key, _searched_text(url, title, description, h1), labels, values)


def _searched_text(url: str, *texts: str | None) -> str:
    """Gives what a search looks in, without case or accents. Its apostrophes follow, to be found alone."""
    written = [text for text in (url, unquote(url) if "%" in url else "", *texts) if text]
    return "\n".join([*map(folded_text, written), *(mark for mark in "'’`" if any(mark in text for text in written))])


def _with_issues(connection: Connection, rows: Iterable[Any]) -> Iterator[tuple[Any, Sequence[Issue]]]:
    """Adds their issues to pages that come in the order of their crawls and positions."""
    for crawl_id, of_crawl in groupby(rows, itemgetter(1)):
        for chunk in chunks(of_crawl, CHUNK):
            within = issues.c.crawl_id == crawl_id, issues.c.position.between(chunk[0].position, chunk[-1].position)
            found: defaultdict[int, list[Issue]] = defaultdict(list)
            for at, rule in connection.execute(select(issues.c.position, issues.c.rule).where(*within, HEEDED)).all():
                if rule in ISSUES:
                    found[at].append(ISSUES[rule])
            yield from ((row, found[row[2]]) for row in chunk)


def known_page(database: Database, site_id: int, url: str) -> Facts | None:
    query = select(*FACT_COLUMNS).select_from(WITH_FACTS).where(pages.c.site_id == site_id, pages.c.seen)
    with database.read() as connection:
        row = connection.execute(query.where(pages.c.key == url_key(url))).first()
    return from_row(row) if row else None


def count_not_seen(database: Database, site_id: int) -> int:
    with database.read() as connection:
        return connection.execute(select(func.count()).where(pages.c.site_id == site_id, ~pages.c.seen)).scalar_one()


def _read(
    connection: Connection,
    site_id: int,
    conditions: Sequence[ColumnElement[bool]],
    search: str = "",
    keys: Container[int] | None = None,
) -> Iterator[tuple[int, Page]]:
    """Gives each page with its key."""
    of_site = pages.c.site_id == site_id
    in_use = select(pages.c.key).where(of_site, pages.c.crawl_id == crawls.c.id).exists()
    newest_first = select(crawls.c.id, crawls.c.extractors).where(crawls.c.site_id == site_id, in_use)
    custom = read_extractors(connection, site_id)
    for crawl_id, extractors in connection.execute(newest_first.order_by(crawls.c.id.desc())).all():
        stored, templates = StoredValues(extractors), read_templates(connection, crawl_id)
        query = (
            select(pages.c.key, pages.c.position, pages.c.seen, *FACT_COLUMNS)
            .add_columns(*(figure.scalar_subquery() for figure in _KEYWORD_FIGURES), *_LINK_FIGURES)
            .select_from(_WITH_FIGURES)
            .where(of_site, pages.c.crawl_id == crawl_id, *conditions)
        )
        for rows in connection.execute(
            query.order_by(pages.c.position).execution_options(yield_per=CHUNK)
        ).partitions():
            if keys is not None and not (rows := [row for row in rows if row.key in keys]):
                continue
            if search and not (rows := [row for row in rows if search in _searched_text(*_searched(row))]):
                continue
            evidence, ignored = _evidence(connection, crawl_id, [row.position for row in rows])
            ids = page_ids(connection, site_id, [row.key for row in rows])
            for row in rows:
                yield (
                    row.key,
                    _page(ids[row.key], row, stored, templates, custom, evidence[row.position], ignored[row.position]),
                )


def _labels(page: Page) -> list[tuple[str, str]]:
    group = status_group(page.status, page.failure, bool(page.redirects), page.seen)
    return page_labels(
        group, (page.first_status, page.status), [ISSUES[id] for id in page.issues], indexable=page.indexable
    )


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


def _page(
    id: str,
    row: Sequence[Any],
    stored: StoredValues,
    templates: Templates,
    custom: Sequence[CustomExtractor],
    evidence: dict[str, str],
    ignored: dict[str, IgnoredIssue],
) -> Page:
    _, _, seen, *values, keyword_count, clicks, depth, links_in = row
    page, evidence = from_row(values), {rule: evidence[rule] for rule in ISSUES if rule in evidence}
    shown = stored.shown(page)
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
        content_from=page.notes.read_at or None,
        template=templates.name_of(structure.of(page)),
        schema_types=shown.get("schema_types"),
        facts=shown,
        extracted=extracted_of(page.values, custom),
        not_checked=dict.fromkeys(needing(stored.lacking(page)), FACTS_LACKING),
        first_status=page.redirects[0].status if page.redirects else page.status,
        depth=depth,
        links_in=links_in,
        bytes=body_bytes.of(page),
        response_ms=response_ms.of(page),
    )
