"""One stretch of a long list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

from arpent.core.errors import InputError

T = TypeVar("T")

MAX_LIMIT = 1000
MAX_OFFSET = 100_000_000


@dataclass(frozen=True, slots=True)
class Window:
    offset: int = 0
    limit: int = 50

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_LIMIT:
            raise InputError(f"The limit must be between 1 and {MAX_LIMIT:,}.")
        if not 0 <= self.offset <= MAX_OFFSET:
            raise InputError(f"The offset must be between 0 and {MAX_OFFSET:,}.")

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


CHUNK = 2000
