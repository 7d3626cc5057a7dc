"""The sheets of an xlsx workbook."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from arpent.core.errors import InputError
from arpent.core.limits import IMPORT_BYTES, IMPORT_ROWS, MIB
from arpent.core.messages import Message, sentences
from arpent.tabular.rows import TOP_ROWS, Row, StoredNumber, filled, too_many_rows
from arpent.tabular.sheet_bands import band_workbooks, large_sheets

UNPACKED_BYTES = 3 * IMPORT_BYTES  # a sheet's XML is several times the size of the same CSV
SHEET_CELLS = 25_000_000

# A cell that closes its own tag has a style and no value, and takes no room.
_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+)(\d{1,18})["'][^<>/]*>""")


class Sheet:
    separators = "\t"  # any one will do: its cells are already apart

    def __init__(
        self, first: CalamineSheet, later: Callable[[], Iterable[CalamineSheet]], name: str, size: int
    ) -> None:
        """`first` is the whole sheet or its first band of rows, and `later` gives the other bands."""
        self.name, self.size = name, size
        self._first, self._later = first, later

    def top(self, separator: str) -> list[Row]:
        return list(islice(self.rows(separator), TOP_ROWS))

    def rows(self, separator: str) -> Iterator[Row]:
        """Yields the rows, cut to the columns of the first band, which has the header."""
        left, width = _corner(self._first)[1], self._first.width
        for number, column, cells in self._rows():
            if column != left or len(cells) != width:
                cells = ([""] * column + cells + [""] * (left + width))[left : left + width]
            yield number, cells

    def is_list(self) -> bool:
        return all(len(filled(cells)) == 1 for _, cells in self.top(""))

    def items(self) -> Iterator[Row]:
        return ((number, filled(cells)[:1]) for number, _, cells in self._rows())

    def _rows(self) -> Iterator[tuple[int, int, list[str]]]:
        """Each that holds something: its number, the column of its first cell, and its cells."""
        number = 0
        try:
            for band in chain([self._first], self._later()):
                top, column = _corner(band)
                # A sheet need not number its rows, and then each band counts from the top again.
                before = top if top >= number else number + top
                for number, values in enumerate(islice(band.iter_rows(), top, None), before + 1):
                    cells = [value if isinstance(value, str) else _text(value) for value in values]
                    if "".join(cells).strip():
                        yield number, column, cells
                if number > IMPORT_ROWS + 1:
                    raise too_many_rows(self.name)
        except CalamineError as error:
            fault = Message("{file} is damaged ({cause}). Save it again.", file=self.name, cause=str(error))
            raise InputError(fault) from error
        except (ValueError, OverflowError) as error:
            fault = Message("{file} holds a cell that cannot be read ({cause}).", file=self.name, cause=str(error))
            raise InputError(fault) from error


def read_sheets(data: bytes, archive: zipfile.ZipFile, name: str) -> Iterator[Sheet]:
    """The visible sheets that hold something."""
    if sum(part.file_size for part in archive.infolist()) > UNPACKED_BYTES:
        fault = Message("{file} unpacks to more than {size} MB.", file=name, size=UNPACKED_BYTES // 1_000_000)
        raise InputError(sentences(fault, Message("Save it as CSV, or split it.")))
    last_rows = {part.filename: _check_extent(archive, part, name) for part in archive.infolist()}
    workbook = cache(lambda: CalamineWorkbook.from_filelike(io.BytesIO(data)))
    try:
        large = large_sheets(archive)
        for about in workbook().sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            title = Message('sheet "{sheet}" of {file}', sheet=about.name, file=name)
            if part := large.get(about.name):
                workbook.cache_clear()  # it holds every string, as each band's workbook does
                if first := next(_bands(data, part, about.name), None):
                    size = max(first.height, last_rows[part] - _corner(first)[0]) - 1
                    yield Sheet(first, partial(_bands, data, part, about.name, skip=1), title, size)
            elif (whole := workbook().get_sheet_by_name(about.name)).height:
                yield Sheet(whole, tuple, title, whole.height - 1)
    except (CalamineError, ParseError, LookupError) as error:  # the last is for an encoding that does not exist
        fault = Message("{file} is a damaged workbook ({cause}). Save it again.", file=name, cause=str(error))
        raise InputError(fault) from error


def _bands(data: bytes, part: str, sheet: str, skip: int = 0) -> Iterator[CalamineSheet]:
    loaded = (CalamineWorkbook.from_filelike(band).get_sheet_by_name(sheet) for band in band_workbooks(data, part))
    return islice((band for band in loaded if band.height), skip, None)


def _corner(sheet: CalamineSheet) -> tuple[int, int]:
    return sheet.start or (0, 0)


def _check_extent(archive: zipfile.ZipFile, part: zipfile.ZipInfo, name: str) -> int:
    """Gives the last row, and refuses a far stray cell: Calamine would abort, allocating the whole rectangle."""
    rows = columns = 0
    with archive.open(part) as xml:
        tail = b""
        while chunk := xml.read(MIB):
            if cells := _CELL.findall(tail + chunk):
                rows = max(rows, *{int(row) for _, row in cells})
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            if rows > IMPORT_ROWS + 1:
                raise too_many_rows(name)
            if rows * columns > SHEET_CELLS:
                fault = Message("{file} has a sheet that spans more than {count} cells.", file=name, count=SHEET_CELLS)
                way_out = Message("Delete any stray cell far from the table, or save it as CSV.")
                raise InputError(sentences(fault, way_out))
            tail = chunk[-1024:]
    return rows


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))


def _text(value: object) -> str:
    return StoredNumber(f"{value:.15g}") if isinstance(value, float) else str(value)
