"""Finished Markdown that must not pass through the converter, and the placeholders that keep its place."""

import re
from collections.abc import Callable

from turbohtml import Element, Text

from arpent.harvests.convert.syntax import anchor_mark, rewrite_lines
from arpent.html.nodes import ancestors, element, replace, unwrap

# Unicode reserves these for a program's own use, so no honest page holds them.
OPEN, CLOSE, BOUNDARY, APART, ANCHOR = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
PLACEHOLDER = re.compile(f"{OPEN}([0-9]{{1,9}}){CLOSE}")
RESERVED = re.compile(f"[{OPEN}-{ANCHOR}]")
ANCHOR_PLACEHOLDER = re.compile(f" *{ANCHOR}([0-9]{{1,9}}){ANCHOR}")

_ANCHOR_SIGN = re.compile(ANCHOR)
_CONTAINERS = re.compile(r"(?:[ >]|[-*+] |\d{1,9}[.)] )*+")
_HEADING = re.compile(_CONTAINERS.pattern + "#{1,6} ")
_BULLET = re.compile(r"[^> ]")
_INLINE = {"a", "b", "strong", "i", "em", "code", "tt", "kbd", "samp", "var", "small", "mark", "u", "s", "del", "q"}


class Placeholders:
    def __init__(self) -> None:
        self._blocks: dict[int, str] = {}
        self._anchors: dict[int, str] = {}
        self._count = 0

    def put(self, node: Element, markdown: str) -> None:
        """Keeps the Markdown, and puts a paragraph with its placeholder in the node's place."""
        for outer in list(ancestors(node, 4)):
            if outer.tag in _INLINE:
                unwrap(outer)
        self._count += 1
        self._blocks[self._count] = markdown
        replace(node, element("p", f"{OPEN}{self._count}{CLOSE}"))

    def put_anchor(self, heading: Element, anchor: str) -> None:
        self._count += 1
        self._anchors[self._count] = anchor
        heading.append(Text(f"{ANCHOR}{self._count}{ANCHOR}"))

    def take(self, placeholder: re.Match[str]) -> str:
        return self._blocks.pop(int(placeholder[1]), "")

    def fill(self, markdown: str) -> str:
        """Puts the anchors and the blocks in their places, and leaves no reserved character."""
        markdown = rewrite_lines(markdown, _ANCHOR_SIGN, lambda line: ANCHOR_PLACEHOLDER.sub(self._mark, line))
        markdown = put_blocks(markdown, PLACEHOLDER, self.take)
        has_reserved = any(sign in markdown for sign in (OPEN, CLOSE, BOUNDARY, APART, ANCHOR))
        return RESERVED.sub("", markdown) if has_reserved else markdown

    def _mark(self, found: re.Match[str]) -> str:
        """Writes an anchor, unless its heading is no longer one, as within a link."""
        line, anchor = found.string, self._anchors.pop(int(found[1]), "")
        return anchor_mark(anchor) if anchor and _HEADING.match(line) and found.end() == len(line) else ""


def put_blocks(markdown: str, placeholder: re.Pattern[str], block_of: Callable[[re.Match[str]], str]) -> str:
    """Replaces each placeholder by a block of its own, inside the list item or quotation that held it."""
    return rewrite_lines(markdown, placeholder, lambda line: _filled(line, placeholder, block_of))


def _filled(line: str, placeholder: re.Pattern[str], block_of: Callable[[re.Match[str]], str]) -> str:
    containers = _CONTAINERS.match(line)
    prefix = containers[0] if containers else ""
    blocks: list[str] = []
    done = len(prefix)
    for found in placeholder.finditer(line, done):
        blocks += line[done : found.start()].strip(), block_of(found)
        done = found.end()
    filled = "\n\n".join(filter(None, [*blocks, line[done:].strip()]))
    if not prefix:
        return filled
    first, *rest = filled.split("\n")
    indent = _BULLET.sub(" ", prefix)
    return "\n".join([prefix + first, *(indent + text if text else indent.rstrip() for text in rest)])
