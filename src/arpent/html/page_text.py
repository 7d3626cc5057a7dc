"""A page's own text as it is stored: compressed, with its headings and paragraphs apart."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from arpent.core.compression import compress, decompress
from arpent.core.text import one_line

HEADING_MARK = "\0"  # opens a heading, once for each of its levels; the parser leaves none in a page's text


class TextBlock(NamedTuple):
    text: str  # on one line
    level: int = 0  # 1 to 6 for a heading


def pack_text(laid_out: str) -> tuple[int, bytes]:
    """Gives the key and the stored form of a `Text.laid_out`."""
    data = laid_out.encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True), compress(data)


def plain_text(packed: bytes) -> str:
    """Gives the text with its line breaks, and no mark of its headings."""
    return decompress(packed).decode().replace(HEADING_MARK, "")


def text_blocks(packed: bytes) -> Iterator[TextBlock]:
    """Gives the headings, paragraphs, list items and table cells, in the page's order."""
    level = 0
    for part in decompress(packed).decode().split("\n\n"):
        level = min(part.count(HEADING_MARK), 6) or level  # a heading's text may be in a block of its own
        if text := one_line(part):
            yield TextBlock(text, level)
            level = 0
