"""JSON, written a record at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass

_CONTROL = re.compile("[\x7f-\x9f\ud800-\udfff]")  # JSON escapes only those below the space


def to_json(record: object, indent: int | None = None) -> str:
    text = json.dumps(record, ensure_ascii=False, indent=indent, default=_fields)
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def json_list(records: Iterable[object]) -> Iterator[str]:
    """One record a line."""
    separator = "["
    for record in records:
        yield f"{separator}\n{to_json(record)}"
        separator = ","
    yield "[]\n" if separator == "[" else "\n]\n"


def _fields(record: object) -> dict[str, object]:
    if not is_dataclass(record):
        raise TypeError(f"{type(record).__name__} has no JSON form")
    return {field.name: getattr(record, field.name) for field in fields(record)}
