"""The structure of a page's Markdown: its blocks, and its headings with their anchors."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt

from arpent.core import limits
from arpent.core.text import one_line
from arpent.search.models import Heading
from arpent.search.plain_text import plain_text

CODE = ("fence", "code_block")

# Blocks only. Without `normalize`, a line ends at a line feed alone, so that lines can be turned into offsets.
_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable("table")
_PARSER.disable(["normalize", "inline", "linkify", "text_join", "reference"])
_PARTS_OF_A_TABLE = ("thead_open", "tbody_open", "th_open", "td_open")
# The converter's mark, then the forms of pages that are served as Markdown or MDX.
_ANCHOR = re.compile(r"""<a (?:id|name)="([^"\s]++)"></a>$|\\?\{(?:/\*|:)? ?#([^\s{}*\\]++) ?(?:\*/)?\\?\}$""")
_IN_A_FRAGMENT = "!$%&'()*+,/:;=?@[]"


@dataclass(slots=True)
class Block:
    kind: str  # markdown-it's name for its opening token
    start: int  # of its first line, in characters
    end: int
    children: list["Block"] = field(default_factory=list)  # a list's items, a table's rows, an item's paragraphs
    level: int = 0  # of a heading
    source: str = ""  # a heading's Markdown


def blocks_of(markdown: str) -> list[Block]:
    offsets = [0, *accumulate(len(line) + 1 for line in markdown.split("\n"))]
    root = Block("", 0, len(markdown))
    opened = [root]
    for token in _PARSER.parse(markdown):
        parent = opened[-1]
        if token.nesting < 0:
            opened.pop()
        elif token.type == "inline":
            if parent.level:
                parent.source = token.content
        elif token.type in _PARTS_OF_A_TABLE or token.map is None:
            opened += [parent] * token.nesting
        else:
            start, end = (min(offsets[line], len(markdown)) for line in token.map)
            block = Block(token.type, start, end, level=int(token.tag[1]) if token.type == "heading_open" else 0)
            parent.children.append(block)
            opened += [block] * token.nesting
    return root.children


def code_blocks(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from [block] if block.kind in CODE else code_blocks(block.children)


def split_heading(source: str) -> tuple[str, str]:
    """Gives a heading's Markdown without its anchor, and the anchor as a URL's fragment, which may be empty."""
    found = _ANCHOR.search(source)
    if found is None:
        return source, ""
    return source[: found.start()].rstrip(), quote(found[1] or found[2], safe=_IN_A_FRAGMENT)


def headings_of(blocks: list[Block]) -> list[Heading]:
    """Lists the headings that start a section. One inside a list or a quotation does not."""
    headings, seen = [], Counter[str]()
    for block in blocks:
        if block.level:
            source, anchor = split_heading(block.source)
            text = one_line(plain_text(source))[: limits.HEADING_LENGTH]
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            unique = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            headings.append(Heading(block.level, text, anchor, unique, block.start, block.end))
    return headings


def find_fragment(markdown: str, fragment: str) -> tuple[int, int] | None:
    """Gives the start and the end of the section that a fragment names, with its subsections."""
    headings, wanted = headings_of(blocks_of(markdown)), unquote(fragment)
    by_anchor = [each for each in headings if unquote(each.anchor) == wanted]
    named = by_anchor or [each for each in headings if wanted.lower() in (each.slug, each.text.lower())]
    if not (wanted and named):
        return None
    first = named[0]
    following = (each.start for each in headings if each.start > first.start and each.level <= first.level)
    return first.start, next(following, len(markdown))
