"""schema.org's types, properties and enumerations, and what a page's items say that is not among them."""

import json
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path

from arpent.audits.structured_data.items import Graph, Item
from arpent.core.messages import Message
from arpent.core.text import one_line

Fault = tuple[str, str]  # the type or the property at fault, and a sentence about it

_QUOTED = 60  # characters of a page's own words


@cache
def _terms(kind: str) -> dict[str, list[str]]:
    """Gives the `types` with their parents, or the `properties` or the `members` with the types that have them."""
    terms = json.loads(Path(__file__).with_name("schema_org.json").read_text("utf-8"))[kind]
    return {name: related.split() for name, related in terms.items()}


@lru_cache(maxsize=2048)
def _lineage(type: str) -> frozenset[str]:
    return frozenset({type}).union(*map(_lineage, _terms("types").get(type, ())))


def kinds_of(item: Item) -> frozenset[str]:
    """Gives its types, with all those that they come from."""
    return frozenset().union(*map(_lineage, item.types))


def is_member(name: str, enumeration: str) -> bool:
    return enumeration in _terms("members").get(name, ())


def quoted(text: str) -> str:
    return one_line(text[:_QUOTED])


def unknown_terms(graph: Graph) -> Iterator[Fault]:
    if graph.lacks_context:
        yield "@context", Message("JSON-LD without @context")
    if any("data-vocabulary.org" in name for name in graph.other_types):
        yield "data-vocabulary.org", Message("data-vocabulary.org, which Google no longer reads")
    for item in graph.items:
        for name in item.types:
            if name not in _terms("types") and name not in _terms("members"):
                yield _unknown(quoted(name), "types")
        for name in map(_plain, item.properties):
            if name not in _terms("properties"):
                yield _unknown(quoted(name), "properties")


def misplaced_properties(graph: Graph) -> Iterator[Fault]:
    for item in graph.items:
        kinds = kinds_of(item)
        is_known = item.types and not item.has_other_types and all(name in _terms("types") for name in item.types)
        if not is_known or "Role" in kinds:  # a role repeats whichever property leads to it
            continue
        for name in item.properties:
            if (owners := _terms("properties").get(name)) and kinds.isdisjoint(owners):
                yield f"{item.types[0]}.{name}", Message("{name} on {type}", name=name, type=item.types[0])


def _plain(name: str) -> str:
    """Takes off the ending with which an action describes its input or its output."""
    return name.removesuffix("-input").removesuffix("-output")


@lru_cache(maxsize=256)
def _unknown(name: str, kind: str) -> Fault:
    known = {each.lower(): each for each in _terms(kind)}
    for close in get_close_matches(name.lower(), known, n=1, cutoff=0.8):
        return name, Message("{name} (perhaps {other})", name=name, other=known[close])
    return name, name
