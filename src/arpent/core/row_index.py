"""A long list's filters, counts and orders, held apart: none of them then costs a scan of the database."""

import json
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, repeat
from operator import contains
from typing import Any, Generic, NamedTuple, TypeVar

from arpent.core.columns import ByteColumn
from arpent.core.paging import chunks

Id = TypeVar("Id")

SEGMENT_ROWS = 5000
_SEARCHED_IN_MEMORY = 250_000  # rows; the texts of more are unpacked for each new search
_TO_FLAGS, _TO_DIGITS = bytes.maketrans(b"01", b"\0\1"), bytes.maketrans(b"\0\1", b"01")


class IndexRow(NamedTuple, Generic[Id]):
    id: Id  # this and the values are plain JSON
    text: str  # what a search looks in, in lower case
    labels: Iterable[tuple[str, str]]  # each a facet and one of its values
    values: Sequence[Any]  # one for each sort; None goes last in both directions


class Selection(NamedTuple, Generic[Id]):
    ids: Iterator[Id]
    total: int
    facets: dict[str, dict[str, int]]  # what each value would give, with the search and the other facets kept


class Segments:
    """Runs of rows, by column, each as compressed JSON. They overflow to a temporary file."""

    def __init__(self, parts: Iterable[tuple[str, bytes]]) -> None:
        """Takes each column's name with its part of one segment, in the order of the segments."""
        self._data = ByteColumn()
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for name, data in parts:
            self._places[name].append(len(self._data))
            self._data.append(data)

    def __len__(self) -> int:
        return max(map(len, self._places.values()), default=0)

    def column(self, name: str) -> Iterator[bytes]:
        return map(self._data.__getitem__, self._places.get(name, ()))

    def numbered(self) -> Iterator[tuple[int, str, bytes]]:
        return ((number, name, data) for name in self._places for number, data in enumerate(self.column(name)))


def pack_rows(sorts: Sequence[str], rows: Iterable[IndexRow[Any]]) -> Iterator[tuple[str, bytes]]:
    """Packs the rows a segment at a time, so that they are never all in memory."""
    for chunk in chunks(rows, SEGMENT_ROWS):
        members: defaultdict[tuple[str, str], bytearray] = defaultdict(partial(bytearray, b"0" * len(chunk)))
        for at, row in enumerate(chunk):
            for label in row.labels:
                members[label][at] = ord("1")
        ids, texts, _, values = zip(*chunk, strict=True)
        labels = [(*label, flags.decode()) for label, flags in members.items()]
        parts = {"ids": ids, "texts": texts, "labels": (len(chunk), labels)}
        parts |= {f"by {name}": column for name, column in zip(sorts, zip(*values, strict=True), strict=True)}
        yield from ((name, zlib.compress(json.dumps(part).encode(), 1)) for name, part in parts.items())


class RowIndex(Generic[Id]):
    """Filters, counts and sorts rows. A set of them is an integer with a bit for each, for `&` and `bit_count`.

    The texts and each sort's column are unpacked when they are first needed.
    """

    def __init__(self, segments: Segments) -> None:
        self._segments = segments
        self.ids: list[Id] = list(self._column("ids"))
        self._orders: dict[tuple[str, bool], Sequence[int]] = {}
        self._texts: list[str] = []
        self._all = (1 << len(self.ids)) - 1
        self._last_search = "", self._all
        self._facets: dict[str, dict[str, int]] = {}
        start = 0
        for size, labels in self._parts("labels"):
            for facet, value, digits in labels:
                members = self._facets.setdefault(facet, {})
                members[value] = members.get(value, 0) | int(digits[::-1], 2) << start
            start += size

    def _parts(self, name: str) -> Iterator[Any]:
        return (json.loads(zlib.decompress(data)) for data in self._segments.column(name))

    def _column(self, name: str) -> Iterator[Any]:
        return chain.from_iterable(self._parts(name))

    def _holding(self, search: str) -> int:
        last, rows = self._last_search
        if search != last:
            if not self._texts and len(self.ids) <= _SEARCHED_IN_MEMORY:
                self._texts = list(self._column("texts"))
            rows = _as_bits(map(contains, self._texts or self._column("texts"), repeat(search)))
            self._last_search = search, rows
        return rows

    def counts(self, facet: str) -> dict[str, int]:
        return {value: rows.bit_count() for value, rows in self._facets.get(facet, {}).items()}

    def select(
        self,
        wanted: Mapping[str, str | None],
        search: str,
        sort: str,
        descending: bool,
        keeps: Callable[[Id], bool] | None = None,
    ) -> Selection[Id]:
        found = self._holding(search) if search else self._all
        if keeps:
            found &= _as_bits(map(keeps, self.ids))
        chosen = {facet: self._facets.get(facet, {}).get(value, 0) for facet, value in wanted.items() if value}

        def within(but: str | None) -> int:
            rows = found
            for facet, members in chosen.items():
                if facet != but:
                    rows &= members
            return rows

        facets = {}
        for facet in wanted:
            rows = within(facet)
            facets[facet] = {value: (rows & each).bit_count() for value, each in self._facets.get(facet, {}).items()}
        rows = within(None)
        flags = f"{rows:0{len(self.ids)}b}".encode()[::-1].translate(_TO_FLAGS)
        places = filter(flags.__getitem__, self._order(sort, descending) if rows else ())
        return Selection(map(self.ids.__getitem__, places), rows.bit_count(), facets)

    def _order(self, sort: str, descending: bool) -> Sequence[int]:
        if (sort, descending) not in self._orders:
            column = list(self._column(f"by {sort}"))
            given = [at for at, value in enumerate(column) if value is not None]
            given.sort(key=column.__getitem__, reverse=descending)
            self._orders[sort, descending] = array("i", chain(given, (at for at, v in enumerate(column) if v is None)))
        return self._orders[sort, descending]


def _as_bits(flags: Iterable[bool]) -> int:
    return int(bytes(flags).translate(_TO_DIGITS)[::-1] or b"0", 2)
