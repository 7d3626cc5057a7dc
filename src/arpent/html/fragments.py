"""The places in a page that a link's fragment can name, found as a browser finds them."""

import re
import struct
from collections.abc import Container
from urllib.parse import unquote
from zlib import crc32

from arpent.html.elements import Elements, attribute

# The top of the page, a script's route or state, and the usual ways of writing a link that goes nowhere.
_NO_PLACE = re.compile(r"(?:top|[0_-]|void)?$|[!?]|.*[/={]", re.IGNORECASE | re.DOTALL)
_PREFIX = "user-content-"  # which a sanitiser gives to an author's ids, and a script then allows for


def read_ids(elements: Elements) -> set[str]:
    ids = {attribute(node, "id") for node in elements.select("[id]")}
    ids.update(attribute(node, "name") for node in elements.select("a[name]"))
    return ids | {id.removeprefix(_PREFIX) for id in ids if id.startswith(_PREFIX)}


def place_named(fragment: str) -> str:
    """Gives the id that a fragment asks for, or nothing if it asks for none. A text to highlight is no part of it."""
    id = fragment.partition(":~:")[0]
    return "" if _NO_PLACE.match(unquote(id) if "%" in id else id) else id


def is_among(id: str, ids: Container[str]) -> bool:
    return id in ids or unquote(id) in ids


def pack_ids(ids: set[str]) -> bytes:
    """Packs ids as they are stored, in four bytes each."""
    return struct.pack(f"<{len(ids)}I", *sorted(map(_hash, ids)))


class PackedIds:
    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def __contains__(self, id: object) -> bool:
        return _hash(str(id)).to_bytes(4, "little") in self._packed


def _hash(id: str) -> int:
    return crc32(id.encode(errors="replace"))
