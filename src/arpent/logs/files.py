"""Opens a log, plain or compressed, finds its format, and streams its lines."""

import gzip
import io
import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count, filterfalse, islice
from typing import BinaryIO, cast

from arpent.core.errors import InputError
from arpent.core.messages import Message, sentences
from arpent.core.text import one_line
from arpent.logs.formats import FORMATS, Entry, Format, moment_of
from arpent.logs.models import LogImport

MAX_LINES = 500_000_000
LINE_LENGTH = 32_768
SAMPLE_LINES = 20_000
_BLOCK_LINES = 200  # so few that they stay in the processor's cache
_TRIED_LINES = 200
_EXAMPLES, _EXAMPLE_LENGTH = 5, 160
_ADDRESS = re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b|(?<![\w/:])(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{1,4}\b", re.IGNORECASE)
_PACKED = re.compile("PK\x03\x04|BZh\\d1AY|.?7zXZ|[(]\ufffd/\ufffd")  # zip, bzip2, xz and Zstandard, read as text
_QUERY = re.compile(r"\?[^\s\"]+")


class LogFile:
    """A log whose first lines have been read. It fills in its `report` as the rest is."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self.report = LogImport(name, "")
        self._rest = self._blocks(file)
        self._first = list(islice(self._rest, SAMPLE_LINES // _BLOCK_LINES))
        first = list(filter(None, chain(*self._first)))
        tried = first[:_TRIED_LINES]
        self._format = max(FORMATS, key=lambda format: len(_readable(format(), tried)))
        self.sample = _readable(self._format(), first)
        if not self.sample and any(not line.startswith("#") for line in tried):
            if _PACKED.match(tried[0]):
                raise InputError(Message("{file} is compressed, and not with gzip. Unpack it first.", file=name))
            unknown = Message("{file} is in no format that arpent reads.", file=name)
            known = Message("It reads the common and combined formats of Apache and nginx, JSON lines and W3C logs.")
            raise InputError(sentences(unknown, known, Message("Its first line is: {line}", line=_shown(tried[0]))))
        if not self.sample and not self.report.whole:
            raise InputError(Message("{file} is damaged, and none of it can be read.", file=name))
        self.has_agents = any(entry[6] for entry in self.sample)
        format = self._format().name
        self.report.format = "common" if format == "combined" and not self.has_agents else format

    def entries(self) -> Iterator[list[Entry]]:
        """Gives the lines that can be read, a block at a time, which spares each line several calls."""
        format, before = self._format(), 0
        for lines in chain(self._first, self._rest):
            read = format.read(lines)
            entries = _timed(read)
            self.report.lines += len(entries)
            if len(entries) < len(lines):
                self._count_unreadable(zip(count(before + 1), lines, read), set(map(id, entries)))
            before += len(lines)
            yield entries

    def _count_unreadable(self, lines: Iterable[tuple[int, str, Entry | None]], readable: set[int]) -> None:
        report = self.report
        for number, line, entry in lines:
            if id(entry) not in readable and line and not line.startswith("#"):
                report.lines += 1
                report.unreadable += 1
                if report.unreadable <= _EXAMPLES:
                    report.unreadable_examples.append(f"{number}: {_shown(line)}")

    def _blocks(self, file: BinaryIO) -> Iterator[list[str]]:
        buffered = io.BufferedReader(cast(io.RawIOBase, file))
        stream = gzip.GzipFile(fileobj=buffered) if buffered.peek(2).startswith(b"\x1f\x8b") else buffered
        # Windows PowerShell saves what it filters as UTF-16.
        encoding = "utf-16" if buffered.peek(2).startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
        text = io.TextIOWrapper(stream, encoding, errors="replace")
        lines = map(str.strip, iter(partial(text.readline, LINE_LENGTH), ""))
        block: list[str] = []
        try:
            for _ in range(MAX_LINES // _BLOCK_LINES):
                block.extend(islice(lines, _BLOCK_LINES))  # which keeps what came before a fault
                if not block:
                    return
                yield block
                block = []
            fault = Message("Only the first {count} lines were read, which is the limit.", count=MAX_LINES)
        except (EOFError, OSError, zlib.error):
            fault = Message("The file is damaged or cut short. Import a whole copy to add the rest.")
        self.report.whole = False
        self.report.warnings.append(fault)
        yield block


def _readable(format: Format, lines: list[str]) -> list[Entry]:
    return _timed(format.read(lines))


def _timed(read: list[Entry | None]) -> list[Entry]:
    """Keeps the entries whose time can be read."""
    entries = list(filter(None, read))
    wrong = set(filterfalse(moment_of, {entry[2] for entry in entries}))
    return [entry for entry in entries if entry[2] not in wrong] if wrong else entries


def _shown(line: str) -> str:
    """Quotes a line without a visitor's address, or a query, which may hold a token."""
    return one_line(_QUERY.sub("?…", _ADDRESS.sub("…", line[: 2 * _EXAMPLE_LENGTH])))[:_EXAMPLE_LENGTH]
