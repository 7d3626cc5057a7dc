"""Reads a few columns of every page of a site's inventory, for questions that need no whole page."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, func, select

from arpent.audits.folders import PageFigures
from arpent.audits.models.issues import Severity
from arpent.audits.rules.registry import ISSUES
from arpent.core.paging import CHUNK
from arpent.core.urls import path_of
from arpent.db.database import Database
from arpent.db.schema.audit import facts, issues, pages
from arpent.db.schema.joins import HEEDED, OF_PAGE, RANKS, WITH_FACTS
from arpent.db.schema.keywords import ranking_pages
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import FACT_COLUMNS, from_row


def page_urls(database: Database, site_id: int) -> Iterator[tuple[int, str, bool]]:
    """Gives each page's key and URL, and whether it is still seen."""
    return _of_pages(database, site_id, [pages.c.key, facts.c.url, pages.c.seen])


def text_keys(database: Database, site_id: int) -> Iterator[tuple[int, int | None, bool]]:
    """Gives the key of each page that has a text or should have one, its text's key, and whether it is still seen."""
    has_content = facts.c.html & (facts.c.status == 200) & facts.c.redirects.is_(None)
    columns = [pages.c.key, facts.c.text_key, pages.c.seen]
    return _of_pages(database, site_id, columns, has_content | facts.c.text_key.is_not(None))


def seen_pages(database: Database, site_id: int) -> Iterator[tuple[int, Facts]]:
    """Gives the key and the facts of each page that is still seen."""
    rows = _of_pages(database, site_id, [pages.c.key, *FACT_COLUMNS], pages.c.seen)
    return ((key, from_row(values)) for key, *values in rows)


def page_figures(database: Database, site_id: int) -> Iterator[PageFigures]:
    """Gives the figures of each page that is still seen."""
    errors = [id for id, issue in ISSUES.items() if issue.severity is Severity.ERROR]
    found = select(func.count()).select_from(issues).where(OF_PAGE, HEEDED)
    figures = found, found.where(issues.c.rule.in_(errors)), select(ranking_pages.c.clicks).where(RANKS)
    rows = _of_pages(database, site_id, [*(each.scalar_subquery() for each in figures), *FACT_COLUMNS], pages.c.seen)
    for count, error_count, clicks, *values in rows:
        page = from_row(values)
        yield path_of(page.url), page.indexable, count, error_count, clicks


def _of_pages(database: Database, site_id: int, columns: list[Any], *only: ColumnElement[bool]) -> Iterator[Any]:
    query = select(*columns).select_from(WITH_FACTS).where(pages.c.site_id == site_id, *only)
    with database.read() as connection:
        yield from connection.execute(
            query.order_by(pages.c.crawl_id, pages.c.position).execution_options(yield_per=CHUNK)
        )
