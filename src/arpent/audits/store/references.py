"""Each page's links, resources and ids, and the groups of them that a crawl's pages share."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from sqlalchemy import Column, Connection, delete, literal, select

from arpent.audits.links.references import Group, Item, PackedReferences, read_group, unpack_groups
from arpent.core.compression import compress, decompress
from arpent.core.paging import CHUNK, chunks
from arpent.db.database import insert_into, upsert
from arpent.db.schema.references import page_references, reference_groups
from arpent.html.links import Link
from arpent.sites.facts import pack_keys, unpack_keys

PAGES_AT_ONCE = 200
_GROUPS_HELD = 32  # unpacked; a site has a few menus, and each may hold thousands of links
_BYTES_HELD = 1_000_000  # packed; past that, all but a few groups are unpacked each time


def save_references(connection: Connection, crawl_id: int, placed: Iterable[tuple[int, PackedReferences]]) -> None:
    rows, shared = [], dict[int, bytes]()
    for position, page in placed:
        shared.update(page.shared)
        packed = {"links": page.links, "resources": page.resources, "ids": page.ids, "shared": pack_keys(page.shared)}
        rows.append({"crawl_id": crawl_id, "position": position, "link_count": page.link_count, **packed})
    upsert(connection, page_references, rows, ())
    groups = [{"crawl_id": crawl_id, "key": key, "packed": compress(text)} for key, text in shared.items()]
    upsert(connection, reference_groups, groups, ())


def copy_references(connection: Connection, crawl_id: int, sources: Mapping[int, tuple[int, int]]) -> None:
    """Gives each position of a crawl the references that are stored at its source: a crawl and a position."""
    table, groups = page_references, reference_groups
    if sources:
        connection.execute(delete(table).where(table.c.crawl_id == crawl_id, table.c.position.in_(sources)))
    for source_id in {source_id for source_id, _ in sources.values()}:
        moves = {old: new for new, (id, old) in sources.items() if id == source_id}
        found = connection.execute(select(table).where(table.c.crawl_id == source_id, table.c.position.in_(moves)))
        rows: list[dict[str, Any]] = [
            row._asdict() | {"crawl_id": crawl_id, "position": moves[row.position]} for row in found
        ]
        upsert(connection, table, rows, ())
        for keys in chunks({key for row in rows for key in unpack_keys(row["shared"])}, CHUNK):
            wanted = groups.c.crawl_id == source_id, groups.c.key.in_(keys)
            copies = select(literal(crawl_id), groups.c.key, groups.c.packed).where(*wanted)
            connection.execute(insert_into(connection, groups).from_select(groups.c, copies).on_conflict_do_nothing())


class StoredGroups(Mapping[int, list[Group[Item]]]):
    """The links or the resources of some pages, by position. Each page's are unpacked when they are asked for."""

    def __init__(self, connection: Connection, crawl_id: int, positions: Sequence[int], kind: type[Item]) -> None:
        """Reads `PAGES_AT_ONCE` positions at most. A page that was stored with no references is left out."""
        table, groups = page_references, reference_groups
        column: Column[Any] = table.c.links if kind is Link else table.c.resources
        query = select(table.c.position, column, table.c.shared).where(table.c.crawl_id == crawl_id)
        rows = connection.execute(query.where(table.c.position.in_(positions)).order_by(table.c.position)).all()
        self._packed: dict[int, bytes | None] = {position: packed for position, packed, _ in rows}
        texts: dict[int, bytes] = {}
        for keys in chunks({key for _, packed, shared in rows if packed for key in unpack_keys(shared)}, CHUNK):
            wanted = groups.c.crawl_id == crawl_id, groups.c.key.in_(keys)
            texts.update(connection.execute(select(groups.c.key, groups.c.packed).where(*wanted)).all())
        size = sum(len(packed or b"") for packed in (*self._packed.values(), *texts.values()))
        unpack = partial(_shared_group, texts, kind)
        self._shared: Callable[[int], Group[Item]] = lru_cache(None if size <= _BYTES_HELD else _GROUPS_HELD)(unpack)
        self._parts: Callable[[bytes | None], list[Group[Item] | int]] = partial(unpack_groups, kind=kind)
        if size <= _BYTES_HELD:
            self._parts = cache(self._parts)

    def __getitem__(self, position: int) -> list[Group[Item]]:
        parts = self._parts(self._packed[position])
        return [self._shared(part) if isinstance(part, int) else part for part in parts]

    def each_group(self) -> Iterator[Group[Item]]:
        """Gives the groups of all the pages, a shared one only once."""
        shared: set[int] = set()
        for part in (part for packed in self._packed.values() for part in self._parts(packed)):
            if not isinstance(part, int):
                yield part
            elif part not in shared:
                shared.add(part)
                yield self._shared(part)

    def __contains__(self, position: object) -> bool:
        return position in self._packed

    def __iter__(self) -> Iterator[int]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


def read_ids(connection: Connection, crawl_id: int, positions: Collection[int]) -> dict[int, bytes]:
    """Gives the packed ids of those of these pages whose ids are all known."""
    table = page_references
    query = select(table.c.position, table.c.ids).where(table.c.crawl_id == crawl_id, table.c.ids.is_not(None))
    found = (connection.execute(query.where(table.c.position.in_(chunk))) for chunk in chunks(positions, CHUNK))
    return {position: ids for rows in found for position, ids in rows}


def _shared_group(texts: Mapping[int, bytes], kind: type[Item], key: int) -> Group[Item]:
    return read_group(decompress(texts[key]), kind)
