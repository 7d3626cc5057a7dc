"""Measuring and editing a parsed page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode as Node

HEADINGS = "h1,h2,h3,h4,h5,h6"
HEADING_TAGS = frozenset(HEADINGS.split(","))
_UNSEEN = re.compile("[\u200b\ufeff]")


class Weight(NamedTuple):
    """How many characters stand outside links and inside them."""

    prose: int
    linked: int
    links: int

    @property
    def is_links(self) -> bool:
        return self.links > 0 and self.linked >= self.prose


def weigh(node: Node) -> Weight:
    links = node.css("a[href]")
    linked = sum(len(link.text(strip=True)) for link in links)
    return Weight(max(len(node.text(strip=True)) - linked, 0), linked, len(links))


def text_of(node: Node) -> str:
    """The text on one line."""
    return " ".join(_UNSEEN.sub("", node.text()).split())


def attribute(node: Node, name: str) -> str:
    return node.attrs.get(name) or ""


def children(node: Node) -> list[Node]:
    return [child for child in node.iter() if child.is_element_node]


def ancestors(node: Node, most: int) -> Iterator[Node]:
    parent = node.parent
    for _ in range(most):
        if parent is None or not parent.is_element_node:
            return
        yield parent
        parent = parent.parent


def following(node: Node) -> Node | None:
    """The next sibling that is an element."""
    sibling = node.next
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.next
    return sibling


def below(root: Node, selector: str) -> list[Node]:
    """The matches in document order, each once and never the root: `css` promises neither."""
    found = {node.mem_id: node for node in root.css(selector)}
    found.pop(root.mem_id, None)
    return list(found.values())


def drop(node: Node) -> None:
    # The subtree stays whole, so that nodes of it that a caller still holds can be read.
    node.decompose(recursive=False)


def unwrap(node: Node) -> None:
    if node.parent is not None:
        node.unwrap(delete_empty=True)


def element(beside: Node, tag: str, *content: Node | str) -> Node:
    """A new element of the same page. Nodes given as its content move into it."""
    made = beside.parser.create_node(tag)
    for part in content:
        made.insert_child(part, move=True)
    return made


def replace(node: Node, other: Node | str) -> None:
    if node.parent is not None:
        node.replace_with(other, move=True)


def rename(node: Node, tag: str) -> Node:
    """Put the node's content in an element of another kind, with no attributes."""
    made = element(node, tag, *node.iter(include_text=True))
    replace(node, made)
    return made


def label(beside: Node, text: str) -> Node:
    return element(beside, "p", element(beside, "strong", text))
