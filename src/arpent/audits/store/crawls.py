"""A crawl's progress, committed in batches so that it can go on after any interruption."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from arpent.audits.extractors.registry import current_sets
from arpent.audits.models.crawls import Crawl, CrawlState, LinkCoverage, SitemapState
from arpent.audits.options import AuditOptions
from arpent.audits.store.listings import with_listings
from arpent.core.clock import now
from arpent.core.paging import CHUNK
from arpent.core.sites import Site
from arpent.crawler.frontier import Place
from arpent.db.database import Database, upsert
from arpent.db.leases import Lease
from arpent.db.schema.audit import crawls, facts, frontier, links, listings, pages, sites
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import to_row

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


def latest_crawl(database: Database, site_id: int) -> Crawl | None:
    query = select(crawls).where(crawls.c.site_id == site_id).order_by(crawls.c.id.desc()).limit(1)
    with database.read() as connection:
        row = connection.execute(query).first()
    return crawl_from(row) if row else None


def site_of(database: Database, crawl: Crawl) -> Site | None:
    with database.read() as connection:
        row = connection.execute(
            select(sites.c.id, sites.c.key, sites.c.url).where(sites.c.id == crawl.site_id)
        ).first()
    return Site(*row) if row else None


def shown_crawl(database: Database, site_id: int) -> Crawl | None:
    """The one that holds the site's known state."""
    return next(iter(kept_crawls(database, site_id)), None)


def kept_crawls(database: Database, site_id: int) -> list[Crawl]:
    """Those that can be compared, newest first."""
    query = select(crawls).where(crawls.c.site_id == site_id, crawls.c.merged > 0, crawls.c.state != CrawlState.PRUNED)
    with database.read() as connection:
        return [crawl_from(row) for row in connection.execute(query.order_by(crawls.c.id.desc()))]


def current_crawls(database: Database, site_id: int) -> list[Crawl]:
    """Those that the pages still seen come from. There are several only until a crawl has carried them all."""
    in_use = select(pages.c.key).where(pages.c.site_id == site_id, pages.c.crawl_id == crawls.c.id, pages.c.seen)
    query = select(crawls).where(crawls.c.site_id == site_id, in_use.exists()).order_by(crawls.c.id)
    with database.read() as connection:
        return [crawl_from(row) for row in connection.execute(query)]


def save_batch(lease: Lease, crawl: Crawl, places: Sequence[Place], visited: Sequence[tuple[Facts, bytes]]) -> None:
    """`visited` holds the facts and packed links of the positions that end at `crawl.pages`."""
    numbered = list(enumerate(visited, crawl.pages - len(visited)))
    link_rows = [{"crawl_id": crawl.id, "position": at, "targets": keys} for at, (_, keys) in numbered if keys]
    with lease.write() as connection:
        for start in range(0, len(places), CHUNK):
            rows = [
                {"crawl_id": crawl.id, "found": p.found, "url": p.url, "listed": p.listed, "position": p.position}
                for p in places[start : start + CHUNK]
            ]
            upsert(connection, frontier, rows, ["position"])
        listed = with_listings(connection, crawl.id, [page for page, _ in visited])
        upsert(
            connection, facts, [to_row(crawl.id, *each) for each in enumerate(listed, crawl.pages - len(listed))], ()
        )
        upsert(connection, links, link_rows, ())
        save_progress(connection, crawl)


def forget_frontier(lease: Lease, crawl_id: int) -> None:
    """An audit's last step. Until then, the same command goes on with this crawl."""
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
    names = "state", "finished_at", "home", "sitemap", "truncated", "pages", "warnings", "robots_read", "extractors"
    connection.execute(update(crawls).where(crawls.c.id == crawl.id).values({n: getattr(crawl, n) for n in names}))


def crawl_from(row: Row[Any]) -> Crawl:
    given = (row.options | row._asdict()).items()
    values: dict[str, Any] = {
        name: tuple(each) if isinstance(each, list) else each for name, each in given if name in _FIELDS
    }
    values.update(state=CrawlState(row.state), sitemap=SitemapState(row.sitemap))
    values.update(inherited_links=LinkCoverage(row.inherited_links))
    return Crawl(**values)
