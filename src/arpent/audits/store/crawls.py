"""A crawl's progress, committed in batches so that it can go on after any interruption.

Beside its pages, it holds what the sitemaps say of them (listings), and how other addresses answered (lookups).
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from arpent.audits.extractors.registry import current_sets
from arpent.audits.links.references import PackedReferences
from arpent.audits.models.crawls import Crawl, CrawlState, LinkCoverage, SitemapState
from arpent.audits.options import AuditOptions
from arpent.audits.resources.answers import Answer
from arpent.audits.store.references import save_references
from arpent.audits.store.resources import save_answers
from arpent.core.clock import now
from arpent.core.messages import from_stored, to_stored
from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import url_key
from arpent.crawler.frontier import Place
from arpent.crawler.sitemaps.listings import SitemapEntry
from arpent.db.database import Database, upsert
from arpent.db.leases import Lease
from arpent.db.schema.audit import crawls, facts, frontier, links, listings, lookups, pages
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import FACT_COLUMNS, from_row, to_row
from arpent.sites.texts import save_texts

_FIELDS = frozenset(each.name for each in fields(Crawl))


def start_crawl(lease: Lease, site_id: int, options: AuditOptions) -> Crawl:
    """Adds a crawl. An earlier one that never ended keeps its facts, and can no longer be resumed."""
    of_site = crawls.c.site_id == site_id
    with lease.write() as connection:
        earlier = select(crawls.c.id).where(of_site)
        connection.execute(delete(frontier).where(frontier.c.crawl_id.in_(earlier)))
        connection.execute(delete(listings).where(listings.c.crawl_id.in_(earlier)))
        connection.execute(delete(crawls).where(of_site, crawls.c.pages == 0))
        extractors = dict(current_sets())
        for sets in connection.scalars(select(crawls.c.extractors).where(of_site)):
            extractors.update(sets)  # it may come to carry pages that those crawls read
        new = insert(crawls).values(
            site_id=site_id, state=CrawlState.DISCOVER, started_at=now(), sitemap=SitemapState.NONE
        )
        return crawl_from(
            connection.execute(new.values(options=options.deciding(), extractors=extractors).returning(crawls)).one()
        )


def last_crawl(connection: Connection, site_id: int, *only: ColumnElement[bool], lock: bool = False) -> Crawl | None:
    query = select(crawls).where(crawls.c.site_id == site_id, *only).order_by(crawls.c.id.desc()).limit(1)
    row = connection.execute(query.with_for_update(key_share=True) if lock else query).first()
    return crawl_from(row) if row else None


def latest_crawl(database: Database, site_id: int) -> Crawl | None:
    with database.read() as connection:
        return last_crawl(connection, site_id)


def shown_crawl(database: Database, site_id: int) -> Crawl | None:
    """Finds the crawl that holds the site's known state."""
    return next(iter(kept_crawls(database, site_id)), None)


def kept_crawls(database: Database, site_id: int) -> list[Crawl]:
    """Lists the crawls that can be compared, newest first."""
    query = select(crawls).where(crawls.c.site_id == site_id, crawls.c.merged > 0, crawls.c.state != CrawlState.PRUNED)
    with database.read() as connection:
        return [crawl_from(row) for row in connection.execute(query.order_by(crawls.c.id.desc()))]


def current_crawls(database: Database, site_id: int) -> list[Crawl]:
    """Lists the crawls that the pages still seen come from: several, until one has carried them all."""
    in_use = select(pages.c.key).where(pages.c.site_id == site_id, pages.c.crawl_id == crawls.c.id, pages.c.seen)
    query = select(crawls).where(crawls.c.site_id == site_id, in_use.exists()).order_by(crawls.c.id)
    with database.read() as connection:
        return [crawl_from(row) for row in connection.execute(query)]


def save_batch(
    lease: Lease,
    crawl: Crawl,
    places: Collection[Place],
    visited: Sequence[tuple[Facts, bytes]],
    texts: Mapping[int, bytes],
    references: Sequence[PackedReferences | None] = (),
    answers: Sequence[tuple[str, Answer, bool]] = (),
) -> None:
    """Stores progress. `visited` holds the facts and packed links of the positions that end at `crawl.pages`.

    `references` are those of the same pages. `answers` spare a second request for a page that is also a resource.
    """
    numbered = list(enumerate(visited, crawl.pages - len(visited)))
    link_rows = [{"crawl_id": crawl.id, "position": at, "targets": keys} for at, (_, keys) in numbered if keys]
    with lease.write() as connection:
        for chunk in chunks(places, CHUNK):
            rows = [
                {"crawl_id": crawl.id, "found": p.found, "url": p.url, "listed": p.listed, "position": p.position}
                for p in chunk
            ]
            upsert(connection, frontier, rows, ["position"])
        listed = with_listings(connection, crawl.id, [page for page, _ in visited])
        upsert(
            connection, facts, [to_row(crawl.id, *each) for each in enumerate(listed, crawl.pages - len(listed))], ()
        )
        upsert(connection, links, link_rows, ())
        save_texts(connection, crawl.site_id, texts)
        placed = enumerate(references, crawl.pages - len(visited))
        save_references(connection, crawl.id, ((at, page) for at, page in placed if page))
        save_answers(connection, crawl, answers)
        save_progress(connection, crawl)


def forget_frontier(lease: Lease, crawl_id: int) -> None:
    """Ends an audit. Until then, the same command goes on with this crawl."""
    with lease.write() as connection:
        connection.execute(delete(frontier).where(frontier.c.crawl_id == crawl_id))


def has_frontier(database: Database, crawl_id: int) -> bool:
    with database.read() as connection:
        return bool(connection.scalar(select(select(frontier).where(frontier.c.crawl_id == crawl_id).exists())))


def read_frontier(database: Database, crawl_id: int) -> Iterator[Place]:
    columns = frontier.c.found, frontier.c.url, frontier.c.listed, frontier.c.position
    query = select(*columns).where(frontier.c.crawl_id == crawl_id).order_by(frontier.c.found)
    with database.read() as connection:
        yield from (Place(*row) for row in connection.execute(query.execution_options(yield_per=CHUNK)))


def save_progress(connection: Connection, crawl: Crawl) -> None:
    names = (
        "state",
        "finished_at",
        "home",
        "sitemap",
        "truncated",
        "pages",
        "unchanged",
        "warnings",
        "robots_read",
        "site_facts",
        "extractors",
    )
    connection.execute(update(crawls).where(crawls.c.id == crawl.id).values({n: getattr(crawl, n) for n in names}))


def crawl_from(row: Row[Any]) -> Crawl:
    given = (row.options | row._asdict()).items()
    values: dict[str, Any] = {
        name: tuple(each) if isinstance(each, list) else each for name, each in given if name in _FIELDS
    }
    values.update(state=CrawlState(row.state), sitemap=SitemapState(row.sitemap))
    values.update(inherited_links=LinkCoverage(row.inherited_links), site_facts=row.site_facts or {})
    return Crawl(**values)


def save_listings(lease: Lease, crawl_id: int, entries: Mapping[int, str]) -> None:
    """Stores the JSON of each `SitemapEntry`, by its page's key."""
    rows = ({"crawl_id": crawl_id, "key": key, "extras": text} for key, text in entries.items())
    for chunk in chunks(rows, CHUNK):
        with lease.write() as connection:
            upsert(connection, listings, chunk, ())


def with_listings(connection: Connection, crawl_id: int, pages: Sequence[Facts]) -> Sequence[Facts]:
    of_crawl = select(listings.c.key, listings.c.extras).where(listings.c.crawl_id == crawl_id)
    if connection.execute(of_crawl.limit(1)).first() is None:
        return pages
    keys = [url_key(page.url) for page in pages]
    found: dict[int, str] = dict(connection.execute(of_crawl.where(listings.c.key.in_(keys))).all())
    return [_listed(page, found[key]) if key in found else page for key, page in zip(keys, pages, strict=True)]


def _listed(page: Facts, text: str) -> Facts:
    entry = SitemapEntry.from_json(text)
    page = page.with_alternates(tuple(dict.fromkeys(page.alternates + entry.alternates)))
    return page.noting(lastmod=entry.lastmod, oversized_sitemap=entry.oversized_sitemap)


def save_lookups(lease: Lease, crawl_id: int, answers: Sequence[Facts]) -> None:
    rows = [
        {
            "crawl_id": crawl_id,
            "key": url_key(page.url),
            "facts": json.dumps(to_stored(to_row(crawl_id, 0, page) | {"fingerprint": None})),
        }
        for page in answers
    ]
    with lease.write() as connection:
        upsert(connection, lookups, rows, ["facts"])


def count_lookups(connection: Connection, crawl_id: int) -> int:
    return connection.execute(select(func.count()).where(lookups.c.crawl_id == crawl_id)).scalar_one()


def read_lookups(database: Database, crawl_id: int) -> Iterator[Facts]:
    query = select(lookups.c.facts).where(lookups.c.crawl_id == crawl_id).order_by(lookups.c.key)
    with database.read() as connection:
        yield from map(lookup_from, connection.scalars(query.execution_options(yield_per=CHUNK)))


def lookup_from(text: str) -> Facts:
    row = json.loads(text)
    return from_row([from_stored(row.get(column.name)) for column in FACT_COLUMNS])
