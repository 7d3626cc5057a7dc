"""Where a run keeps what it knows of each address. This one is in memory; `db.spill_store` overflows to disk."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, MutableMapping
from operator import itemgetter
from typing import Any, Protocol, TypeVar

K = TypeVar("K", int, str)
T = TypeVar("T")


class Keys(Collection[K], Protocol[K]):
    """The part of `set` that is used."""

    def add(self, key: K, /) -> None: ...
    def update(self, keys: Iterable[K], /) -> None: ...
    def difference_update(self, keys: Iterable[K], /) -> None: ...
    def isdisjoint(self, keys: Iterable[K], /) -> bool: ...
    def issuperset(self, keys: Iterable[K], /) -> bool: ...


class Queue(Collection[T], Protocol[T]):
    """The part of `deque` that is used."""

    def append(self, item: T, /) -> None: ...
    def extend(self, items: Iterable[T], /) -> None: ...
    def popleft(self) -> T: ...


class SpillStore:
    """Makes a run's collections. A value that is read back may be a copy, so store it again after changing it."""

    def keys(self, keys: Iterable[K] = ()) -> Keys[K]:
        return set(keys)

    def mapping(self) -> MutableMapping[Any, Any]:
        """Makes a mapping in the order of insertion. Its keys are integers or strings."""
        return {}

    def queue(self, items: Iterable[T] = ()) -> Queue[T]:
        return deque(items)

    def in_order(self, pairs: Iterable[tuple[str, T]]) -> Iterator[tuple[str, T]]:
        """Sorts pairs by their first items, and as they came where those are equal."""
        return iter(sorted(pairs, key=itemgetter(0)))


IN_MEMORY = SpillStore()


def count_shared(one: Keys[K], other: Keys[K]) -> int:
    fewer, more = sorted((one, other), key=len)
    return sum(key in more for key in fewer)
