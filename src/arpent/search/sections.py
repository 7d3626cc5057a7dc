"""Cuts a page's Markdown into the sections that search, chunks and a model's tools all use.

A section runs from one heading to the next. One that is too long comes in parts, which end between blocks if they can.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from arpent.core import limits
from arpent.search.models import CHUNK_TOKENS, Heading, Section
from arpent.search.outline import CODE, TABLE, Block, blocks_of, headings_of

# About one token of a model's: a short word, three digits, a few signs, an indentation, or one other character.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,4}|\d{1,3}|[!-/:-@\[-`{-~]{1,3}|[\u0370-\u052f]{1,2}|\n+ *|\S")
_LONG_TOKEN = 6  # characters. Real text has about half as many for each token
# Where prose is cut, best first: after a line, a sentence, a word. Code in backticks and links are passed over.
_WHOLE = r"(?P<whole>`[^`\n]{1,200}`|\[[^\[\]\n]{0,200}\]\([^\s)]{0,500}\))|"
_BREAKS = [re.compile(_WHOLE + each) for each in (r"\n", r"[.!?]\s+|[。！？]", r"\s+")]


class _Piece(NamedTuple):
    """What is never cut."""

    start: int
    end: int
    tokens: int
    table_header: str = ""  # of the table that this row continues


def count_tokens(text: str) -> int:
    """Estimates how many tokens a language model makes of a text."""
    return len(_TOKEN.findall(text))


def sections_of(markdown: str, title: str, max_tokens: int = CHUNK_TOKENS) -> Iterator[Section]:
    """Gives a page's sections in order. A heading that has only subsections gives none, and stands in their path."""
    blocks = blocks_of(markdown)
    headings, starts = headings_of(markdown, blocks), [block.start for block in blocks]
    title = title[: limits.HEADING_LENGTH]
    if not (headings and headings[0].level == 1 and not markdown[: headings[0].start].strip()):
        headings.insert(0, Heading(0, title, "", "", 0, 0))  # the page's title stands above all
    path: list[Heading] = []
    bare: list[str] = []
    seen = Counter[tuple[str, ...]]()
    for heading, following in zip(headings, [*headings[1:], None], strict=True):
        end = following.start if following else len(markdown)
        path = [*(each for each in path if each.level < heading.level), heading]
        has_subsections = following is not None and following.level > heading.level
        if not markdown[heading.end : end].strip() and (has_subsections or not heading.level):
            bare += [heading.text] * bool(heading.level)
            continue
        # The page's title is left out of the name, so that a new title leaves the page's ids as they were.
        below_title = [each for each in path if each is not headings[0] and (each.level, each.text) != (1, title)]
        name = tuple(each.text for each in below_title)
        seen[name] += 1
        texts = tuple(filter(None, (path[0].text if path[0] is headings[0] else title, *name)))
        anchor = next((each.anchor for each in reversed(path) if each.anchor), "")
        body = blocks[bisect_left(starts, heading.end) : bisect_left(starts, end)]
        for part, (start, stop, header) in enumerate(_parts(markdown, heading, body, end, max_tokens)):
            names, body_start = ((), start) if part else ((*bare, heading.text), heading.end)
            key = repr((name, seen[name], part))
            yield Section(texts, anchor, start, stop, body_start, (heading.start, end), header, names, key)
        bare = []


def text_of(markdown: str, table_header: str) -> str:
    """Gives a section's text from its stretch of the page."""
    return table_header + markdown.strip("\n")


def address_of(url: str, anchor: str) -> str:
    """Gives a section's address. A page at a hash route has used its fragment already."""
    return f"{url}#{anchor}" if anchor and "#" not in url else url


def chunk_id(product: str, url: str, section: Section) -> str:
    return text_hash(f"{product}\n{url}\n{section.key}")[:32]


def text_hash(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def _parts(markdown: str, heading: Heading, body: list[Block], end: int, most: int) -> Iterator[tuple[int, int, str]]:
    """Gives each part's start, its end, and the header of the table inside which it starts."""
    if not body or end - heading.start <= most or _tokens_up_to(most, markdown[heading.start : end]) <= most:
        yield heading.start, end, ""
        return
    start, header, used = heading.start, "", count_tokens(markdown[heading.start : body[0].start])
    room = max(most - used, most // 2)  # so that the first piece fits beside the heading
    for piece in _pieces(markdown, body, body[0].start, end, room):
        if used + piece.tokens > most and piece.start > body[0].start:
            yield start, piece.start, header
            start, header, used = piece.start, piece.table_header, count_tokens(piece.table_header)
        used += piece.tokens
    yield start, end, header


def _tokens_up_to(most: int, text: str) -> int:
    """Counts a text's tokens, or gives more than `most` for one that is far too long to be worth counting."""
    return most + 1 if len(text) - text.count(" ") > _LONG_TOKEN * most else count_tokens(text)


def _pieces(markdown: str, blocks: Sequence[Block], first: int, last: int, room: int) -> Iterator[_Piece]:
    edges = pairwise([first, *(block.start for block in blocks[1:]), last])
    for block, (start, end) in zip(blocks, edges, strict=True):
        tokens = count_tokens(markdown[start:end]) if block.kind == CODE else _tokens_up_to(room, markdown[start:end])
        if tokens <= room or block.kind == CODE:
            yield _Piece(start, end, tokens)
        elif block.kind == TABLE:
            yield from _rows(markdown, block, start, end)
        elif block.children:
            yield from _pieces(markdown, block.children, start, end, room)
        else:
            yield from _prose(markdown, start, end, room, _BREAKS)


def _rows(markdown: str, table: Block, first: int, last: int) -> Iterator[_Piece]:
    """The header stays with the first row."""
    rows = table.children[1:]
    header = markdown[table.start : rows[0].start] if rows else ""
    for start, end in pairwise([first, *(row.start for row in rows[1:]), last]):
        yield _Piece(start, end, count_tokens(markdown[start:end]), header if start > first else "")


def _prose(markdown: str, first: int, last: int, room: int, breaks: Sequence[re.Pattern[str]]) -> Iterator[_Piece]:
    if breaks:
        text_end = first + len(markdown[first:last].rstrip())
        found = (each.end() for each in breaks[0].finditer(markdown, first, text_end) if not each["whole"])
        cuts = [cut for cut in found if cut < text_end]
    else:
        cuts = [each.start() for each in _TOKEN.finditer(markdown, first, last)][room - 1 : -1 : room - 1]
    for start, end in pairwise([first, *cuts, last]):
        tokens = count_tokens(markdown[start:end])
        if tokens > room and breaks:
            yield from _prose(markdown, start, end, room, breaks[1:])
        else:
            yield _Piece(start, end, tokens)
