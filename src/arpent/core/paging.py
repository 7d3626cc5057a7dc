"""One stretch of a long list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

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
