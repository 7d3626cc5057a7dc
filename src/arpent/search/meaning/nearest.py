"""Finds the passages that are nearest to one query, or to each of many."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arpent.db.database import Database
from arpent.search.meaning.encoder import Vectors, normalised
from arpent.search.meaning.index import ENTRY, PassageIndex, bits_of, in_bytes, read_blocks, read_vectors

if TYPE_CHECKING:
    from usearch.index import Index

_SHORTLIST = 1500  # passages whose bits are nearest, and whose vectors are then compared
_EXACT_PAIRS = 300_000_000  # of a query and a passage. Past that, building a graph is quicker than comparing all
_EXACT_PASSAGES = 100_000  # whose vectors are held as floats
_SCORES_AT_ONCE = 4_000_000
_LINKS_TRIED = 32  # for each passage that joins the graph. The time to build it grows in step


class Neighbour(NamedTuple):
    source: int
    part: int
    cosine: float


def nearest(database: Database, index: PassageIndex, query: Vectors, count: int) -> list[Neighbour]:
    """Gives the passages nearest to one vector, nearest first."""
    return [neighbour for _, neighbour in nearest_among(database, {0: index}, query, count)]


def nearest_among(
    database: Database, indexes: Mapping[int, PassageIndex], query: Vectors, count: int
) -> list[tuple[int, Neighbour]]:
    """Gives the passages of several indexes that are nearest to one vector, in order, each with its index's key."""
    most, blocks = max(_SHORTLIST, 10 * count), []
    with database.read() as connection:
        for key, index in indexes.items():
            wanted = bits_of(query, index)
            for entries, bits in read_blocks(connection, index):
                kept = _least(distances := _distances(bits, wanted), most)
                blocks.append((entries[kept], distances[kept], np.full(len(kept), key)))
        if not blocks:
            return []
        entries, distances, keys = (np.concatenate(column) for column in zip(*blocks, strict=True))
        shortlist = _least(distances, most)
        entries, keys, cosines = entries[shortlist], keys[shortlist], np.empty(len(shortlist), np.float32)
        for key in np.unique(keys).tolist():
            own = keys == key
            cosines[own] = normalised(read_vectors(connection, indexes[key], entries["hash"][own].tolist())) @ query
    best = _least(-cosines, count)
    return list(zip(keys[best].tolist(), _neighbours(entries[best], cosines[best]), strict=True))


class LoadedIndex:
    """An index in memory, for many queries. The cost of each grows with the logarithm of the passages."""

    def __init__(self, database: Database, index: PassageIndex, queries: int) -> None:
        """`queries` is about how many will be asked, which decides whether a graph is worth building."""
        is_small = index.passages <= _EXACT_PASSAGES and queries * index.passages <= _EXACT_PAIRS
        dimensions = len(index.centre) // 4
        self._graph = None if is_small else _empty_graph(dimensions)
        with database.read() as connection:
            blocks = [entries for entries, _ in read_blocks(connection, index)]
        self.entries: NDArray[Any] = np.concatenate([np.empty(0, ENTRY), *blocks])
        self._vectors = np.empty((len(self.entries) if is_small else 0, dimensions), np.float32)
        start = 0
        for entries in blocks:
            with database.read() as connection:
                vectors = read_vectors(connection, index, entries["hash"].tolist())
            if self._graph is None:
                self._vectors[start : start + len(entries)] = normalised(vectors)
            else:
                self._graph.add(np.arange(start, start + len(entries)), vectors)
            start += len(entries)

    def vectors(self, positions: NDArray[np.intp]) -> Vectors:
        """Gives the vectors at these positions of `entries`."""
        return self._vectors[positions] if self._graph is None else normalised(np.asarray(self._graph.get(positions)))

    def nearest(self, queries: Vectors, count: int) -> Iterator[list[Neighbour]]:
        """Gives the nearest passages for each row, nearest first."""
        if self._graph is not None:
            for query in in_bytes(queries):
                found = self._graph.search(query, count)
                yield _neighbours(self.entries[found.keys], 1 - found.distances)
            return
        step = max(1, _SCORES_AT_ONCE // max(1, len(self.entries)))
        for start in range(0, len(queries), step):
            for cosines in queries[start : start + step] @ self._vectors.T:
                best = _least(-cosines, count)
                yield _neighbours(self.entries[best], cosines[best])


def _empty_graph(dimensions: int) -> "Index":
    # Not at the top: loading ONNX Runtime after USearch crashes the process.
    from usearch.index import Index

    return Index(ndim=dimensions, metric="cos", dtype="i8", expansion_add=_LINKS_TRIED)


def _distances(bits: NDArray[np.uint8], wanted: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """Counts the bits in which each row differs, 64 at a time where the length allows."""
    word = np.uint8 if len(wanted) % 8 else np.uint64
    differing: NDArray[np.uint16] = np.bitwise_count(bits.view(word) ^ wanted.view(word)).sum(axis=1, dtype=np.uint16)
    return differing


def _least(values: NDArray[Any], count: int) -> NDArray[np.intp]:
    """Gives the positions of the least values, in their order."""
    some = np.sort(np.argpartition(values, count)[:count]) if count < len(values) else np.arange(len(values))
    return some[np.argsort(values[some], kind="stable")]


def _neighbours(entries: NDArray[Any], cosines: NDArray[Any]) -> list[Neighbour]:
    return list(map(Neighbour, entries["source"].tolist(), entries["part"].tolist(), cosines.tolist()))
