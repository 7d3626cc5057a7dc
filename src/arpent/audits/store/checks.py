"""The last list of URLs that was checked for a site."""

from collections.abc import Sequence
from dataclasses import fields

from sqlalchemy import delete, select

from arpent.audits.models.checks import CheckedUrl
from arpent.core.clock import now
from arpent.core.paging import CHUNK, chunks
from arpent.db.database import Database, upsert
from arpent.db.schema.contents import checked_urls


def save_check(database: Database, site_id: int, results: Sequence[CheckedUrl]) -> None:
    same, names = {"site_id": site_id, "checked_at": now()}, [each.name for each in fields(CheckedUrl)]
    with database.write() as connection:
        connection.execute(delete(checked_urls).where(checked_urls.c.site_id == site_id))
        for chunk in chunks(enumerate(results), CHUNK):
            rows = [
                {**same, "position": at, "result": {name: getattr(result, name) for name in names}}
                for at, result in chunk
            ]
            upsert(connection, checked_urls, rows, ["checked_at", "result"])


def read_check(database: Database, site_id: int) -> tuple[str | None, list[CheckedUrl]]:
    """Gives when it was made, and its results."""
    query = select(checked_urls.c.checked_at, checked_urls.c.result).where(checked_urls.c.site_id == site_id)
    rows = database.rows(query.order_by(checked_urls.c.position))
    return rows[0].checked_at if rows else None, [CheckedUrl(**row.result) for row in rows]
