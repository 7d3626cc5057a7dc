"""The earlier text of the pages that a harvest changed or removed, kept until the next harvest takes its place."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from sqlalchemy import Connection, delete, exists, insert, literal, select, update

from arpent.core.paging import chunks
from arpent.core.text import without_controls
from arpent.db.database import Database
from arpent.db.schema.docs import documents, harvests, replaced_documents
from arpent.harvests.models.products import SavedPage

_URLS_AT_ONCE = 10_000  # each statement reads through the whole harvest
_replaced = replaced_documents.c
_PAGE = select(_replaced.url, _replaced.title, _replaced.markdown)


class Replacement(Enum):
    FIRST = auto()  # no earlier text is known, so all is new
    KNOWN = auto()
    OUTDATED = auto()  # a later run has ended, and changed nothing


def keep_replaced(connection: Connection, harvest_id: int, earlier_id: int, urls: Sequence[str]) -> None:
    connection.execute(update(harvests).where(harvests.c.id == harvest_id).values(replaced_id=earlier_id))
    connection.execute(delete(replaced_documents).where(_replaced.harvest_id == earlier_id))
    names = ["position", "url", "title", "markdown"]
    pages = select(literal(harvest_id), *(documents.c[name] for name in names))
    for some in chunks(urls, _URLS_AT_ONCE):
        chosen = pages.where(documents.c.harvest_id == earlier_id, documents.c.url.in_(some))
        connection.execute(insert(replaced_documents).from_select(["harvest_id", *names], chosen))


def replacement_of(database: Database, harvest_id: int) -> Replacement:
    later = harvests.alias()
    has_later = exists().where(
        later.c.product_id == harvests.c.product_id, later.c.id > harvests.c.id, later.c.verdict.is_not(None)
    )
    with database.read() as connection:
        row = connection.execute(select(harvests.c.replaced_id, has_later).where(harvests.c.id == harvest_id)).first()
    if row is None or row[1]:
        return Replacement.OUTDATED
    return Replacement.KNOWN if row.replaced_id else Replacement.FIRST


def replaced_positions(database: Database, harvest_id: int) -> dict[str, int]:
    query = select(_replaced.url, _replaced.position).where(_replaced.harvest_id == harvest_id)
    with database.read() as connection:
        return {row.url: row.position for row in connection.execute(query.order_by(_replaced.position))}


def read_replaced(database: Database, harvest_id: int, position: int | None) -> Iterator[SavedPage]:
    """Gives the page that was at that position, if there is one."""
    with database.read() as connection:
        rows = connection.execute(_PAGE.where(_replaced.harvest_id == harvest_id, _replaced.position == position)).all()
    return (SavedPage(row.url, row.title, without_controls(row.markdown)) for row in rows)
