"""The resolver's log: one line for each run and stage."""

from collections.abc import Iterable, Iterator

from sqlalchemy import select

from arpent.core.redaction import redact_all
from arpent.db.database import Database, upsert
from arpent.db.schema.docs import harvests, log_lines, products
from arpent.harvests.models.products import LogLine
from arpent.harvests.store.products import Harvest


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
