"""What a run stores as it goes: the batch and the visits from which it can resume, and its log."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from sqlalchemy import delete, insert, select

from arpent.core.clock import now
from arpent.core.redaction import redact_all
from arpent.db.database import Database, upsert
from arpent.db.leases import Lease
from arpent.db.schema.docs import harvests, log_lines, products
from arpent.db.schema.jobs import batches, visits
from arpent.harvests.models.products import LogLine
from arpent.harvests.store.compression import compress, decompress
from arpent.harvests.store.products import Harvest


def open_batch(lease: Lease, organisation: int, key: str, since: datetime | None) -> tuple[str, bool]:
    """The batch's run, and whether that is one that began after `since` and did not end."""
    this = batches.c.organisation_id == organisation, batches.c.key == key
    with lease.write() as connection:
        earlier = connection.execute(select(batches).where(*this)).first()
        if earlier and since and datetime.fromisoformat(earlier.started_at) > since:
            return earlier.run, True
        connection.execute(delete(batches).where(*this))
        run = secrets.token_hex(8)
        connection.execute(insert(batches).values(organisation_id=organisation, key=key, run=run, started_at=now()))
    return run, False


def end_batch(lease: Lease, run: str) -> None:
    with lease.write() as connection:
        connection.execute(delete(batches).where(batches.c.run == run))


def save_visits(harvest: Harvest, by_key: Mapping[str, bytes]) -> None:
    rows = [{"harvest_id": harvest.id, "key": key, "visit": compress(visit)} for key, visit in by_key.items()]
    with harvest.lease.write() as connection:
        upsert(connection, visits, rows, ["visit"])


def find_visit(harvest: Harvest, key: str) -> bytes | None:
    query = select(visits.c.visit).where(visits.c.harvest_id == harvest.id, visits.c.key == key)
    with harvest.lease.database.read() as connection:
        packed = connection.scalar(query)
    return packed and decompress(packed)


def save_log(harvest: Harvest, lines: Iterable[LogLine]) -> None:
    """A stage that runs again replaces its line."""
    rows = [
        {
            "harvest_id": harvest.id,
            "stage": line["stage"],
            "started_at": line["time"],
            "verdict_reason": line["verdict_reason"],
            "line": redact_all(line),
        }
        for line in lines
    ]
    with harvest.lease.write() as connection:
        upsert(connection, log_lines, rows, ["verdict_reason", "line"])


def read_log(database: Database, organisation: int, keys: list[str] | None, reason: str | None) -> Iterator[LogLine]:
    query = (
        select(log_lines.c.line)
        .select_from(log_lines.join(harvests).join(products))
        .where(products.c.organisation_id == organisation)
        .order_by(log_lines.c.harvest_id, log_lines.c.started_at)
    )
    if keys is not None:
        query = query.where(products.c.key.in_(keys))
    if reason is not None:
        query = query.where((log_lines.c.verdict_reason == reason) | (harvests.c.verdict == reason))
    with database.read() as connection:
        yield from connection.scalars(query.execution_options(yield_per=500))
