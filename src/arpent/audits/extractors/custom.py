"""Runs a site's own extractors on a page. It must run in a parser process, which a runaway expression ends."""

import faulthandler
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from turbohtml import Element, Node, Text

from arpent.audits.extractors.extractor import FetchedPage
from arpent.audits.models.extraction import CustomExtractor, Extracted
from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.sites.facts import Facts

SECONDS = 2  # for the expressions on one page
MAX_VALUES = 1000  # of one extractor on one page
MAX_CHARACTERS = 50_000  # of those values together

_STANDARD_ERROR = 2
_KEY = "extracted"  # among a page's values
_ENDING = re.compile(r"::(?:text|attr\(\s*([^\s()]+)\s*\))\s*$")
_CODE = ("script", "style")
_APART = frozenset(
    (
        *("br", "p", "div", "li", "dt", "dd", "tr", "td", "th", "option", "h1", "h2", "h3", "h4", "h5", "h6", "pre"),
        *("section", "article", "header", "footer", "nav", "aside", "blockquote", "figcaption", "summary"),
    )
)


class Reading(NamedTuple):
    values: tuple[str, ...] = ()
    is_cut: bool = False
    fault: str = ""  # what is wrong with the expression, in its library's words


def run_extractors(response: Response, expressions: Sequence[str]) -> list[Reading]:
    page = FetchedPage(response)
    if not all(expression.startswith("regex:") for expression in expressions):
        _ = page.elements  # parsing is not on the expressions' time
    # Nothing else can stop a regular expression or an XPath once it runs, on every system.
    faulthandler.dump_traceback_later(SECONDS, exit=True, file=_STANDARD_ERROR)
    try:
        return [read_expression(page, expression) for expression in expressions]
    finally:
        faulthandler.cancel_dump_traceback_later()


def read_expression(page: FetchedPage, expression: str) -> Reading:
    values: list[str] = []
    room = MAX_CHARACTERS
    try:
        for value in map(one_line, _matches(page, *expression.split(":", 1))):
            if len(values) == MAX_VALUES or room <= 0:
                return Reading(tuple(values), is_cut=True)
            values.append(value[:room])
            room -= len(value)
    except (ValueError, TypeError, OverflowError, RecursionError, re.error) as error:
        return Reading(fault=one_line(str(error))[:200] or type(error).__name__)
    return Reading(tuple(values), is_cut=room < 0)


def with_extracted(page: Facts, extracted: Iterable[Extracted]) -> Facts:
    return page._replace(values={**page.values, _KEY: tuple(extracted)})


def rewrite_extracted(page: Facts, change: Callable[[str], str]) -> Facts:
    found = extracted_by(page.values).items()
    return with_extracted(page, ((*key, tuple(map(change, values))) for key, values in found)) if found else page


def extracted_by(values: Mapping[str, object]) -> dict[tuple[str, int], tuple[str, ...]]:
    """Gives what a page's `values` hold, by the name and version of each extractor that read it."""
    stored: Sequence[Extracted] = values.get(_KEY, ())  # type: ignore[assignment]
    return {(name, version): found for name, version, found in stored if found is not None}


def extracted_of(values: Mapping[str, object], extractors: Sequence[CustomExtractor]) -> dict[str, tuple[str, ...]]:
    """Gives the values of each of these extractors that has read the page."""
    found = extracted_by(values) if extractors else {}
    return {each.name: found[key] for each in extractors if (key := (each.name, each.version)) in found}


def _matches(page: FetchedPage, kind: str, text: str) -> Iterator[str]:
    if kind == "regex":
        for match in re.finditer(text, page.html):
            yield next((group for group in match.groups() if group is not None), match[0])
        return
    ending = _ENDING.search(text)
    selector, attribute = (text[: ending.start()], ending[1]) if ending else (text, None)
    found = page.elements.select(selector) if kind == "css" else page.elements.root.xpath(selector)
    if not isinstance(found, list):
        text = f"{found:.15g}" if isinstance(found, float) else str(found).lower() if isinstance(found, bool) else found
        yield from filter(None, [text])  # `string()` gives an empty text where nothing matches
        return
    for node in found:
        if not attribute:
            yield node if isinstance(node, str) else _text(node)
        elif isinstance(node, Element) and (value := node.attr(attribute.lower())) is not None:
            yield value


def _text(root: Node) -> str:
    """Gives what a reader sees of an element: its blocks apart, and none of the scripts in it."""
    if not isinstance(root, Element):
        return root.text
    parts: list[str] = []
    waiting: list[Node | str] = list(reversed(root.children))
    while waiting:
        node = waiting.pop()
        if isinstance(node, str | Text):
            parts.append(node if isinstance(node, str) else node.text)
        elif isinstance(node, Element) and node.tag not in _CODE:
            gap = [" "] * (node.tag in _APART)
            waiting += [*gap, *reversed(node.children), *gap]
    return "".join(parts)
