"""What the sitemaps say of a page besides its address, kept until the crawl reaches that page."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, select

from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import url_key
from arpent.crawler.sitemaps.listings import SitemapEntry
from arpent.db.database import upsert
from arpent.db.leases import Lease
from arpent.db.schema.audit import listings
from arpent.sites.facts import Facts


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
