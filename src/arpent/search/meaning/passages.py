"""Cuts text into the passages that are embedded."""

import hashlib
import re
from typing import NamedTuple

from arpent.core.text import one_line

PASSAGE_LENGTH = 600  # characters, which a model of 128 tokens reads nearly whole
_LEAD_LENGTH = 150
_SHORTEST_TAIL = 80
_SENTENCE_END = re.compile(r"[.!?:;] |[。！？]")


class Passage(NamedTuple):
    source: int  # the caller's number for the page or the section that it comes from
    part: int  # its place among those of that source
    text: str


def cut(text: str, length: int = PASSAGE_LENGTH) -> list[str]:
    """Cuts a text into pieces of about `length`, at the end of a sentence where one is near."""
    text, pieces, start = one_line(text), [], 0
    while len(text) - start > length + _SHORTEST_TAIL:
        least, most = start + length // 2, start + length
        ends = [found.end() for found in _SENTENCE_END.finditer(text, least, most)]
        end = ends[-1] if ends else text.rfind(" ", least, most) + 1 or most
        pieces.append(text[start:end].strip())
        start = end
    return [*pieces, text[start:]] if text else []


def led_by(lead: str, piece: str) -> str:
    """Puts a page's title or a section's headings before a piece, which alone may not name its subject."""
    return ". ".join(filter(None, (one_line(lead)[:_LEAD_LENGTH], piece)))


def passage_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), "big", signed=True)
