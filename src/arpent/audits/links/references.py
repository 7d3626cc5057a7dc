"""A page's references, which are its links and its resources, as they are stored.

They come in groups, one for each region of the page. A menu's group is stored once for a whole crawl, under a key
made from its text, and each page holds only that key. The groups that are a page's own are compressed together.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Generic, NamedTuple, TypeVar

from arpent.core import limits
from arpent.core.references import Position
from arpent.html.links import Link
from arpent.html.regions import CONTENT, Region
from arpent.html.resources import Use

Item = TypeVar("Item", Link, Use)
T = TypeVar("T")

_SHARED_BYTES = 200  # a smaller group costs less in each page than a row of its own
_MOST_LINKS = 3 * limits.LINKS_PER_PAGE  # with their repeats
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class PackedReferences(NamedTuple):
    links: bytes | None
    link_count: int
    resources: bytes | None
    ids: bytes | None  # None when the page may have others, which were not read
    shared: Mapping[int, bytes]  # the groups that the first two name by their keys


@dataclass(frozen=True, slots=True)
class Group(Generic[Item]):
    """The links or the resources of one region of a page."""

    position: Position
    items: Sequence[Item]
    _results: dict[object, Any] = field(default_factory=dict)

    def once(self, name: object, work: Callable[[], T]) -> T:
        """Does some work on a menu only for the first page that has it."""
        if name not in self._results:
            self._results[name] = work()
        result: T = self._results[name]
        return result


def pack_references(
    links: Mapping[Region, Sequence[Link]], resources: Mapping[Region, Sequence[Use]], ids: bytes | None
) -> PackedReferences:
    shared: dict[int, bytes] = {}
    return PackedReferences(_pack(links, shared), _count(links), _pack(resources, shared), ids, shared)


def unpack_groups(packed: bytes | None, kind: type[Item]) -> list[Group[Item] | int]:
    """Gives a page's groups. A shared one is given by its key."""
    parts = json.loads(zlib.decompress(packed)) if packed else ()
    return [part if isinstance(part, int) else _group(part, kind) for part in parts]


def read_group(text: bytes, kind: type[Item]) -> Group[Item]:
    return _group(json.loads(text), kind)


def with_links_of(page: PackedReferences, other: PackedReferences) -> PackedReferences:
    """Adds the links that only another reading of the page has."""
    own, others = _links(page), _links(other)
    known = {link.url for group in own for link in group.items if link.url}
    added = [
        Group(each.position, [link for link in each.items if link.url and link.url not in known]) for each in others
    ]
    if not any(group.items for group in added):
        return page
    shared = dict(page.shared)
    by_region = {Region(number, group.position): group.items for number, group in enumerate(own + added) if group.items}
    return page._replace(links=_pack(by_region, shared), link_count=_count(by_region), shared=shared)


def _links(page: PackedReferences) -> list[Group[Link]]:
    parts = unpack_groups(page.links, Link)
    return [read_group(page.shared[part], Link) if isinstance(part, int) else part for part in parts]


def _count(links: Mapping[Region, Sequence[Link]]) -> int:
    return sum(min(len(items), _MOST_LINKS) for items in links.values())


def _pack(by_region: Mapping[Region, Sequence[Item]], shared: dict[int, bytes]) -> bytes | None:
    parts = []
    for region, items in by_region.items():
        text = _encode((region.position, items[:_MOST_LINKS])).encode()
        if region != CONTENT and len(text) >= _SHARED_BYTES:
            key = int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)
            shared[key], text = text, b"%d" % key
        parts.append(text)
    return zlib.compress(b"[%b]" % b",".join(parts), 1) if parts else None


def _group(part: tuple[str, Iterable[Sequence[Any]]], kind: type[Item]) -> Group[Item]:
    return Group(Position(part[0]), list(map(kind._make, part[1])))
