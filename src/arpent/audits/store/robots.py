"""The rules of robots.txt as each crawl read them, and how many pages they close to each crawler."""

from collections.abc import Sequence

from sqlalchemy import Connection, select, update

from arpent.audits.crawlers import BlockedPages
from arpent.audits.models.crawls import Crawl
from arpent.db.database import Database, upsert
from arpent.db.leases import Lease
from arpent.db.schema.causes import robots_files
from arpent.http.robots import Record


def save_records(lease: Lease, crawl_id: int, records: Sequence[Record] | None) -> None:
    if records is not None:
        with lease.write() as connection:
            upsert(connection, robots_files, [{"crawl_id": crawl_id, "records": records, "blocked": {}}], ())


def read_records(database: Database, crawl: Crawl) -> list[Record] | None:
    """Gives None if the crawl could not read robots.txt, or did not store it."""
    with database.read() as connection:
        records = connection.scalar(select(robots_files.c.records).where(robots_files.c.crawl_id == crawl.id))
    return None if records is None else [(kind, value) for kind, value in records]


def save_blocked(connection: Connection, crawl: Crawl, blocked: BlockedPages) -> None:
    connection.execute(update(robots_files).where(robots_files.c.crawl_id == crawl.id).values(blocked=blocked))


def read_blocked(database: Database, crawl: Crawl) -> BlockedPages:
    with database.read() as connection:
        return connection.scalar(select(robots_files.c.blocked).where(robots_files.c.crawl_id == crawl.id)) or {}
