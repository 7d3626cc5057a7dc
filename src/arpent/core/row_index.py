"""A long list's filters, counts and orders, held in memory: none of them then costs a scan of the database."""

import json
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, repeat
from operator import contains
from typing import Any, Generic, NamedTuple, TypeVar

from arpent.core.paging import chunks

Id = TypeVar("Id")

SEGMENT_ROWS = 5000
_DIGITS = bytes.maketrans(b"01", b"\0\1")


class IndexRow(NamedTuple, Generic[Id]):
    id: Id  # this and the values are plain JSON
    text: str  # what a search looks in, in lower case
    labels: Iterable[tuple[str, str]]  # each a facet and one of its values
    values: Sequence[Any]  # one for each sort; None goes last in both directions


class Selection(NamedTuple, Generic[Id]):
    ids: Iterator[Id]
    total: int
    facets: dict[str, dict[str, int]]  # what each value would give, with the search and the other facets kept


Segment = Mapping[str, bytes]  # some rows, by column, as compressed JSON


def pack_rows(sorts: Sequence[str], rows: Iterable[IndexRow[Any]]) -> list[Segment]:
    """Packs the rows a segment at a time, so that they are never all in memory."""
    segments: list[Segment] = []
    for chunk in chunks(rows, SEGMENT_ROWS):
        members: defaultdict[tuple[str, str], bytearray] = defaultdict(partial(bytearray, b"0" * len(chunk)))
        for at, row in enumerate(chunk):
            for label in row.labels:
                members[label][at] = ord("1")
        ids, texts, _, values = zip(*chunk, strict=True)
        labels = [(*label, flags.decode()) for label, flags in members.items()]
        parts = {"ids": ids, "texts": texts, "labels": (len(chunk), labels)}
        parts |= {f"by {name}": column for name, column in zip(sorts, zip(*values, strict=True), strict=True)}
        segments.append({name: zlib.compress(json.dumps(part).encode(), 1) for name, part in parts.items()})
    return segments


class RowIndex(Generic[Id]):
    """Filters, counts and sorts rows. A set of them is an integer with a byte for each, for `&` and `bit_count`.

    The texts and each sort's column are unpacked when they are first needed.
    """

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self.ids: list[Id] = self._column("ids")
        self._orders: dict[tuple[str, bool], Sequence[int]] = {}
        self._all = int.from_bytes(b"\1" * len(self.ids))
        members: defaultdict[tuple[str, str], bytearray] = defaultdict(partial(bytearray, len(self.ids)))
        start = 0
        for size, labels in self._parts("labels"):
            for facet, value, flags in labels:
                members[facet, value][start : start + size] = flags.encode().translate(_DIGITS)
            start += size
        self._facets: dict[str, dict[str, int]] = {}
        for (facet, value), flags in members.items():
            self._facets.setdefault(facet, {})[value] = int.from_bytes(flags)

    def _parts(self, name: str) -> Iterator[Any]:
        return (json.loads(zlib.decompress(segment[name])) for segment in self._segments)

    def _column(self, name: str) -> list[Any]:
        return list(chain.from_iterable(self._parts(name)))

    @cached_property
    def _texts(self) -> list[str]:
        return self._column("texts")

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
        found = int.from_bytes(bytes(map(contains, self._texts, repeat(search)))) if search else self._all
        if keeps:
            found &= int.from_bytes(bytes(map(keeps, self.ids)))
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
        places = filter(rows.to_bytes(len(self.ids)).__getitem__, self._order(sort, descending) if rows else ())
        return Selection(map(self.ids.__getitem__, places), rows.bit_count(), facets)

    def _order(self, sort: str, descending: bool) -> Sequence[int]:
        if (sort, descending) not in self._orders:
            column = self._column(f"by {sort}")
            given = [at for at, value in enumerate(column) if value is not None]
            given.sort(key=column.__getitem__, reverse=descending)
            self._orders[sort, descending] = array("l", given + [at for at, v in enumerate(column) if v is None])
        return self._orders[sort, descending]
