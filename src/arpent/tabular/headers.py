"""Finds a table's header among its first rows, by the names that its columns are known under."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from arpent.core.messages import Message, sentences
from arpent.core.text import tidy_text
from arpent.tabular.rows import Row, Table, fault_on_line, filled

Columns = Mapping[str, Sequence[str]]  # a column, and the headers that mean it, best first

_TITLE_ROWS = 3
_SHOWN_HEADERS = 25
_REMARK = re.compile(r"\s*[(\[][^()\[\]]*[)\]]\s*$")


@dataclass(frozen=True, slots=True)
class Header:
    number: int
    cells: list[str]
    separator: str
    places: Mapping[str, int]  # of each known column


def find_header(table: Table, columns: Columns) -> Header | None:
    """The row that names the most known columns. None if the table has no known header."""
    names = _folded_names(columns)
    is_list = table.is_list()
    found: list[Header] = []
    for separator in table.separators:
        top = table.top(separator)
        for index, (number, cells) in enumerate(top):
            places = _places(cells, names)
            if len(places) > 1 or (places and _stands_as_header(top[: index + 1], is_list)):
                found.append(Header(number, cells, separator, places))
    return max(found, key=lambda header: (len(header.places), -header.number, len(header.cells)), default=None)


def column_places(cells: list[str], columns: Columns) -> dict[str, int]:
    """Where each of the columns stands in a header."""
    return _places(cells, _folded_names(columns))


def records(table: Table, header: Header) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the header: its number, and its cells by column."""
    single = len(filled(header.cells)) == 1 and table.is_list()
    places = dict.fromkeys(header.places, 0) if single else header.places
    names = filled(header.cells) if single else header.cells
    width = len(names)
    for number, cells in table.items() if single else table.rows(header.separator):
        if number <= header.number or (cells == names and not single):  # joined exports repeat their header
            continue
        if len(cells) > width and filled(cells[width:]):
            fault = Message("there are more cells than the {width} of the header.", width=str(width))
            way_out = Message("Put quotation marks around any cell that holds {sign}.", sign=repr(header.separator))
            raise fault_on_line(table.name, number, sentences(fault, way_out))
        cells += [""] * (width - len(cells))
        yield number, {column: cells[place] for column, place in places.items()}


def headers_found(table: Table) -> str:
    """The row that looks most like a header, for a message."""
    rows = (filled(cells) for separator in table.separators for _, cells in table.top(separator)[: _TITLE_ROWS + 1])
    cells = max(rows, key=len, default=[])
    shown = ", ".join(f'"{tidy_text(cell)[:40]}"' for cell in cells[:_SHOWN_HEADERS])
    return f"{shown}, …" if len(cells) > _SHOWN_HEADERS else shown or Message("none")


def headers_wanted(columns: Columns, column: str) -> str:
    names = ", ".join(f'"{name}"' for name in columns[column][:6])
    return Message("a {column} column ({names}, …)", column=column, names=names)


def _stands_as_header(rows: list[Row], is_list: bool) -> bool:
    """Whether a row with one known name is a header: a list may hold "query", so those above must be a title."""
    *above, (number, cells) = rows
    above = [row for row in above if not row[1][0].startswith("#")]
    if not above or (len(above) <= _TITLE_ROWS and number > above[-1][0] + 1):
        return not is_list or len(filled(cells)) == 1
    return not is_list and all(len(filled(title)) < len(filled(cells)) for _, title in above)


def _folded_names(columns: Columns) -> Columns:
    return {column: [folded(name) for name in known] for column, known in columns.items()}


def _places(cells: list[str], names: Columns) -> dict[str, int]:
    short = [cell[:100] for cell in cells]
    exact = [folded(cell) for cell in short]
    plain = [folded(_REMARK.sub("", cell)) for cell in short]  # "Volume (FR)"
    places = {}
    for column, known in names.items():
        matches = (row.index(name) for row in (exact, plain) for name in known if name in row)
        if (place := next(matches, None)) is not None:
            places[column] = place
    return places


def folded(name: str) -> str:
    """A header without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
