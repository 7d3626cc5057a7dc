"""Opens a log, plain or compressed, finds its format, and streams its lines."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO, cast

from arpent.core.errors import InputError
from arpent.core.messages import Message, sentences
from arpent.core.text import one_line
from arpent.logs.formats import FORMATS, Entry, Format, W3c, moment_of
from arpent.logs.models import LogImport

MAX_LINES = 500_000_000
LINE_LENGTH = 32_768
SAMPLE_LINES = 20_000
_TRIED_LINES = 200
_EXAMPLES, _EXAMPLE_LENGTH = 5, 160
_ADDRESS = re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b|(?<![\w/:])(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{1,4}\b", re.IGNORECASE)
_QUERY = re.compile(r"\?[^\s\"]+")


class LogFile:
    """A log whose first lines have been read. It fills in its `report` as the rest is."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self.report = LogImport(name, "")
        self._rest = self._lines(file)
        self._first = list(islice(self._rest, SAMPLE_LINES))
        tried = [line for _, line in self._first[:_TRIED_LINES]]
        self._format = max(FORMATS, key=lambda format: len(_readable(format(), tried)))
        self.sample = _readable(self._format(), [line for _, line in self._first])
        if not self.sample and any(not line.startswith("#") for line in tried):
            unknown = Message("{file} is in no format that arpent reads.", file=name)
            known = Message("It reads the common and combined formats of Apache and nginx, JSON lines and W3C logs.")
            raise InputError(sentences(unknown, known, Message("Its first line is: {line}", line=_shown(tried[0]))))
        if not self.sample and not self.report.whole:
            raise InputError(Message("{file} is damaged, and none of it can be read.", file=name))
        self.has_agents = any(entry[6] for entry in self.sample)
        format = self._format().name
        self.report.format = "common" if format == "combined" and not self.has_agents else format

    def entries(self) -> Iterator[tuple[Entry, int]]:
        """Gives each line that can be read, with its time. The others are counted."""
        format, report = self._format(), self.report
        read = format.read
        for number, line in chain(self._first, self._rest):
            if line[0] == "#":
                if isinstance(format, W3c):
                    format.direct(line)
                continue
            report.lines += 1
            if (entry := read(line)) and (moment := moment_of(entry[2])):
                yield entry, moment
            else:
                report.unreadable += 1
                if report.unreadable <= _EXAMPLES:
                    report.unreadable_examples.append(f"{number}: {_shown(line)}")

    def _lines(self, file: BinaryIO) -> Iterator[tuple[int, str]]:
        """Numbers the lines that are not blank."""
        buffered = io.BufferedReader(cast(io.RawIOBase, file))
        stream = gzip.GzipFile(fileobj=buffered) if buffered.peek(2).startswith(b"\x1f\x8b") else buffered
        readline = io.TextIOWrapper(stream, "utf-8-sig", errors="replace").readline
        try:
            for number in range(1, MAX_LINES + 1):
                if not (line := readline(LINE_LENGTH)):
                    return
                if line := line.strip():
                    yield number, line
            fault = Message("Only the first {count} lines were read, which is the limit.", count=MAX_LINES)
        except (EOFError, OSError, zlib.error):
            fault = Message("The file is damaged or cut short. Import a whole copy to add the rest.")
        self.report.whole = False
        self.report.warnings.append(fault)


def _readable(format: Format, lines: list[str]) -> list[Entry]:
    entries = []
    for line in lines:
        if line.startswith("#") and isinstance(format, W3c):
            format.direct(line)
        elif (entry := format.read(line)) and moment_of(entry[2]):
            entries.append(entry)
    return entries


def _shown(line: str) -> str:
    """Quotes a line without a visitor's address, or a query, which may hold a token."""
    return one_line(_QUERY.sub("?…", _ADDRESS.sub("…", line[: 2 * _EXAMPLE_LENGTH])))[:_EXAMPLE_LENGTH]
