"""Turns pages' keys into the ids that users see, and back. They differ only for a page that has an alias."""

import re
from collections.abc import Collection

from sqlalchemy import Connection, select

from arpent.core.urls import page_id
from arpent.db.database import Database
from arpent.db.schema.addresses import page_aliases


def page_ids(connection: Connection, site_id: int, keys: Collection[int]) -> dict[int, str]:
    """Gives the id of each of a few thousand keys at most."""
    query = select(page_aliases.c.key, page_aliases.c.alias)
    query = query.where(page_aliases.c.site_id == site_id, page_aliases.c.shown)
    aliases: dict[int, int] = {}
    if connection.execute(query.limit(1)).first():
        aliases = dict(connection.execute(query.where(page_aliases.c.key.in_(keys))).all())
    return {key: page_id(aliases.get(key, key)) for key in keys}


def page_key(database: Database, site_id: int, id: str) -> int | None:
    """Gives the key that an id stands for, or None for a text that is no id."""
    if not re.fullmatch("[0-9a-f]{16}", id):
        return None
    number = int.from_bytes(bytes.fromhex(id), signed=True)
    query = select(page_aliases.c.key).where(page_aliases.c.site_id == site_id, page_aliases.c.alias == number)
    return next((row.key for row in database.rows(query)), number)
