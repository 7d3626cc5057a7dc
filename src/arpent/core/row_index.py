"""A long list's filters, counts and orders, held in memory: none of them then costs a scan of the database."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from operator import contains
from typing import Any, Generic, NamedTuple, TypeVar

Id = TypeVar("Id")


class IndexRow(NamedTuple, Generic[Id]):
    id: Id
    text: str  # what a search looks in, in lower case
    labels: Iterable[tuple[str, str]]  # each a facet and one of its values
    values: Sequence[Any]  # one for each sort; None goes last in both directions


class Selection(NamedTuple, Generic[Id]):
    ids: Iterator[Id]
    total: int
    facets: dict[str, dict[str, int]]  # what each value would give, with the search and the other facets kept


class RowIndex(Generic[Id]):
    """Filters, counts and sorts rows. A set of them is an integer with a byte for each, for `&` and `bit_count`."""

    def __init__(self, sorts: Sequence[str], rows: Iterable[IndexRow[Id]]) -> None:
        self.ids: list[Id] = []
        self._texts: list[str] = []
        self._columns: dict[str, list[Any]] = {name: [] for name in sorts}
        self._orders: dict[tuple[str, bool], Sequence[int]] = {}
        members: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for at, row in enumerate(rows):
            self.ids.append(row.id)
            self._texts.append(row.text)
            for label in row.labels:
                members[label].append(at)
            for column, value in zip(self._columns.values(), row.values, strict=True):
                column.append(value)
        self._all = int.from_bytes(b"\1" * len(self.ids))
        self._facets: dict[str, dict[str, int]] = {}
        for (facet, value), places in members.items():
            flags = bytearray(len(self.ids))
            for at in places:
                flags[at] = 1
            self._facets.setdefault(facet, {})[value] = int.from_bytes(flags)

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
            column = self._columns[sort]
            given = [at for at, value in enumerate(column) if value is not None]
            given.sort(key=column.__getitem__, reverse=descending)
            self._orders[sort, descending] = array("l", given + [at for at, v in enumerate(column) if v is None])
        return self._orders[sort, descending]
