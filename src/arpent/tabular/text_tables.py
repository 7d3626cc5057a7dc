"""CSV, TSV and plain lists, read row by row."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse, islice

from turbohtml.detect import Detection, detect

from arpent.core.errors import InputError
from arpent.core.messages import Message, sentences
from arpent.tabular.rows import TOP_ROWS, Row, fault_on_line, filled

_ENCODINGS = Detection(allowed=frozenset({"utf-8", "utf-8-sig", "utf-16le", "utf-16be", "windows-1252"}))
_SAMPLE_LINES = 1000
_LINE_LENGTH = 100_000
_LINES_IN_A_CELL = 5  # of a list

_OTHER_FORMATS = {
    rb"%PDF-": Message("a PDF"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": Message("an image"),
    rb"\xd0\xcf\x11\xe0": Message("an old Office file (xls, doc) or a workbook with a password"),
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": Message("an archive other than a zip"),
}
_OTHER_TEXTS = {
    r"(?i)\s*<(?:!doctype|html|\?xml|table|head|body|meta)\b": Message("HTML or XML"),
    r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*"[^"]*"\s*[],]': Message("JSON"),
    r"\{\\rtf": Message("a rich text document"),
    # NULs alone may be the padding that fixed-width exports leave after a text.
    r"\x00|(?s:.*)\x00\w\x00|(?=[^\x00]*\x00)(?s:.*)[\x01-\x08]": Message("binary data"),
    r"\s*\Z": Message("empty"),
}
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
# In "Acme, Inc." and "bouteille 1,5 l" the comma is part of the text.
_COMMA_BETWEEN_CELLS = re.compile(r",(?![\s\d])|(?<!\d),\d|, *(?:[\d.]+ *(?:,|$)|https?:)")


def encoding_of(data: bytes) -> str | None:
    """Tells the encoding of a text file that a person saved."""
    sample = islice(filterfalse(bytes.isascii, io.BytesIO(data)), _SAMPLE_LINES)  # ASCII is the same in all
    return detect(b"".join(sample) or b"\n", _ENCODINGS).encoding


class NotATableError(InputError):
    def __init__(self, name: str, kind: str) -> None:
        fault = Message("{file} is {kind}.", file=name, kind=kind)
        super().__init__(sentences(fault, Message("Give a CSV, TSV, text or xlsx file, or a zip of them.")))
        self.kind = kind


class TextTable:
    def __init__(self, data: bytes, name: str) -> None:
        for signature, kind in _OTHER_FORMATS.items():
            if re.match(signature, data, re.DOTALL):
                raise NotATableError(name, kind)
        encoding = encoding_of(data)
        if encoding is None:
            raise NotATableError(name, Message("binary data, or text that is not in UTF-8, UTF-16 or Windows-1252"))
        self.name, self._data, self._encoding = name, data, encoding
        self.size = max(data.count(b"\n"), data.count(b"\r")) - 1
        start = data[:4096].decode(encoding, "ignore").lstrip("\ufeff")
        for pattern, kind in _OTHER_TEXTS.items():
            if re.match(pattern, start):
                raise NotATableError(name, kind)
        self._declared = _DECLARED_SEPARATOR.fullmatch(start.splitlines()[0])
        self.separators = self._declared[1] if self._declared and self._declared[1] not in ' "' else "\t;,|"

    def top(self, separator: str) -> list[Row]:
        reader = csv.reader(self._lines(), delimiter=separator, skipinitialspace=True)
        rows: list[Row] = []
        with suppress(csv.Error):  # it may be the wrong separator, and `rows` reports a real fault
            rows.extend(islice(((reader.line_num, cells) for cells in reader if filled(cells)), TOP_ROWS))
        return rows

    def rows(self, separator: str) -> Iterator[Row]:
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for line in self._lines():
                taken.append(line)
                yield line

        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        try:
            for cells in reader:
                if len(taken) > 1:
                    # A stray quote is harmless within a line, but one left open swallows the rows below it.
                    next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
                taken.clear()
                if "".join(cells).strip():
                    yield reader.line_num, cells
        except csv.Error as error:
            fault = Message("a quotation mark is never closed, or a cell is far too long.")
            raise fault_on_line(self.name, reader.line_num - len(taken) + 1, fault) from error

    def is_list(self) -> bool:
        bare = [_QUOTED.sub("x", line) for _, line in islice(self._whole_lines(), TOP_ROWS)]
        for mark in (re.compile("\t"), re.compile(r";(?<!&amp;)"), _COMMA_BETWEEN_CELLS):
            split = [bool(mark.search(line)) for line in bare]
            if sum(split) * 2 > len(split):
                return False
        commas = {line.count(",") for line in bare}
        return not (len(commas) == 1 and _COMMA_BETWEEN_CELLS.search(bare[0]))

    def items(self) -> Iterator[Row]:
        for number, line in self._whole_lines():
            quoted = _QUOTED.fullmatch(line)
            item = quoted[1].replace('""', '"') if quoted else line
            if item.strip():
                yield number, [item]

    def _whole_lines(self) -> Iterator[tuple[int, str]]:
        """Lines that hold something. A quoted cell with line breaks is one line; a stray quote joins nothing."""
        held: list[tuple[int, str]] = []
        for number, padded in enumerate(self._lines(), 1):
            if not (line := padded.strip(",; \t\r\n")):  # a spreadsheet pads a list with its empty columns
                continue
            if held and '"' in line and _QUOTED.fullmatch(cell := " ".join([*(text for _, text in held), line])):
                yield held[0][0], cell
                held = []
                continue
            opens = line.startswith('"') and line.count('"') % 2 == 1
            held.append((number, line))
            if opens:
                yield from held[:-1]
                held = held[-1:]
            elif not 1 < len(held) < _LINES_IN_A_CELL:
                yield from held
                held = []
        yield from held

    def _lines(self) -> Iterator[str]:
        lines = io.TextIOWrapper(io.BytesIO(self._data), self._encoding, newline="")
        try:
            line = lines.readline(_LINE_LENGTH).lstrip("\ufeff")
            if self._declared:
                line = "\n"
            while line:
                if len(line) >= _LINE_LENGTH - 1:
                    kind = Message("text with a line of over {count} characters", count=_LINE_LENGTH)
                    raise NotATableError(self.name, kind)
                yield "\n" if line.startswith("```") else line  # the fence of a table pasted from Markdown
                line = lines.readline(_LINE_LENGTH)
        except UnicodeError as error:
            fault = Message("{file} is cut short or mixes encodings. Save it again as UTF-8.", file=self.name)
            raise InputError(fault) from error
