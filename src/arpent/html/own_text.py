"""A page's own words, told from those of its menus."""

import re
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element
from turbohtml import Text as TextNode

from arpent.core.text import one_line
from arpent.html.elements import Elements, flattened_text
from arpent.html.page_text import HEADING_MARK

_SHORT = 400  # words; the most that ARPENT_WORDS_MIN can ask for
_MESSAGE = 120  # words; the most that a page is taken for a bare error message
_OPENING = 41  # words; enough to tell that the page holds more than one message
_GALLERY = 3  # images
_NOT_FOUND = re.compile("404|not found|introuvable|nicht gefunden|no encontrada", re.IGNORECASE)
_BOILERPLATE_TAGS = ("nav", "header", "footer", "aside")
_BOILERPLATE_NAME = re.compile(
    r"(?<!\S)(?:(?:site|main|top|page|nav)[-_]?)?(?:nav(?:bar|igation)?|menu|sidebar|header|footer)(?!\S)"
)
_MAY_BE_BOILERPLATE = "div:is({})".format(
    ", ".join(
        f"[{name}*={part} i]" for name in ("id", "class") for part in ("nav", "menu", "sidebar", "header", "footer")
    )
)
_FORMS_AND_MEDIA = ("form", "video", "audio", "iframe", "embed", "object", "canvas")
_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff"  # those written without spaces
_UNSPACED = re.compile(f"[{_SCRIPTS}]{{4}}")
_ADDED_SPACE = re.compile(f"(?<=[{_SCRIPTS}]) (?=[{_SCRIPTS}、。])")
_UNSPACED_WORD = re.compile(rf"[{_SCRIPTS}]{{1,2}}|[^\s{_SCRIPTS}]+")


class Text(NamedTuple):
    word_count: int = 0  # of the whole body
    h1: str = ""
    own: str = ""
    own_words: int | None = None  # None for a frameset
    opening: str = ""
    has_exhibit: bool = False
    laid_out: str = ""  # the own text, with a blank line between its blocks and a mark on each heading


def read_text(elements: Elements, title: str) -> Text:
    """Reads a page's heading and own text. It takes the tree apart, so it comes last."""
    body = elements.body
    if body is None:
        return Text()
    headings = sorted(elements.named("h1"), key=lambda heading: not heading.text.strip())  # a menu's may be empty
    main = _main(elements, headings)
    surroundings = [] if main else _surroundings(elements, headings)
    exhibits, images = elements.all_named(_FORMS_AND_MEDIA), elements.named("img")
    levels = [(node, level) for level in range(1, 7) for node in elements.named(f"h{level}")]
    elements.keep_text_only()
    texts = (one_line(heading.to_text()) or one_line(flattened_text(heading)) for heading in headings)
    h1 = next(filter(None, texts), "")
    around = sum(map(_cut_out, surroundings))
    root = main or body
    for heading, level in levels:
        if heading.text.strip():
            heading.insert(0, TextNode(HEADING_MARK * level))
    laid_out = root.to_text()
    own = _words(laid_out)
    own_words = _count(own)
    word_count = own_words + around
    has_exhibit = own_words <= _SHORT and (_count_within(exhibits, root) > 0 or _count_within(images, root) >= _GALLERY)
    if main:
        main.clear()
        word_count += _count(_line(body))
    if own_words < _SHORT and not own.isascii() and _UNSPACED.search(own):
        own = " ".join(_UNSPACED_WORD.findall(own))
        own_words = _count(own)
    if own_words > _SHORT:
        return Text(word_count, h1, own, own_words, laid_out=laid_out)
    kept = _MESSAGE + 1 if _NOT_FOUND.search(f"{title} {h1}") else _OPENING * (own_words <= _MESSAGE)
    opening = " ".join(own.split(" ", kept)[:kept])
    if own_words <= _MESSAGE and not opening.isascii():
        opening = _ADDED_SPACE.sub("", opening)
    return Text(word_count, h1, own, own_words, opening, has_exhibit, laid_out)


def _line(node: Element) -> str:
    return _words(node.to_text())


def _words(laid_out: str) -> str:
    """Gives the words with one space between each. `to_text` leaves so little else that they seldom need splitting."""
    text = " ".join(filter(None, laid_out.replace(HEADING_MARK, "").split("\n"))).replace("\xa0", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.strip() if text.isprintable() else " ".join(text.split())


def _count(line: str) -> int:
    return line.count(" ") + 1 if line else 0


def _main(elements: Elements, headings: list[Element]) -> Element | None:
    """Finds the main landmark. One that leaves out every H1 is not trusted to hold the content."""
    mains = elements.named("main")
    main = mains[0] if len(mains) == 1 else next(iter(elements.select('div[role="main"]')), None)
    return main if main and (not headings or _count_within(headings, main)) else None


def _surroundings(elements: Elements, headings: list[Element]) -> list[Element]:
    """Finds the outermost menus, headers, footers and sidebars."""
    found = set(elements.all_named(_BOILERPLATE_TAGS))
    for node in elements.select(_MAY_BE_BOILERPLATE):
        if _has_boilerplate_name(node.attr("id")) or _has_boilerplate_name(node.attr("class")):
            found.add(node)
    if headings:
        found.difference_update((headings[0], *headings[0].ancestors))
    return [node for node in found if found.isdisjoint(node.ancestors)]


def _cut_out(node: Element) -> int:
    """Empties the element, and gives its number of words."""
    words = _count(_line(node))
    node.clear()
    return words


@lru_cache(maxsize=1024)
def _has_boilerplate_name(names: str | None) -> bool:
    return names is not None and _BOILERPLATE_NAME.search(names.lower()) is not None


def _count_within(nodes: list[Element], root: Element) -> int:
    return sum(root in node.ancestors for node in nodes[:50])
