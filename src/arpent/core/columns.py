"""A list of byte strings or texts that overflows to a temporary file, for a value of each of millions of pages."""

import threading
import weakref
from array import array
from collections.abc import Iterator
from itertools import chain, pairwise
from tempfile import TemporaryFile
from typing import IO

_HELD_BYTES = 8_000_000
_READ_AT_ONCE = 1000  # values


class ByteColumn:
    """Holds its newest values in memory, and the rest in a nameless file. Several threads may read it."""

    def __init__(self) -> None:
        self._starts = array("q", [0])
        self._newest = bytearray()
        self._written = 0  # bytes
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._starts) - 1

    def append(self, value: bytes) -> None:
        self._newest += value
        self._starts.append(self._written + len(self._newest))
        if len(self._newest) > _HELD_BYTES:
            if self._file is None:
                self._file = TemporaryFile()  # noqa: SIM115 - it lasts as long as the column
                weakref.finalize(self, self._file.close)
            self._file.seek(self._written)
            self._written += self._file.write(self._newest)
            self._newest.clear()

    def __getitem__(self, at: int) -> bytes:
        return self._read(self._starts[at], self._starts[at + 1])

    def __iter__(self) -> Iterator[bytes]:
        return chain.from_iterable(map(self._run, range(0, len(self), _READ_AT_ONCE)))

    def _run(self, first: int) -> list[bytes]:
        starts = self._starts[first : first + _READ_AT_ONCE + 1]
        base, data = starts[0], self._read(starts[0], starts[-1])
        return [data[start - base : end - base] for start, end in pairwise(starts)]

    def _read(self, start: int, end: int) -> bytes:
        written = self._written
        newest = bytes(self._newest[max(start - written, 0) : max(end - written, 0)])
        if self._file is None or start >= written:
            return newest
        with self._lock:
            self._file.seek(start)
            return self._file.read(min(end, written) - start) + newest


class TextColumn:
    def __init__(self) -> None:
        self._bytes = ByteColumn()

    def __len__(self) -> int:
        return len(self._bytes)

    def append(self, text: str) -> None:
        self._bytes.append(text.encode())

    def __getitem__(self, at: int) -> str:
        return self._bytes[at].decode()

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, self._bytes)
