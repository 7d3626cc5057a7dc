"""The items that a page describes in JSON-LD, Microdata or RDFa, in one form whatever their syntax.

Only the terms of schema.org are kept. Items that share an identifier are one item, so a reference leads to it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urljoin

from turbohtml import MicrodataItem, RdfaItem

MOST_ITEMS = 5000  # of one page
_TERM = re.compile(r"(?:https?://(?:www\.|pending\.)?schema\.org/|schema:)(.+?)/?", re.IGNORECASE)
_CONTEXT = re.compile(r"(?:https?:)?(?://)?(?:www\.)?schema\.org(?:/|/docs/jsonldcontext\.json(?:ld)?)?", re.IGNORECASE)
_ALIASES = {"type": "@type", "id": "@id"}  # schema.org's context defines them


class TooManyItems(Exception):
    pass


@dataclass(eq=False, slots=True)
class Item:
    types: list[str] = field(default_factory=list)
    properties: dict[str, list["str | Item"]] = field(default_factory=dict)
    id: str = ""
    is_top_level: bool = False
    has_other_types: bool = False  # from another vocabulary

    def texts(self, name: str) -> list[str]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, str)]

    def items(self, name: str) -> list["Item"]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, Item)]

    def has(self, name: str) -> bool:
        """Tells whether the property has a value that is not blank."""
        values = self.properties.get(name, ())
        return any(value.id or value.properties if isinstance(value, Item) else value for value in values)


class _Context(NamedTuple):
    """What a JSON-LD `@context` says of the terms under it."""

    is_given: bool = False
    is_schema_org: bool = False  # for a term that it does not define
    terms: Mapping[str, str] = {}

    def within(self, given: Any) -> "_Context":
        is_schema_org, terms, has_unknown = self.is_schema_org, dict(self.terms), False
        for part in _each(given):
            if isinstance(part, str):
                is_schema_org = bool(_CONTEXT.fullmatch(part.strip()))
                has_unknown |= not is_schema_org  # it may define any term, and is not fetched
            elif isinstance(part, dict):
                terms |= {name: str(to.get("@id") if isinstance(to, dict) else to) for name, to in part.items()}
                if "@vocab" in part:
                    is_schema_org = bool(_CONTEXT.fullmatch(terms["@vocab"]))
        return _Context(True, is_schema_org and not has_unknown, terms)

    def term(self, name: str) -> str | None:
        prefix, colon, rest = (name := self.terms.get(name, name)).partition(":")
        if not colon:
            return name if self.is_schema_org and not name.startswith("@") else None
        return schema_term(self.terms[prefix] + rest if prefix in self.terms else name)


def schema_term(address: str) -> str | None:
    """Gives `Product` for `https://schema.org/Product`, and None for a term of another vocabulary."""
    found = _TERM.fullmatch(address.strip())
    return found[1] if found else None


class Graph:
    """Collects a page's items. Adding raises TooManyItems or RecursionError when there is too much to check."""

    def __init__(self, base: str) -> None:
        self.items: list[Item] = []
        self.other_types: set[str] = set()
        self.lacks_context = False  # a block of JSON-LD names a type, and no vocabulary
        self._base = base
        self._by_id: dict[str, Item] = {}

    def add_json_ld(self, block: Any) -> None:
        for value in self._values(block, _Context()):
            if isinstance(value, Item):
                value.is_top_level = True

    def add_marked_up(self, items: Iterable[MicrodataItem | RdfaItem]) -> None:
        for each in items:
            self._marked_up(each, is_schema_org=False).is_top_level = True

    def _values(self, given: Any, context: _Context) -> Iterator[str | Item]:
        for value in _each(given):
            if isinstance(value, list):
                yield from self._values(value, context)
            elif not isinstance(value, dict):
                yield str(value).strip()
            else:
                own = context.within(value["@context"]) if "@context" in value else context
                for wrapper in ("@graph", "@list", "@set", "@value"):
                    if wrapper in value:
                        yield from self._values(value[wrapper], own)
                if value.keys().isdisjoint(("@list", "@set", "@value")):
                    yield self._node({_ALIASES.get(name) or name: each for name, each in value.items()}, own)

    def _node(self, node: dict[str, Any], context: _Context) -> Item:
        item = self._item(node.get("@id"))
        for name in map(str, _each(node.get("@type"))):
            self._add_type(item, name, context.term(name.strip()))
            self.lacks_context |= "@context" not in node and not context.is_given and ":" not in name
        for name, given in node.items():
            if term := context.term(name):
                item.properties.setdefault(term, []).extend(self._values(given, context))
        if isinstance(reverse := node.get("@reverse"), dict):
            for name, given in reverse.items():
                for other in self._values(given, context):
                    if isinstance(other, Item) and (term := context.term(name)):
                        other.properties.setdefault(term, []).append(item)
        return item

    def _marked_up(self, given: MicrodataItem | RdfaItem, *, is_schema_org: bool) -> Item:
        if isinstance(given, MicrodataItem):
            item, types = self._item(given.id), (given.type or "").split()
        else:
            item, types = self._item(given.resource), given.type
        for name in types:
            self._add_type(item, name, schema_term(name))
        is_schema_org = bool(item.types) if types else is_schema_org
        is_microdata = isinstance(given, MicrodataItem)
        for name, values in given.properties.items():
            read = [
                each.strip() if isinstance(each, str) else self._marked_up(each, is_schema_org=is_schema_org)
                for each in values
            ]
            if term := schema_term(name) if ":" in name else is_schema_org and is_microdata and name:
                item.properties.setdefault(term, []).extend(read)
        return item

    def _add_type(self, item: Item, written: str, term: str | None) -> None:
        if term is None:
            item.has_other_types = True
            self.other_types.add(written)
        elif term and term not in item.types:
            item.types.append(term)

    def _item(self, id: object) -> Item:
        key = self._key(id) if isinstance(id, str) and id else ""
        if key in self._by_id:
            return self._by_id[key]
        if len(self.items) == MOST_ITEMS:
            raise TooManyItems
        self.items.append(item := Item(id=key))
        if key:
            self._by_id[key] = item
        return item

    def _key(self, id: str) -> str:
        try:
            return id if id.startswith(("https://", "http://")) else urljoin(self._base, id)
        except ValueError:
            return id


def _each(value: Any) -> list[Any]:
    return [each for each in (value if isinstance(value, list) else [value]) if each is not None]
