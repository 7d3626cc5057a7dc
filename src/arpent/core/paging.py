"""A long list, and one stretch of it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Generic, TypeVar

from arpent.core.errors import check_between
from arpent.core.messages import Message

T = TypeVar("T")

MAX_LIMIT = 1000
MAX_OFFSET = 100_000_000
CHUNK = 2000  # rows that are read or written together


@dataclass(frozen=True, slots=True)
class Window:
    offset: int = 0
    limit: int = 50

    def __post_init__(self) -> None:
        check_between(Message("The limit"), self.limit, 1, MAX_LIMIT)
        check_between(Message("The offset"), self.offset, 0, MAX_OFFSET)

    @property
    def end(self) -> int:
        return self.offset + self.limit


@dataclass(frozen=True, slots=True)
class Paged(Generic[T]):
    items: list[T]
    total: int


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while chunk := list(islice(stream, size)):
        yield chunk


@dataclass(frozen=True, slots=True)
class Rows(Generic[T]):
    """What an action gives for a listing: its rows, and what it cannot know. Its texts are `Message`s."""

    read: Callable[[], Iterable[T]]  # streams every row, in the same order each time
    caveats: Sequence[str] = ()
    why_empty: str = ""  # shown if there is no row, in place of the listing's own sentence
    stretch: Callable[[Window], Paged[T]] | None = None  # where that is quicker than reading every row
    summary: Mapping[str, Any] = field(default_factory=dict)  # figures about all of the rows

    def page(self, window: Window) -> Paged[T]:
        if self.stretch:
            return self.stretch(window)
        items, total = [], 0
        for total, row in enumerate(self.read(), 1):
            if window.offset < total <= window.end:
                items.append(row)
        return Paged(items, total)
