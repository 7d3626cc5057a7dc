"""The extractors that a site remembers."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from arpent.audits.models.extraction import MAX_EXTRACTORS, CustomExtractor
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.db.database import Database, upsert
from arpent.db.schema.contents import custom_extractors


def site_extractors(database: Database, site_id: int) -> list[CustomExtractor]:
    with database.read() as connection:
        return read_extractors(connection, site_id)


def read_extractors(connection: Connection, site_id: int) -> list[CustomExtractor]:
    query = select(custom_extractors.c.name, custom_extractors.c.expression)
    return sorted(
        CustomExtractor(*row) for row in connection.execute(query.where(custom_extractors.c.site_id == site_id))
    )


def save_extractors(database: Database, site_id: int, extractors: Sequence[CustomExtractor]) -> None:
    """Adds or replaces each by its name. One with no expression is removed."""
    names = custom_extractors.c.name.in_([each.name for each in extractors])
    rows = [{"site_id": site_id, **each._asdict()} for each in extractors if each.expression]
    with database.write() as connection:
        connection.execute(delete(custom_extractors).where(custom_extractors.c.site_id == site_id, names))
        upsert(connection, custom_extractors, rows, ["expression"])
        if len(read_extractors(connection, site_id)) > MAX_EXTRACTORS:
            raise InputError(Message("A site can have {count} extractors at most.", count=MAX_EXTRACTORS))
