"""Sets, mappings and queues that overflow to a temporary file, so that memory stays flat."""

import pickle
import sqlite3
import threading
from collections import deque
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from itertools import chain, count, islice
from typing import Any, Generic, Self

from arpent.core.errors import StorageError
from arpent.core.messages import Message, sentences
from arpent.core.paging import chunks
from arpent.core.spill_store import K, Keys, Queue, SpillStore, T

# What one collection keeps in memory. A value is pickled at once, to know its size: it may be a page's whole text.
_HELD = 1000
_HELD_BYTES = 500_000


class DiskSpillStore(SpillStore):
    """Overflows to a nameless file, which a killed process cannot leave. A collection is for one thread at a time."""

    def __init__(self) -> None:
        self._numbers, self._lock = count(), threading.Lock()
        self._fault = ""
        # SQLite makes the file only when its cache of 2 MB overflows.
        self._connection = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._connection.executescript("PRAGMA journal_mode = OFF; BEGIN")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._connection.close()

    def keys(self, keys: Iterable[K] = ()) -> Keys[K]:
        return _Keys(self, keys)

    def mapping(self) -> MutableMapping[Any, Any]:
        return _Mapping(self)

    def queue(self, items: Iterable[T] = ()) -> Queue[T]:
        return _Queue(self, items)

    def in_order(self, pairs: Iterable[tuple[str, T]]) -> Iterator[tuple[str, T]]:
        rest = iter(pairs)
        if len(first := list(islice(rest, _HELD))) < _HELD:
            yield from super().in_order(first)
            return
        table = self.new_table("key, rank, value, PRIMARY KEY (key, rank)")
        for chunk in chunks(enumerate(chain(first, rest)), _HELD):
            rows = [(_stored(pair[0]), rank, pickle.dumps(pair)) for rank, pair in chunk]
            self.write(f"INSERT INTO {table} VALUES (?, ?, ?)", rows)
        query = f"SELECT key, rank, value FROM {table} WHERE (key, rank) > (?, ?) ORDER BY key, rank LIMIT {_HELD}"
        after: Sequence[object] = b"", -1
        while rows := self.read(query, *after):
            yield from (pickle.loads(value) for _, _, value in rows)
            after = rows[-1][:2]

    def new_table(self, columns: str) -> str:
        table = f"t{next(self._numbers)}"
        self.read(f"CREATE TABLE {table} ({columns})")
        return table

    def read(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None

    def write(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        try:
            with self._lock:
                self._connection.executemany(statement, rows)
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None

    def _explained(self, error: sqlite3.DatabaseError) -> StorageError:
        self._fault = self._fault or str(error)  # with no journal, the later ones only say that the file is damaged
        fault = Message("A temporary file cannot be written: {cause}.", cause=self._fault)
        return StorageError(sentences(fault, Message("Free some space, or name another folder in TMPDIR.")))


class _Mapping(MutableMapping[Any, Any]):
    def __init__(self, spill: DiskSpillStore) -> None:
        self._spill = spill
        self._newest: dict[Any, bytes] = {}  # not yet in the table, which may have older values of the same keys
        self._table, self._rows, self._bytes = "", 0, 0

    def __len__(self) -> int:
        if not self._table:
            return len(self._newest)
        self._write_newest()
        return self._rows

    def __contains__(self, key: Any) -> bool:
        return key in self._newest or bool(self._table and self._find(key))

    def __getitem__(self, key: Any) -> Any:
        if self._table and key not in self._newest and (rows := self._find(key)):
            return pickle.loads(rows[0][0])
        return pickle.loads(self._newest[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self._newest[key] = pickled = pickle.dumps(value)
        self._bytes += len(pickled)
        if len(self._newest) > _HELD or self._bytes > _HELD_BYTES:
            self._write_newest()

    def __delitem__(self, key: Any) -> None:
        if self._table and self._find(key):
            self._spill.write(f"DELETE FROM {self._table} WHERE key = ?", [[_stored(key)]])
            self._newest.pop(key, None)
            self._rows -= 1
        else:
            del self._newest[key]

    def __iter__(self) -> Iterator[Any]:
        if not self._table:
            yield from self._newest
            return
        self._write_newest()
        query, after = f"SELECT rowid, key FROM {self._table} WHERE rowid > ? ORDER BY rowid LIMIT {_HELD}", 0
        while rows := self._spill.read(query, after):
            yield from (key if isinstance(key, int) else key.decode(errors="surrogatepass") for _, key in rows)
            after = rows[-1][0]

    def clear(self) -> None:
        self._newest, self._table, self._rows = {}, "", 0

    def _find(self, key: Any) -> list[Any]:
        return self._spill.read(f"SELECT value FROM {self._table} WHERE key = ?", _stored(key))

    def _write_newest(self) -> None:
        if not self._newest:
            return
        self._table = self._table or self._spill.new_table("key UNIQUE, value")
        rows = [(_stored(key), value) for key, value in self._newest.items()]
        upsert = f"INSERT INTO {self._table} VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value"
        before = self._last_row()
        self._spill.write(upsert, rows)
        self._rows += self._last_row() - before  # counting would read the whole table
        self._newest, self._bytes = {}, 0

    def _last_row(self) -> int:
        return self._spill.read(f"SELECT max(rowid) FROM {self._table}")[0][0] or 0


class _Keys(Generic[K]):
    def __init__(self, spill: DiskSpillStore, keys: Iterable[K]) -> None:
        self._members = _Mapping(spill)
        self._asked: set[object] = set()  # members; each page asks again for the links of its menus
        self.update(keys)

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[K]:
        return iter(self._members)

    def __contains__(self, key: object) -> bool:
        if key in self._asked:
            return True
        if found := key in self._members:
            if len(self._asked) >= _HELD:
                self._asked.clear()
            self._asked.add(key)
        return found

    def add(self, key: K, /) -> None:
        self._members[key] = None

    def update(self, keys: Iterable[K], /) -> None:
        for key in keys:
            self._members[key] = None

    def difference_update(self, keys: Iterable[K], /) -> None:
        for key in keys:
            self._members.pop(key, None)
            self._asked.discard(key)

    def isdisjoint(self, keys: Iterable[K], /) -> bool:
        return not any(map(self.__contains__, keys))

    def issuperset(self, keys: Iterable[K], /) -> bool:
        return all(map(self.__contains__, keys))


class _Queue(Generic[T]):
    """Its two ends are in memory, and its middle is in rows of many items each."""

    def __init__(self, spill: DiskSpillStore, items: Iterable[T]) -> None:
        self._spill, self._table, self._length = spill, "", 0
        self._head: deque[bytes] = deque()
        self._middle = range(0)
        self._tail: list[bytes] = []
        self._tail_bytes = 0
        self.extend(items)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return map(pickle.loads, chain(self._head, chain.from_iterable(map(self._row, self._middle)), self._tail))

    def __contains__(self, item: object) -> bool:
        return any(each == item for each in self)

    def append(self, item: T, /) -> None:
        self._tail.append(pickle.dumps(item))
        self._tail_bytes += len(self._tail[-1])
        self._length += 1
        if len(self._tail) > _HELD or self._tail_bytes > _HELD_BYTES:
            self._table = self._table or self._spill.new_table("rank INTEGER PRIMARY KEY, items")
            self._spill.write(
                f"INSERT INTO {self._table} VALUES (?, ?)", [[self._middle.stop, pickle.dumps(self._tail)]]
            )
            self._middle, self._tail, self._tail_bytes = range(self._middle.start, self._middle.stop + 1), [], 0

    def extend(self, items: Iterable[T], /) -> None:
        for item in items:
            self.append(item)

    def popleft(self) -> T:
        if not self._head and self._middle:
            self._head, self._middle = deque(self._row(self._middle[0])), self._middle[1:]
        elif not self._head:
            self._head, self._tail, self._tail_bytes = deque(self._tail), [], 0
        item: T = pickle.loads(self._head.popleft())
        self._length -= 1
        return item

    def _row(self, rank: int) -> Any:
        return pickle.loads(self._spill.read(f"SELECT items FROM {self._table} WHERE rank = ?", rank)[0][0])


def _stored(key: int | str) -> int | bytes:
    """Text as UTF-8, which sorts as its characters do. SQLite's own text takes no lone surrogate."""
    return key if isinstance(key, int) else key.encode(errors="surrogatepass")
