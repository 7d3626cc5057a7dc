"""Where in its page an element stands: in the content, a menu, the header, the footer or a sidebar."""

import re
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element

from arpent.core.references import Position
from arpent.html.elements import Elements

_MOST_REGIONS = 200  # past that, they are the cards of a list


class Region(NamedTuple):
    """One menu, header, footer or sidebar of a page."""

    number: int
    position: Position


CONTENT = Region(0, Position.CONTENT)

_TAGS = {"nav": Position.NAVIGATION, "header": Position.HEADER, "footer": Position.FOOTER, "aside": Position.ASIDE}
_ROLES = {
    "navigation": Position.NAVIGATION,
    "menubar": Position.NAVIGATION,
    "banner": Position.HEADER,
    "contentinfo": Position.FOOTER,
    "complementary": Position.ASIDE,
}
_NAMES = re.compile(
    r"(?<!\S)(?:(?:site|main|top|page|nav|global|primary)[-_]?)?"
    r"(?:(?P<navigation>nav(?:bar|igation)?|menu|breadcrumbs?)|(?P<header>header|masthead)|(?P<footer>footer)"
    r"|(?P<aside>sidebar))(?!\S)"
)
_OF_A_SECTION = (Position.HEADER, Position.FOOTER)
_SECTIONS = "article, aside, main, nav, section, blockquote, figure, [role=main]"
_NAMED = ("div", "ul", "section")


def regions_of(elements: Elements) -> dict[Element, Region]:
    """Gives the region of each link and image that stands outside the content."""
    roots = _roots(elements)
    regions: dict[Element, Region] = {}
    depths = {root: sum(1 for _ in root.ancestors) for root in roots}
    for number, root in enumerate(sorted(roots, key=depths.__getitem__), 1):
        if inner := root.select("a, img"):
            outer = regions.get(inner[0], CONTENT).position
            # A menu in the footer is the footer to anyone who looks for it.
            keeps_outer = outer is Position.FOOTER or (outer is not Position.CONTENT and roots[root] in _OF_A_SECTION)
            regions.update(dict.fromkeys(inner, Region(number, outer if keeps_outer else roots[root])))
    return regions


def _roots(elements: Elements) -> dict[Element, Position]:
    """Finds the landmarks, and the blocks whose name says what they are."""
    roots = {node: position for tag, position in _TAGS.items() for node in elements.named(tag)[:_MOST_REGIONS]}
    for node in elements.all_named(_NAMED):
        position = _position_named(node.attr("role"), node.attr("id"), node.attr("class"))
        if position and len(roots) < _MOST_REGIONS and not _wraps_content(node, position):
            roots[node] = position
    return {node: position for node, position in roots.items() if not _is_of_a_section(node, position)}


@lru_cache(maxsize=4096)
def _position_named(role: str | None, id: str | None, classes: str | None) -> Position | None:
    if role in _ROLES:
        return _ROLES[role]
    named = _NAMES.search(f"{id or ''} {classes or ''}".lower())
    return Position(named.lastgroup) if named and named.lastgroup else None


def _wraps_content(node: Element, position: Position) -> bool:
    """Tells whether it is a layout that is named for its sidebar or its menu."""
    return node.select_one("main, [role=main]" if position is Position.HEADER else "main, [role=main], h1") is not None


def _is_of_a_section(node: Element, position: Position) -> bool:
    """Tells whether it is the header or the footer of an article, and not of the page."""
    if position not in _OF_A_SECTION or node.attr("role") in _ROLES:
        return False
    return isinstance(node.parent, Element) and node.parent.closest(_SECTIONS) is not None
