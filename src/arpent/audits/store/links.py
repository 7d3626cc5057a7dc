"""Finds the pages that have certain links, and how the links' targets answered."""

import json
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, LargeBinary, and_, delete, func, literal, or_, select

from arpent.audits.models.crawls import Crawl
from arpent.audits.store.crawls import lookup_from
from arpent.core.paging import CHUNK, chunks
from arpent.core.responses import Failure
from arpent.core.urls import url_key
from arpent.db.database import Database, upsert
from arpent.db.schema.audit import crawls, facts, links, lookups, pages
from arpent.db.schema.joins import WITH_FACTS
from arpent.db.schema.references import link_figures, page_references
from arpent.sites.facts import pack_keys

_NARROWING_KEYS = 50  # past that, searching each page's keys for each takes longer than reading its links
_OF_LINKS = and_(links.c.crawl_id == pages.c.crawl_id, links.c.position == pages.c.position)
_OF_REFERENCES = and_(page_references.c.crawl_id == pages.c.crawl_id, page_references.c.position == pages.c.position)


class Source(NamedTuple):
    """A page that has links."""

    position: int
    url: str
    link_count: int | None  # of its links; None if some are known only by their targets' keys


class Target(NamedTuple):
    url: str
    status: int | None  # its own
    final_url: str | None
    final_status: int | None
    failure: str | None


def read_sources(
    database: Database, crawl: Crawl, *, page: int | None = None, linking_to: Collection[int] | None = None
) -> Iterator[Source]:
    """Streams the crawl's pages that are still seen and have links: the one of this key, or those that may link to
    one of these pages."""
    joined = WITH_FACTS.outerjoin(links, _OF_LINKS).outerjoin(page_references, _OF_REFERENCES)
    query = select(pages.c.position, facts.c.url, page_references.c.link_count, facts.c.detail != "").select_from(
        joined
    )
    query = query.where(pages.c.site_id == crawl.site_id, pages.c.crawl_id == crawl.id, pages.c.seen)
    query = query.where(or_(links.c.position.is_not(None), page_references.c.link_count > 0))
    if page is not None:
        query = query.where(pages.c.key == page)
    with database.read() as connection:
        if linking_to is not None and len(linking_to) <= _NARROWING_KEYS:
            # A page's keys leave out the page itself, and are not stored by a crawl that follows no link.
            unindexed = pages.c.key.in_(linking_to), links.c.position.is_(None)
            query = query.where(or_(*unindexed, *(_holds_key(connection, key) for key in linking_to)))
        rows = connection.execute(query.order_by(pages.c.position).execution_options(yield_per=CHUNK))
        yield from (Source(at, url, None if is_partly_read else count) for at, url, count, is_partly_read in rows)


def _holds_key(connection: Connection, key: int) -> ColumnElement[bool]:
    """Gives the condition that a row of `links` leads to this page."""
    find = func.instr if connection.dialect.name == "sqlite" else func.pg_catalog.position
    return find(links.c.targets, literal(pack_keys([key]), LargeBinary)) > 0


def count_without_references(database: Database, site_id: int) -> int:
    """Counts the pages that were read before arpent stored links' texts, and resources."""
    joined = WITH_FACTS.outerjoin(page_references, _OF_REFERENCES)
    has_content = facts.c.html, facts.c.status == 200, facts.c.redirects.is_(None)
    query = select(func.count()).select_from(joined).where(pages.c.site_id == site_id, pages.c.seen, *has_content)
    return int(database.rows(query.where(page_references.c.position.is_(None)))[0][0])


def read_targets(database: Database, crawl: Crawl, keys: Iterable[int]) -> dict[int, Target]:
    """Gives those that are pages of the site, or that the crawl looked up."""
    found: dict[int, Target] = {}
    for chunk in chunks(keys, CHUNK):
        with database.read() as connection:
            found |= dict(_looked_up(connection, crawl, lookups.c.key.in_(chunk)))
            found |= dict(_crawled(connection, crawl, pages.c.key.in_(chunk)))
    return found


def sound_keys(database: Database, crawl: Crawl) -> Sequence[int]:
    """Gives, in order, the keys of the site's pages that answer 200 at their own address."""
    plain = facts.c.status == 200, facts.c.final_url.is_(None), facts.c.redirects.is_(None), facts.c.failure.is_(None)
    query = select(pages.c.key).select_from(WITH_FACTS).where(pages.c.site_id == crawl.site_id, pages.c.seen, *plain)
    with database.read() as connection:
        return array("q", connection.scalars(query.order_by(pages.c.key).execution_options(yield_per=CHUNK)))


def failing_keys(database: Database, crawl: Crawl) -> tuple[set[int], set[int]]:
    """Gives the keys of the site's pages that fail, and those of the other addresses that do."""
    fails = or_(facts.c.status >= 400, and_(facts.c.status == 0, facts.c.failure.is_distinct_from(Failure.ROBOTS)))
    with database.read() as connection:
        own = {key for key, _ in _crawled(connection, crawl, fails)}
        others = (lookup_from(text) for text in connection.scalars(select(lookups.c.facts).where(_of(crawl))))
        return own, {url_key(page.url) for page in others if page.is_error}


def keys_leading_to(database: Database, crawl: Crawl, keys: Collection[int]) -> tuple[set[int], set[int]]:
    """Gives these keys with those of the pages that redirect to or through one, and those of other such addresses."""
    moved = select(pages.c.key, facts.c.final_url, facts.c.redirects).select_from(WITH_FACTS)
    moved = moved.where(pages.c.site_id == crawl.site_id, pages.c.seen, facts.c.redirects.is_not(None))
    found = set(keys)
    with database.read() as connection:
        for key, final_url, hops in connection.execute(moved.execution_options(yield_per=CHUNK)):
            if any(url and url_key(url) in keys for url in (final_url, *(url for url, _ in json.loads(hops)))):
                found.add(key)
        elsewhere = _looked_up(connection, crawl)
        return found, {key for key, each in elsewhere if each.final_url and url_key(each.final_url) in keys}


def save_figures(database: Database, crawl: Crawl, figures: Iterable[tuple[int | None, int | None]]) -> None:
    """Stores each page's depth and number of links in, given in the order of the pages' ranks."""
    rows = (
        {"crawl_id": crawl.id, "position": crawl.position_of(rank), "depth": depth, "links_in": links_in}
        for rank, (depth, links_in) in enumerate(figures)
    )
    for chunk in chunks(rows, 5 * CHUNK):
        with database.write() as connection:
            if not _lock(connection, crawl):
                return
            within = link_figures.c.position.between(chunk[0]["position"], chunk[-1]["position"])
            connection.execute(delete(link_figures).where(link_figures.c.crawl_id == crawl.id, within))
            upsert(connection, link_figures, chunk, ())


def _lock(connection: Connection, crawl: Crawl) -> bool:
    """Keeps a second judge waiting, and tells whether the site is still there."""
    query = select(crawls.c.id).where(crawls.c.id == crawl.id).with_for_update(key_share=True)
    return connection.scalar(query) is not None


def _of(crawl: Crawl) -> ColumnElement[bool]:
    return lookups.c.crawl_id == crawl.id


def _crawled(connection: Connection, crawl: Crawl, only: ColumnElement[bool]) -> Iterator[tuple[int, Target]]:
    columns = facts.c.url, facts.c.final_url, facts.c.status, facts.c.failure, facts.c.redirects
    query = select(pages.c.key, *columns).select_from(WITH_FACTS).where(pages.c.site_id == crawl.site_id, pages.c.seen)
    for key, url, final_url, status, failure, hops in connection.execute(query.where(only)):
        yield key, _target(url, final_url or url, status, failure, json.loads(hops)[0][1] if hops else None)


def _looked_up(connection: Connection, crawl: Crawl, *only: ColumnElement[bool]) -> Iterator[tuple[int, Target]]:
    for key, text in connection.execute(select(lookups.c.key, lookups.c.facts).where(_of(crawl), *only)):
        page = lookup_from(text)
        moved = page.redirects[0].status if page.redirects else None
        yield key, _target(page.url, page.final_url, page.status, page.failure, moved)


def _target(url: str, final_url: str, status: int, failure: str | None, moved: int | None) -> Target:
    final_status = None if failure == Failure.ROBOTS else status
    return Target(url, moved or final_status, final_url if moved or status else None, final_status, failure)
