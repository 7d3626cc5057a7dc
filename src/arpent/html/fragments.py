"""The places in a page that a link's fragment can name, found as a browser finds them."""

import re
import struct
from collections.abc import Container
from urllib.parse import unquote
from zlib import crc32

from arpent.html.elements import Elements

# The top of the page, a script's route or state, and the usual ways of writing a link that goes nowhere.
_NO_PLACE = re.compile(r"(?:top|[0_-]|void)?$|[!?]|.*[/={]", re.IGNORECASE | re.DOTALL)
_PREFIX = "user-content-"  # which a sanitiser gives to an author's ids, and a script then allows for


def read_ids(elements: Elements) -> set[str]:
    ids = {node.attr("id") or "" for node in elements.select("[id]")}
    ids.update([node.attr("name") or "" for node in elements.select("a[name]")])
    return ids | {id.removeprefix(_PREFIX) for id in ids} if _PREFIX in "".join(ids) else ids


def place_named(fragment: str) -> str:
    """Gives the id that a fragment asks for, or nothing if it asks for none. A text to highlight is no part of it."""
    id = fragment.partition(":~:")[0]
    return "" if _NO_PLACE.match(unquote(id) if "%" in id else id) else id


def is_among(id: str, ids: Container[str]) -> bool:
    return id in ids or unquote(id) in ids


def pack_ids(ids: set[str]) -> bytes:
    """Packs ids as they are stored, in four bytes each."""
    encoded = "\0".join(ids).encode(errors="replace").split(b"\0") if ids else []  # the parser leaves no NUL in one
    return struct.pack(f"<{len(encoded)}I", *sorted(map(crc32, encoded)))


class PackedIds:
    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def __contains__(self, id: object) -> bool:
        return crc32(str(id).encode(errors="replace")).to_bytes(4, "little") in self._packed
