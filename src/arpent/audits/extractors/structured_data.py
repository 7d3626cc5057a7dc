"""A page's structured data: its types, and its faults."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, cast

from turbohtml import Document, Element

from arpent.audits.extractors.extractor import FetchedPage, extractor
from arpent.audits.structured_data import rich_results, vocabulary
from arpent.audits.structured_data.items import Graph, TooManyItems
from arpent.audits.structured_data.vocabulary import Fault, quoted
from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.text import one_line
from arpent.html.elements import Elements, attribute, find

_WRAPPING = re.compile(r"\A(?:/\*|//)?\s*(?:<!\[CDATA\[|<!--)(?:\s*\*/)?")
_UNWRAPPING = re.compile(r"(?:/\*|//)? ?(?:\]\]>|-->) ?(?:\*/)?\Z")
_SCOPE = "[itemscope], [typeof]"
_WITH_CONTENT = "[itemprop][content]:not(meta, [itemscope])"
_WITH_REL = '[typeof] [rel]:not([property]):is([rel*=":"], :not(a, link, area))'
_MOST_TYPES = 100


@extractor(Message("Fault in JSON-LD"), usual="")
def json_ld_fault(page: FetchedPage) -> str:
    return page.once(_json_ld)[1]


@extractor(Message("Types of structured data"), usual=())
def schema_types(page: FetchedPage) -> tuple[str, ...]:
    graph = page.once(_graph)[0]
    return tuple(sorted({quoted(name) for item in graph.items for name in item.types})[:_MOST_TYPES]) if graph else ()


@extractor(None, usual=())
def schema_unknown(page: FetchedPage) -> tuple[Fault, ...]:
    return _faults(page, vocabulary.unknown_terms)


@extractor(None, usual=())
def schema_misplaced(page: FetchedPage) -> tuple[Fault, ...]:
    return _faults(page, vocabulary.misplaced_properties)


@extractor(None, usual=())
def schema_unreadable(page: FetchedPage) -> tuple[Fault, ...]:
    return _faults(page, rich_results.unreadable_values)


@extractor(None, usual=())
def schema_missing(page: FetchedPage) -> tuple[Fault, ...]:
    """Says nothing of data that was read in part, since the rest may hold what seems missing."""
    return _faults(page, rich_results.missing_properties) if page.once(_graph)[1] else ()


@extractor(None, usual="")
def prices_end(page: FetchedPage) -> str:
    graph, is_whole = page.once(_graph)
    return rich_results.last_day_of_prices(graph) if graph and is_whole else ""


def _faults(page: FetchedPage, check: Callable[[Graph], Iterable[Fault]]) -> tuple[Fault, ...]:
    graph = page.once(_graph)[0]
    faults: dict[str, str] = {}
    for name, sentence in check(graph) if graph else ():
        faults.setdefault(name, sentence)
        if len(faults) == limits.FAULTS:
            break
    return tuple(faults.items())


def _graph(page: FetchedPage) -> tuple[Graph | None, bool]:
    """Gives the page's items, if it has any, and whether those are all of them."""
    blocks = page.once(_json_ld)[0]
    is_marked_up = find(page.elements.root, _SCOPE) is not None
    if not (blocks or is_marked_up):
        return None, True
    graph = Graph(page.base)
    try:
        for block in blocks:
            graph.add_json_ld(block)
        if is_marked_up:
            document = _as_google_reads(page)
            graph.add_marked_up([*document.microdata(), *document.rdfa()])
    except (RecursionError, TooManyItems):
        return graph, False
    return graph, not page.response.cut


def _as_google_reads(page: FetchedPage) -> Document:
    """Respells, in a copy, two forms that Google reads and the parser does not: Microdata's `content` on an element
    other than <meta>, and RDFa's `rel` in place of `property`."""
    elements = Elements(page.html) if page.elements.select(f"{_WITH_CONTENT}, {_WITH_REL}") else page.elements
    for node in elements.select(_WITH_CONTENT):
        node.insert_before(Element("meta", {name: attribute(node, name) for name in ("itemprop", "content")}))
        del node.attrs["itemprop"]
    for node in elements.select(_WITH_REL):
        is_its_own_value = node.matches("[typeof], [resource], [href]")
        for value in [node] if is_its_own_value else node.select(":scope > [typeof]:not([property])"):
            value.attrs["property"] = attribute(node, "rel")
    return cast(Document, elements.root.parent)


def _json_ld(page: FetchedPage) -> tuple[list[Any], str]:
    """Gives the blocks that parse, and what is wrong with the first that does not."""
    blocks, fault = [], ""
    for number, node in enumerate(page.elements.select('script[type*="ld+json" i]'), 1):
        text = node.text.strip().removeprefix("\ufeff")
        if not text.startswith(("{", "[")):
            text = _UNWRAPPING.sub("", _WRAPPING.sub("", text)).strip()
        try:
            blocks.append(json.loads(text or "{}", strict=False, parse_int=str))
        except json.JSONDecodeError as error:
            fault = fault or Message(
                "Block {block}, line {line}: {reason}, near {quote}",
                block=number,
                line=str(error.lineno),
                reason=error.msg.removesuffix(" at"),
                quote=one_line(text[max(0, error.pos - 30) : error.pos + 30]),
            )
        except RecursionError:
            continue  # too deep for us to tell
    return blocks, fault
