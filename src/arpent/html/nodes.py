"""Measuring and editing a parsed page. An element that is taken out stays whole, so a caller can still read it."""

from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Axis, Element, Node, Text

from arpent.html.elements import find_all

HEADINGS = "h1,h2,h3,h4,h5,h6"
HEADING_TAGS = frozenset(HEADINGS.split(","))


class Weight(NamedTuple):
    """How many characters stand outside links and inside them."""

    prose: int
    linked: int
    links: int

    @property
    def is_links(self) -> bool:
        return self.links > 0 and self.linked >= self.prose


def weigh(node: Element) -> Weight:
    links = find_all(node, "a[href]")
    linked = sum(map(text_length, links))
    return Weight(max(text_length(node) - linked, 0), linked, len(links))


def text_length(node: Element) -> int:
    """Counts the characters of the text, without the spaces around each piece."""
    return len("".join(map(str.strip, node.strings)))


def own_text_length(node: Element) -> int:
    """Counts the characters that stand in no child element."""
    return sum(len(child.data.strip()) for child in node if isinstance(child, Text))


def children(node: Element) -> list[Element]:
    return node.find_all(axis=Axis.CHILDREN)


def parent_of(node: Element) -> Element | None:
    return parent if isinstance(parent := node.parent, Element) else None


def ancestors(node: Element, most: int) -> Iterator[Element]:
    parent = node.parent
    while most and isinstance(parent, Element):
        yield parent
        parent, most = parent.parent, most - 1


def following(node: Element) -> Element | None:
    """Gives the next sibling that is an element."""
    return node.find(axis=Axis.NEXT_SIBLINGS)


def element(tag: str, *content: Node | str) -> Element:
    """Makes an element. A node of the page that is given as content moves by a copy, so `rename` what is large."""
    return Element(tag, None, [Text(part) if isinstance(part, str) else part for part in content])


def label(text: str) -> Element:
    return element("p", element("strong", text))


def unwrap(node: Element) -> None:
    if node.parent is not None:
        node.unwrap()


def replace(node: Element, other: Node) -> None:
    if node.parent is not None:
        node.replace_with(other)


def rename(node: Element, tag: str) -> Element:
    """Makes the element one of another kind, with no attributes."""
    node.tag = tag
    node.attrs.clear()
    return node
