"""Menus and footers that nothing names, told by their place and by their share of links."""

import re

from turbohtml import Element

from arpent.html.elements import attribute, find, find_all, text_of
from arpent.html.nodes import HEADING_TAGS, HEADINGS, children, own_text_length, text_length, weigh

_WRAPPERS = frozenset(("div", "table", "tbody", "tr", "td", "center", "section", "article", "form", "font", "main"))
_TEXT_TAGS = HEADING_TAGS | {"p", "pre", "blockquote", "dl", "ol", "figure", "details", "iframe"}
_BELONGS_TO_THE_TEXT = "pre, iframe, .toc, [class*=footnote], [id*=footnote], .note, .warning, .admonition"
_LEVELS = 30
_MOST_SIBLINGS = 40  # a layout has a few parts; a run of more is the content itself
_MOST_OF_THE_TEXT = 0.6
_SHORT = 200  # characters
_EDGE = 4

_STEP = re.compile(
    r"\W*(?:(?:next|prev(?:ious)?|up|home|top|back|contents|index|suivant|précédent|weiter|zurück)"
    r"(?: (?:page|topic|chapter|section|article))?\W*$|(?:next|prev(?:ious)?|up)\s*:|(?:back|return|go) to (?:the )?"
    r"(?:top|index|contents|home)|skip to)|\s*[«←‹]|.*[»→›]\s*$",
    re.I,
)
SMALL_PRINT = re.compile(
    r"©|\bcopyright\b.{0,12}\d{4}|all rights reserved|tous droits réservés"
    r"|^\W*(?:this (?:page|document) (?:was )?)?(?:last (?:updated?|modified|edited)"
    r"|generated (?:on|by|with|using)|powered by|(?:built|created) (?:with|using))\b",
    re.I,
)
WIDGET = re.compile(
    r"\W*(?:(?:was|is) this (?:\w+ )?(?:helpful|useful)|did (?:this|you find)[\w ]{0,30}(?:help|answer|looking for)"
    r"|edit (?:this page|page|on git)|suggest (?:an? )?(?:edit|change)|improve this (?:page|doc)|view page source"
    r"|cet(?:te)? (?:page|article) .{0,20}utile|modifier cette page)",
    re.I,
)


def strip_layout(root: Element, title: str) -> Element:
    """Goes down through the wrappers of the content, dropping what frames it, and gives the innermost."""
    node = root
    for _ in range(_LEVELS):
        parts = children(node)
        if not 0 < len(parts) <= _MOST_SIBLINGS:
            break
        core = _core(node, parts)
        if core is None or not _drop_around(core, parts, title):
            break
        node = core
    return node


def _core(node: Element, parts: list[Element]) -> Element | None:
    """Finds the wrapper with most of the text or, on a page of links, the only one with a heading."""
    wrappers = [part for part in parts if part.tag in _WRAPPERS or "-" in part.tag]
    if not wrappers or len(parts) == 1:
        return wrappers[0] if wrappers and own_text_length(node) < _SHORT else None
    prose, core = max(((weigh(part).prose, part) for part in wrappers), key=lambda pair: pair[0])
    whole = weigh(node).prose
    if prose >= _MOST_OF_THE_TEXT * whole and (prose >= _SHORT or core.select_one(HEADINGS)):
        return core
    headed = [part for part in parts if find(part, "h1")]
    if whole < 2 * _SHORT and len(headed) == 1 and headed[0] in wrappers and weigh(headed[0]).links > 2:
        return headed[0]
    return None


def _drop_around(core: Element, parts: list[Element], title: str) -> bool:
    """Drops what frames the core. Gives False, with nothing dropped, if some of the content stands beside it."""
    heading = core.select_one(HEADINGS)
    titled = heading is not None and bool(text := text_of(heading)) and text in title
    place = parts.index(core)
    framing = []
    for n, part in enumerate(parts):
        if n == place:
            continue
        if _is_sibling_section(part, core):
            return False
        if n < place and not titled and _holds_the_heading(part, core, title):
            if part.tag == core.tag and part.tag in ("table", "tr"):
                continue  # a banner above a row that still holds the menu
            return False
        may_frame = heading is not None or core.tag == "td"
        if may_frame and (_frames_the_end(part, core) if n > place else _frames_the_start(part, titled)):
            framing.append(part)
        elif find(part, "pre, iframe, th") or (part.tag in _TEXT_TAGS and not _is_small_print(part)):
            return False
    for part in framing:
        part.extract()
    return True


def _frames_the_start(part: Element, titled: bool) -> bool:
    weight = weigh(part)
    if weight.is_links:
        return True
    return weight.prose < _SHORT and (titled or part.tag not in _TEXT_TAGS) and not find(part, "pre, iframe")


def _frames_the_end(part: Element, core: Element) -> bool:
    if find(part, _BELONGS_TO_THE_TEXT):
        return False
    weight = weigh(part)
    if weight.is_links:
        # After a bare title, the links are what the page is for.
        return _is_pager(part) or _is_small_print(part) or text_length(core) > _SHORT // 2
    if weight.prose < 4 * _SHORT and _is_small_print(part):
        return True
    return weight.prose < _SHORT and part.tag not in _TEXT_TAGS and not find(part, f"{HEADINGS}, th, li")


def _is_sibling_section(part: Element, core: Element) -> bool:
    names = attribute(core, "class")
    alike = part.tag == core.tag and core.tag not in ("table", "tr") and attribute(part, "class") == names
    if not alike or find(part, HEADINGS) is None:
        return False
    return bool(names) or core.tag == "section" or not weigh(part).is_links


def _holds_the_heading(part: Element, core: Element, title: str) -> bool:
    heading = find(part, "h1") or find(part, HEADINGS)
    if heading is None or weigh(heading).is_links or not (heading.tag == "h1" or text_of(heading) in title):
        return False
    is_the_title = text_of(heading) == title and not weigh(part).is_links
    return is_the_title or part.tag in HEADING_TAGS or core.select_one("h1") is None


def trim_edges(node: Element, marked: bool) -> None:
    """Drops the rows of links and the small print that open and close the content."""
    parts = children(node)
    while len(parts) == 1 and parts[0].tag in _WRAPPERS - {"table"} and not own_text_length(node):
        node, parts = parts[0], children(parts[0])
    first = next((n for n, part in enumerate(parts[: 2 * _EDGE]) if find(part, HEADINGS)), 0)
    for part in parts[:first]:
        weight = weigh(part)
        named_by_a_link = marked and weight.links == 1 and weight.linked > 0
        if part.tag == "hr" or (weight.is_links and not named_by_a_link) or _is_pager(part):
            part.extract()
    trimmed = 0
    for part in reversed(parts[first + 1 :]):
        length = text_length(part)
        if part.tag in ("hr", "br") or (not length and not find(part, "img, iframe, video")):
            part.extract()
            continue
        if trimmed == _EDGE or length > 2 * _SHORT or find(part, "pre"):
            break
        if not (_is_pager(part) or WIDGET.match(text_of(part)) or (not marked and _is_small_print(part))):
            break
        part.extract()
        trimmed += 1


def _is_small_print(part: Element) -> bool:
    if find(part, HEADINGS):
        return False
    weight = weigh(part)
    row_of_links = weight.links > 2 and weight.is_links and part.text.count("|") >= weight.links - 1
    return row_of_links or part.tag == "address" or SMALL_PRINT.search(text_of(part)) is not None


def _is_pager(part: Element) -> bool:
    links = find_all(part, "a[href]")
    if not 0 < len(links) <= 8 or find(part, HEADINGS) or weigh(part).prose > 80:
        return False
    if find(part, "a[rel=next], a[rel=prev], a[accesskey]"):
        return True
    labels = [text_of(link) or " ".join(attribute(image, "alt") for image in link.select("img")) for link in links]
    return 2 * sum(bool(_STEP.match(text)) for text in labels) >= len(links) or bool(_STEP.match(text_of(part)))
