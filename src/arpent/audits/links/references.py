"""A page's references, which are its links and its resources, as they are stored.

They come in groups, one for each region of the page. A menu's group is stored once for a whole crawl, under a key
made from its text, and each page holds only that key. The groups that are a page's own are compressed together.
A group is stored by columns, so that a rule can search one field of all its links without making an object of each.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, Generic, NamedTuple, TypeVar, TypeVarTuple

from arpent.core import limits
from arpent.core.compression import compress, decompress
from arpent.core.references import Position
from arpent.html.links import Link, LinkRow
from arpent.html.regions import CONTENT, Region
from arpent.html.resources import Use

Item = TypeVar("Item", Link, Use)
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# A smaller group costs less in each page than in a row of its own. A few links are often a page's neighbours.
_SHARED_LINKS, _SHARED_RESOURCES = 1000, 200  # bytes
_MOST_LINKS = 3 * limits.LINKS_PER_PAGE  # with their repeats
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class PackedReferences(NamedTuple):
    links: bytes | None
    link_count: int
    resources: bytes | None
    ids: bytes | None  # None when the page may have others, which were not read
    shared: Mapping[int, bytes]  # the groups that the first two name by their keys


class Group(Generic[Item]):
    """The links or the resources of one region of a page."""

    __slots__ = ("_columns", "_items", "_kind", "_results", "position")

    def __init__(self, stored: Sequence[Any], kind: type[Item]) -> None:
        """Takes its position, and then its columns. Any but the first may be the one value of all its rows."""
        self.position, self._columns = Position(stored[0]), stored[1:]
        self._kind: type[Item] = kind
        self._items: list[Item] | None = None
        self._results: dict[object, Any] = {}

    def column(self, field: str) -> Sequence[Any]:
        values = self._columns[self._kind._fields.index(field)]
        return values if type(values) is list else [values] * len(self._columns[0])

    @property
    def items(self) -> Sequence[Item]:
        if self._items is None:
            self._items = list(map(self._kind, *map(self.column, self._kind._fields)))
        return self._items

    def once(self, name: object, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Does some work on a menu only for the first page that has it."""
        if name not in self._results:
            self._results[name] = work(*arguments)
        result: T = self._results[name]
        return result


def pack_references(
    links: Mapping[Region, Sequence[LinkRow]], resources: Mapping[Region, Sequence[Use]], ids: bytes | None
) -> PackedReferences:
    shared: dict[int, bytes] = {}
    packed_links, packed_resources = _pack(links, shared, _SHARED_LINKS), _pack(resources, shared, _SHARED_RESOURCES)
    return PackedReferences(packed_links, _count(links), packed_resources, ids, shared)


def unpack_groups(packed: bytes | None, kind: type[Item]) -> list[Group[Item] | int]:
    """Gives a page's groups. A shared one is given by its key."""
    parts = json.loads(decompress(packed).decode()) if packed else ()
    return [part if isinstance(part, int) else Group(part, kind) for part in parts]


def read_group(text: bytes, kind: type[Item]) -> Group[Item]:
    return Group(json.loads(text.decode()), kind)


def with_links_of(page: PackedReferences, other: PackedReferences) -> PackedReferences:
    """Adds the links that only another reading of the page has."""
    own, others = _links(page), _links(other)
    known = {link.url for group in own for link in group.items if link.url}
    added = [(each.position, [link for link in each.items if link.url and link.url not in known]) for each in others]
    if not any(links for _, links in added):
        return page
    shared = dict(page.shared)
    groups = enumerate([*((group.position, group.items) for group in own), *added])
    by_region = {Region(number, position): links for number, (position, links) in groups if links}
    return page._replace(links=_pack(by_region, shared, _SHARED_LINKS), link_count=_count(by_region), shared=shared)


def _links(page: PackedReferences) -> list[Group[Link]]:
    parts = unpack_groups(page.links, Link)
    return [read_group(page.shared[part], Link) if isinstance(part, int) else part for part in parts]


def _count(links: Mapping[Region, Sequence[LinkRow]]) -> int:
    return sum(min(len(items), _MOST_LINKS) for items in links.values())


def _pack(by_region: Mapping[Region, Sequence[tuple[Any, ...]]], shared: dict[int, bytes], least: int) -> bytes | None:
    parts = []
    for region, items in by_region.items():
        urls, *others = zip(*items[:_MOST_LINKS], strict=True)
        columns = [each[0] if each.count(each[0]) == len(each) else each for each in others]
        text = _encode((region.position, urls, *columns)).encode()
        if region != CONTENT and len(text) >= least:
            key = int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)
            shared[key], text = text, b"%d" % key
        parts.append(text)
    return compress(b"[%b]" % b",".join(parts)) if parts else None
