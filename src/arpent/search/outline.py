"""The structure of a page's Markdown: its blocks, and its headings with their anchors."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote

import pyromark
from pyromark.event import Range

from arpent.core import limits
from arpent.core.text import one_line
from arpent.search.models import Heading
from arpent.search.plain_text import plain_text

CODE, TABLE = "CodeBlock", "Table"

_CONTAINERS = frozenset(("BlockQuote", "List", "Item", TABLE))
_LEAVES = frozenset(("Heading", "Paragraph", CODE, "TableHead", "TableRow"))
_BARE_TEXT, _END = "Text", "End"  # the items of a tight list hold text that is in no paragraph
_DEEPEST = 100  # blocks inside one another
# The parser reads a copy with one byte for each character, so that its offsets are the page's. In that copy nothing is
# HTML or a link, and a line ends at a line feed alone.
_MASK = bytes.maketrans(b"<[&\r\v\f", b"xxx xx")
# The converter's mark, then the forms of pages that are served as Markdown or MDX.
_ANCHOR = re.compile(r"""<a (?:id|name)="([^"\s]++)"></a>$|\\?\{(?:/\*|:)? ?#([^\s{}*\\]++) ?(?:\*/)?\\?\}$""")
_IN_A_FRAGMENT = "!$%&'()*+,/:;=?@[]"


@dataclass(slots=True)
class Block:
    kind: str  # the parser's name for it
    start: int  # of its first line, in characters
    end: int
    children: list["Block"] = field(default_factory=list)  # a list's items, a table's rows, an item's paragraphs


def blocks_of(markdown: str) -> list[Block]:
    masked = markdown.encode("ascii", "replace").translate(_MASK).decode()
    opened = [Block("", 0, len(markdown))]
    for event, span in _block_events(masked):
        siblings = opened[-1].children
        if event == _END:
            opened.pop()
        elif len(opened) > _DEEPEST:
            opened += opened[-1:] * (event in _CONTAINERS)
        elif not (event == _BARE_TEXT and siblings and siblings[-1].kind == _BARE_TEXT):
            start, end = masked.rfind("\n", 0, span["start"]) + 1, masked.find("\n", span["end"] - 1) + 1 or len(masked)
            siblings.append(block := Block(event, start, end))
            if event in _CONTAINERS:
                opened.append(block)
    return opened[0].children


def _block_events(masked: str) -> Iterator[tuple[str, Range]]:
    """Gives the start of each block, by its kind, and the end of each that holds others."""
    events: Iterator[tuple[Any, Range]] = pyromark.events_with_range(masked, options=pyromark.Options.ENABLE_TABLES)
    for event, span in events:
        if "End" in event:
            if _kind(event["End"]) in _CONTAINERS:
                yield _END, span
        elif "Start" not in event:
            yield "Rule" if event == "Rule" else _BARE_TEXT, span
        elif (kind := _kind(event["Start"])) in _LEAVES:
            yield kind, span
            next(each for each, _ in events if "End" in each and _kind(each["End"]) == kind)
        else:
            yield kind if kind in _CONTAINERS else _BARE_TEXT, span


def _kind(tag: str | dict[str, object]) -> str:
    return tag if isinstance(tag, str) else next(iter(tag))


def code_blocks(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from [block] if block.kind == CODE else code_blocks(block.children)


def split_heading(source: str) -> tuple[str, str]:
    """Gives a heading's Markdown without its anchor, and the anchor as a URL's fragment, which may be empty."""
    found = _ANCHOR.search(source)
    if found is None:
        return source, ""
    return source[: found.start()].rstrip(), quote(found[1] or found[2], safe=_IN_A_FRAGMENT)


def headings_of(markdown: str, blocks: list[Block] | None = None) -> list[Heading]:
    """Lists the headings that start a section. One inside a list or a quotation does not."""
    headings, seen = [], Counter[str]()
    for block in blocks_of(markdown) if blocks is None else blocks:
        if block.kind == "Heading":
            level, source = _without_marks(markdown[block.start : block.end].strip())
            source, anchor = split_heading(source)
            text = one_line(plain_text(source))[: limits.HEADING_LENGTH]
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            unique = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            headings.append(Heading(level, text, anchor, unique, block.start, block.end))
    return headings


def _without_marks(heading: str) -> tuple[int, str]:
    """Gives a heading's level, and its Markdown without the signs before it or the line under it."""
    above, _, last = heading.rpartition("\n")
    if above:
        return 1 if last.endswith("=") else 2, above.strip()
    text = last.lstrip("#")
    unclosed = text.rstrip("#")
    return len(last) - len(text), (unclosed if unclosed[-1:].isspace() else text).strip()


def find_fragment(markdown: str, fragment: str) -> tuple[int, int] | None:
    """Gives the start and the end of the section that a fragment names, with its subsections."""
    headings, wanted = headings_of(markdown), unquote(fragment)
    by_anchor = [each for each in headings if unquote(each.anchor) == wanted]
    named = by_anchor or [each for each in headings if wanted.lower() in (each.slug, each.text.lower())]
    if not (wanted and named):
        return None
    first = named[0]
    following = (each.start for each in headings if each.start > first.start and each.level <= first.level)
    return first.start, next(following, len(markdown))
