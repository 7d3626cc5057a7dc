"""Schemas as nested lists, and examples as code, within a budget: a few references can stand for billions of fields."""

import json
from collections import deque
from collections.abc import Sized
from dataclasses import dataclass, field
from itertools import islice

from arpent.harvests.convert.openapi.source import Fields, as_text, name_of, resolve
from arpent.harvests.convert.syntax import code_span, escaped, fenced
from arpent.harvests.platforms.values import dict_in, dig, list_in

_FIELDS_PER_SCHEMA = 400
_DEPTH = 8
_EXAMPLE_VALUES = 5000
_EXAMPLE_DEPTH = 30
_PARTS = 100
_CHOICES = 300
_CONSTRAINTS = (
    *("default", "const", "example", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "minItems", "maxItems"),
)
_FLAGS = {"deprecated": "deprecated", "nullable": "nullable", "readOnly": "read-only", "writeOnly": "write-only"}
_LEFT_OUT = "…"


class SizeBudget:
    """Characters that may still be written. Each step of work costs some, so that empty steps end too."""

    def __init__(self, characters: int) -> None:
        self.left = characters

    def spend(self, amount: Sized = "") -> bool:
        self.left -= len(amount) + 10
        return self.left > 0


@dataclass(slots=True)
class _Entry:
    text: str
    below: list["_Entry"] = field(default_factory=list)


class Schemas:
    def __init__(self, root: Fields, budget: SizeBudget) -> None:
        self._root = root
        self._budget = budget

    def outline(self, schema: object) -> str:
        """Lists a schema's fields breadth first, so the outer ones get the budget. A named schema is spelt out once."""
        top = _Entry(". ".join(filter(None, (self.type_of(schema), self.notes(schema)))))
        waiting = deque([(top, schema, 0)])
        shown: set[int] = set()
        count = 0
        while waiting:
            entry, value, depth = waiting.popleft()
            inner, identity = self._innermost(value)
            members = self._members(inner)
            if members and (identity in shown or depth >= _DEPTH or (depth and count > _FIELDS_PER_SCHEMA)):
                entry.text += " (fields shown elsewhere on this page)" if identity in shown else " (fields left out)"
                continue
            shown.add(identity)
            for label, member, required in members:
                kind = ", ".join(filter(None, (self.type_of(member), "required" * required)))
                notes = self.notes(member)
                text = label + (f" ({kind})" if kind else "") + (f": {notes}" if notes else "")
                if not self._budget.spend(text):
                    entry.below.append(_Entry(_LEFT_OUT))
                    break
                entry.below.append(_Entry(text))
                waiting.append((entry.below[-1], member, depth + 1))
                count += 1
        return "\n\n".join(filter(None, (top.text and f"Type: {top.text}", "\n".join(_lines(top.below, "")))))

    def type_of(self, value: object, depth: int = 0) -> str:
        schema = self._merged(value)
        declared = schema.get("type")
        kind = " or ".join(map(as_text, list_in(declared)[:10])) or as_text(declared)
        if "items" in schema and depth < _DEPTH:
            return f"array of {self.type_of(schema['items'], depth + 1) or 'any'}"
        kind = kind or ("object" if "properties" in schema else "")
        name = name_of(value) or next(filter(None, map(name_of, list_in(value, "allOf")[:1])), "")
        return escaped(" ".join(filter(None, (name, kind, as_text(schema.get("format"))))))

    def notes(self, value: object) -> str:
        schema = self._merged(value)
        notes = [as_text(schema.get("description"))]
        if choices := list_in(schema, "enum") or list_in(self._merged(schema.get("items")).get("enum")):
            listed = [self._literal(choice) for choice in choices[:_CHOICES]] + [_LEFT_OUT] * (len(choices) > _CHOICES)
            notes.append(f"One of: {', '.join(listed)}.")
        notes += [
            f"{name[0].upper()}{name[1:]}: {self._literal(schema[name])}." for name in _CONSTRAINTS if name in schema
        ]
        notes += [f"{flag.capitalize()}." for name, flag in _FLAGS.items() if schema.get(name) is True]
        return ("\n\n" if "\n" in notes[0] else ". " if notes[0][-1:].isalnum() else " ").join(
            filter(None, (notes[0], " ".join(notes[1:])))
        )

    def example(self, value: object, media_type: str) -> str:
        language = next((name for name in ("json", "xml", "yaml") if name in media_type), "")
        if isinstance(value, str):
            return fenced(value.strip("\n"), language)
        return fenced(json.dumps(self._bounded(value), indent=2, ensure_ascii=False), "json")

    def _literal(self, value: object) -> str:
        text = (
            value if isinstance(value, str) and value.strip() else json.dumps(self._bounded(value), ensure_ascii=False)
        )
        return code_span(" ".join(text[:1000].splitlines()))

    def _bounded(self, whole: object) -> object:
        left = _EXAMPLE_VALUES

        def copy(value: object, depth: int) -> object:
            nonlocal left
            left -= 1
            if left < 0 or depth > _EXAMPLE_DEPTH or not self._budget.spend(value if isinstance(value, str) else ""):
                left = 0
                return _LEFT_OUT
            if isinstance(value, dict):
                return {key: copy(value[key], depth + 1) for key in value if left > 0 and self._budget.spend(key)}
            return (
                [copy(item, depth + 1) for item in value[:_EXAMPLE_VALUES] if left > 0]
                if isinstance(value, list)
                else value
            )

        return copy(whole, 0)

    def _merged(self, value: object) -> Fields:
        """Gives the schema with its `allOf` parts folded in."""
        schema = resolve(self._root, value)
        if "allOf" not in schema:
            return schema
        merged: Fields = {}
        properties: Fields = {}
        required: list[object] = []
        todo = [schema]
        seen: set[int] = set()
        while todo and len(seen) < _PARTS and self._budget.spend():
            part = todo.pop()
            if id(part) not in seen:
                seen.add(id(part))
                self._budget.spend(dict_in(part, "properties"))
                merged = part | merged
                properties |= {
                    key: member for key, member in dict_in(part, "properties").items() if key not in properties
                }
                required += list_in(part, "required")
                todo += [resolve(self._root, inner) for inner in reversed(list_in(part, "allOf")[:_PARTS])]
        return merged | ({"properties": properties, "required": required} if properties else {})

    def _innermost(self, value: object) -> tuple[Fields, int]:
        """Gives what nested arrays hold, with a number that is the same each time that schema is met."""
        for _ in range(_DEPTH):
            schema = self._merged(value)
            if "items" not in schema:
                break
            value = schema["items"]
        reference = as_text(dig(value, "$ref"))
        return schema, hash(reference) if reference else id(value)

    def _members(self, schema: Fields) -> list[tuple[str, object, bool]]:
        if not self._budget.spend():
            return []
        properties = islice(dict_in(schema, "properties").items(), self._budget.left // 10 + 1)
        required = set(map(as_text, list_in(schema, "required")))
        members = [(code_span(name), member, name in required) for name, member in properties]
        if dict_in(schema, "additionalProperties"):
            members.append(("Any other key", schema["additionalProperties"], False))
        for key, label in (("oneOf", "One of"), ("anyOf", "Any of"), ("prefixItems", "Item")):
            members += [(label, choice, False) for choice in list_in(schema, key)[:_CHOICES]]
        return members


def _lines(entries: list[_Entry], indent: str) -> list[str]:
    lines = []
    for entry in entries:
        first, *rest = entry.text.split("\n")
        lines += [f"{indent}- {first}", *(f"{indent}  {line}" if line else "" for line in rest)]
        lines += _lines(entry.below, indent + "  ")
    return lines
