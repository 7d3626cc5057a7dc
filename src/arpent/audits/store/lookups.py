"""How addresses answered that a crawl's pages name, but that are not among them."""

import json
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, func, select

from arpent.core.messages import from_stored, to_stored
from arpent.core.paging import CHUNK
from arpent.core.urls import url_key
from arpent.db.database import Database, upsert
from arpent.db.leases import Lease
from arpent.db.schema.audit import lookups
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import FACT_COLUMNS, from_row, to_row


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
        for row in map(json.loads, connection.scalars(query.execution_options(yield_per=CHUNK))):
            yield from_row([from_stored(row.get(column.name)) for column in FACT_COLUMNS])
