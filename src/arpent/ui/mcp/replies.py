"""Replies cut to fit a model's context. Each says where the next begins."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Annotated

from pydantic import Field

from arpent.core import limits
from arpent.core.errors import InputError
from arpent.core.paging import MAX_OFFSET
from arpent.tabular.export.json import to_json

Offset = Annotated[int, Field(ge=0, le=MAX_OFFSET, description="The `next_offset` of the previous reply.")]

SiteName = Annotated[str, Field(description="A domain, or any URL of the site.")]

ROWS = 100  # read for one reply, which holds as many as fit
_INNER_ITEMS = 10


def listing(items: Iterable[object], offset: int, total: int, **about: object) -> str:
    """Writes as many of `items`, which begin at `offset`, as fit in a reply."""
    kept = fitting(items, len(to_json(about)))
    end = offset + len(kept)
    return to_json({**about, "total": total, "next_offset": end if end < total else None, "items": kept})


def fitting(items: Iterable[object], taken: int = 0) -> list[object]:
    """Gives the first items that fit in a reply of which `taken` characters are used, and at least one."""
    kept: list[object] = []
    room = limits.REPLY_LENGTH - taken - 100
    for item in items:
        room -= len(to_json(item)) + 2
        if room < 0 and kept:
            break
        kept.append(item)
    return kept


def excerpt(text: str, offset: int) -> tuple[str, int | None]:
    """Cuts one reply's worth of text, at a paragraph or a line if it can, and gives the offset of the rest."""
    if offset > len(text):
        raise InputError(f"The page has only {len(text):,} characters, so the offset {offset:,} is past its end.")
    end = offset + limits.REPLY_LENGTH
    if end >= len(text):
        return text[offset:], None
    half = end - limits.REPLY_LENGTH // 2
    end = text.rfind("\n\n", half, end) + 1 or text.rfind("\n", half, end) + 1 or end
    return text[offset:end], end


def short(text: str | None) -> str | None:
    return text if text is None or len(text) <= limits.HEADING_LENGTH else f"{text[: limits.HEADING_LENGTH]}…"


def bounded(value: object) -> object:
    """Cuts the long texts and lists in a row, so that no single row fills a reply. A cut ends in an ellipsis."""
    if is_dataclass(value):
        return {each.name: bounded(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {name: bounded(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [*map(bounded, value[:_INNER_ITEMS]), *["…"] * (len(value) > _INNER_ITEMS)]
    if isinstance(value, str) and not value.startswith(("http://", "https://")):
        return short(value)
    return value
