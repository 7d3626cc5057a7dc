"""What an interrupted batch goes on from: the name of its run, and the pages that its products had read."""

import secrets
from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import delete, insert, select

from arpent.core.clock import now
from arpent.db.database import upsert
from arpent.db.leases import Lease
from arpent.db.schema.jobs import batches, visits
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


def save_visits(harvest: Harvest, packed: Mapping[str, bytes]) -> None:
    rows = [{"harvest_id": harvest.id, "key": key, "visit": visit} for key, visit in packed.items()]
    with harvest.lease.write() as connection:
        upsert(connection, visits, rows, ["visit"])


def find_visit(harvest: Harvest, key: str) -> bytes | None:
    query = select(visits.c.visit).where(visits.c.harvest_id == harvest.id, visits.c.key == key)
    with harvest.lease.database.read() as connection:
        return connection.execute(query).scalar()
