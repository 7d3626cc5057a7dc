"""Sentences for people, kept as an id and its values until a front end puts them in its reader's language."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any, Self

_STORED = "\x1f"  # opens a stored message, and is taken off any other text


class Message(str):
    """A sentence to translate: `Message("{url} asks for a login.", url=url)`.

    Its id is its English wording, and must be a literal, so that a test can look for its French. A value is a text,
    a number or another message. An integer is written with separators, so give a status or a port as a text.

    As a `str` it is the English sentence as a terminal shows it, which is also what JSON and the Python API give.
    Slicing or concatenating it gives plain text, which nothing translates: use `joined`, `sentences` and `rewrite`.
    """

    id: str
    values: Mapping[str, Any]

    def __new__(cls, id: str, /, **values: Any) -> Self:
        message = super().__new__(cls, cls._in_english(id, values))
        message.id, message.values = id, values
        return message

    @staticmethod
    def _in_english(id: str, values: Mapping[str, Any]) -> str:
        if not values:
            return id  # it may quote braces
        return id.format_map({name: f"{value:,}" if type(value) is int else value for name, value in values.items()})

    @cached_property
    def stored(self) -> str:
        return _STORED + _encode(_packed(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (type(self), self.id, self.values)


class Plural(Message):
    """A message whose id holds its singular and its plural: `Plural("{count} page|{count} pages", count=3)`."""

    @staticmethod
    def _in_english(id: str, values: Mapping[str, Any]) -> str:
        return Message._in_english(id.split("|")[values["count"] != 1], values)


class Label(Message):
    """A fixed text that is not a literal where it is used, such as a rule's summary. Its own test finds its French."""


class CommandHint(Message):
    """Advice that names a command, which only a terminal shows."""


class Flag(Message):
    """An option, by the name of its field: `Flag("max_pages")`. Each front end gives it its own name."""

    @staticmethod
    def _in_english(id: str, values: Mapping[str, Any]) -> str:
        return f"--{id.replace('_', '-')}"


class Joined(Message):
    """Texts and messages in a row. Its id is the separator."""

    @staticmethod
    def _in_english(id: str, values: Mapping[str, Any]) -> str:
        return id.join(values["parts"])


_KINDS = {kind.__name__[0]: kind for kind in (Message, Plural, Label, CommandHint, Flag, Joined)}
_PLACEHOLDER = re.compile(r"{(\w+)[^{}]*}")
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def joined(parts: Iterable[str], separator: str = ", ") -> str:
    """Joins the parts that are not empty, and keeps each translatable."""
    given = [part for part in parts if part]
    if len(given) > 1 and any(isinstance(part, Message) for part in given):
        return Joined(separator, parts=given)
    return given[0] if len(given) == 1 else separator.join(given)


def sentences(*parts: str) -> str:
    return joined(parts, " ")


def both(first: str, second: str) -> str:
    """Joins two clauses with "and". Either may be empty."""
    return Message("{first}, and {second}", first=first, second=second) if first and second else first or second


def rewrite(text: str, change: Callable[[str], str]) -> str:
    """Applies `change` to a plain text, or to each text among a message's values."""

    def rewritten(value: Any) -> Any:
        if isinstance(value, list):
            return [rewritten(part) for part in value]
        return rewrite(value, change) if isinstance(value, str) else value

    if isinstance(text, Message):
        return type(text)(text.id, **{name: rewritten(value) for name, value in text.values.items()})
    return change(text)


def to_stored(value: Any) -> Any:
    """Turns each message in a text, a list or a mapping into a plain text from which `from_stored` rebuilds it."""
    if isinstance(value, Message):
        return value.stored
    if isinstance(value, Mapping):
        return {name: to_stored(each) for name, each in value.items()}
    if isinstance(value, str):
        return value.lstrip(_STORED) if value.startswith(_STORED) else value
    return [to_stored(each) for each in value] if isinstance(value, list | tuple) else value


def from_stored(value: Any) -> Any:
    """Rebuilds the messages in a stored value. A sentence that was stored as plain English stays so."""
    if isinstance(value, str):
        return _read(value) if value.startswith(_STORED) else value
    if isinstance(value, dict):
        return {name: from_stored(each) for name, each in value.items()}
    return [from_stored(each) for each in value] if isinstance(value, list) else value


def _packed(value: Any) -> Any:
    """Gives a message as a list: its kind's initial and its id, then its values in the order of their placeholders."""
    if not isinstance(value, Message):
        return value
    head, given = type(value).__name__[0] + value.id, value.values
    parts = given["parts"] if isinstance(value, Joined) else map(given.__getitem__, _names(head) if given else ())
    return [head, *map(_packed, parts)]


def _unpacked(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    head, *parts = map(_unpacked, value)
    values = {"parts": parts} if head[0] == "J" else dict(zip(_names(head), parts, strict=False))
    return _KINDS[head[0]](head[1:], **values)


@lru_cache(maxsize=1024)
def _read(stored: str) -> Any:
    """Many pages have the same evidence."""
    return _unpacked(json.loads(stored[1:]))


@lru_cache(maxsize=1024)
def _names(head: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_PLACEHOLDER.findall(head) + ["count"] * (head[0] == "P")))


def _rebuilt(kind: type[Message], id: str, values: Mapping[str, Any]) -> Message:
    return kind(id, **values)
