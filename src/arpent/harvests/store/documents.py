"""A harvest's pages. They live in the database, so that any machine can write the product's folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from types import MappingProxyType
from typing import Any

from sqlalchemy import Row, bindparam, delete, func, select, update

from arpent.core.paging import CHUNK, Paged, Window, chunks
from arpent.core.text import without_controls
from arpent.db.database import Database, upsert
from arpent.db.schema.docs import documents, products
from arpent.harvests.models.documents import Sources
from arpent.harvests.models.products import SavedPage
from arpent.harvests.models.views import DocumentRow
from arpent.harvests.store.products import Harvest

_PAGES_AT_ONCE = 50  # a page may have 20 MB


def save_documents(
    harvest: Harvest, pages: Sequence[tuple[int, SavedPage]], sources: Mapping[int, Sources] = MappingProxyType({})
) -> None:
    """Stores each page at its position in the harvest, by which `sources` goes too."""
    rows = [
        {"harvest_id": harvest.id, "position": at, "sources": sources.get(at), **asdict(page)} for at, page in pages
    ]
    with harvest.lease.write() as connection:
        upsert(connection, documents, rows, ())


def copy_documents(harvest: Harvest, earlier_id: int, positions: Mapping[str, int]) -> None:
    """Copies these pages of the earlier harvest to this one, each to the position that its URL has."""
    chosen = (each for each in read_sourced(harvest.lease.database, earlier_id) if each[0].url in positions)
    for chunk in chunks(chosen, _PAGES_AT_ONCE):
        pages = [(positions[page.url], page) for page, _ in chunk]
        save_documents(harvest, pages, {positions[page.url]: sources for page, sources in chunk})


def move_documents(harvest: Harvest, moves: Iterable[tuple[int, int]]) -> None:
    """Moves each page from one position to another, which must be free."""
    moved = update(documents).where(documents.c.harvest_id == harvest.id, documents.c.position == bindparam("old"))
    for chunk in chunks(moves, CHUNK):
        with harvest.lease.write() as connection:
            connection.execute(moved.values(position=bindparam("new")), [{"old": a, "new": b} for a, b in chunk])


def drop_documents(harvest: Harvest, positions: Sequence[int]) -> None:
    with harvest.lease.write() as connection:
        for chunk in chunks(positions, CHUNK):
            chosen = documents.c.position.in_(chunk)
            connection.execute(delete(documents).where(documents.c.harvest_id == harvest.id, chosen))


def read_documents(database: Database, harvest_id: int) -> Iterator[SavedPage]:
    return (page for page, _ in read_sourced(database, harvest_id))


def read_sourced(database: Database, harvest_id: int) -> Iterator[tuple[SavedPage, Sources]]:
    after = -1
    while rows := _rows_after(database, harvest_id, after):
        yield from ((page_in(row), None if row.sources is None else tuple(row.sources)) for row in rows)
        after = rows[-1].position


def documents_at(database: Database, harvest_id: int, positions: Iterable[int]) -> Iterator[SavedPage]:
    """Reads the pages that are still at these positions, which are in rising order."""
    query = select(documents).where(documents.c.harvest_id == harvest_id).order_by(documents.c.position)
    for chunk in chunks(positions, _PAGES_AT_ONCE):
        with database.read() as connection:
            rows = connection.execute(query.where(documents.c.position.in_(chunk))).all()
        yield from map(page_in, rows)


def documents_after(database: Database, harvest_id: int, position: int) -> dict[int, SavedPage]:
    """The next few, by position, exactly as stored: the search index points into that text."""
    rows = _rows_after(database, harvest_id, position)
    return {row.position: SavedPage(row.url, row.title, row.markdown, row.lang) for row in rows}


def _rows_after(database: Database, harvest_id: int, position: int) -> Sequence[Row[Any]]:
    query = select(documents).where(documents.c.harvest_id == harvest_id, documents.c.position > position)
    with database.read() as connection:
        return connection.execute(query.order_by(documents.c.position).limit(_PAGES_AT_ONCE)).all()


def list_documents(database: Database, organisation: int, keys: Sequence[str], window: Window) -> Paged[DocumentRow]:
    """The standing pages of these products."""
    query = select(documents.c.position, documents.c.url, documents.c.title)
    query = query.join(products, products.c.harvest_id == documents.c.harvest_id)
    query = query.where(products.c.organisation_id == organisation, products.c.key.in_(keys))
    with database.read() as connection:
        total = connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()
        query = query.order_by(products.c.key, documents.c.position).limit(window.limit).offset(window.offset)
        return Paged([DocumentRow(*row) for row in connection.execute(query)], total)


def find_document_at(
    database: Database, organisation: int, urls: Sequence[str], key: str | None = None
) -> tuple[int, SavedPage] | None:
    """Finds the first of these addresses among the standing pages of one product or all. Gives its position too."""
    query = select(documents).join(products, products.c.harvest_id == documents.c.harvest_id)
    query = query.where(products.c.organisation_id == organisation, documents.c.url.in_(urls))
    query = query.order_by(documents.c.harvest_id.desc())
    with database.read() as connection:
        rows = connection.execute(query.where(products.c.key == key) if key else query).all()
    row = min(rows, key=lambda row: urls.index(row.url), default=None)
    return (row.position, page_in(row)) if row else None


def commonest_language(database: Database, harvest_id: int) -> str | None:
    """Gives the language that most of a harvest's pages declare, if they declare one."""
    query = select(documents.c.lang).where(documents.c.harvest_id == harvest_id).group_by(documents.c.lang)
    with database.read() as connection:
        lang: str | None = connection.scalar(query.order_by(func.count().desc(), documents.c.lang).limit(1))
    return lang


def page_in(row: Row[Any]) -> SavedPage:
    """The page, without the control characters that an earlier version may have stored."""
    return SavedPage(row.url, row.title, without_controls(row.markdown), row.lang)
