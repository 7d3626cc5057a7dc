"""What text files and workbook sheets have in common: rows, cells, and numbers as people and tools write them."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Protocol

from arpent.core.errors import InputError
from arpent.core.limits import IMPORT_ROWS
from arpent.core.messages import Message, sentences

TOP_ROWS = 50  # how far down a header may stand
EXPORT_LESS = Message("Split it, or export less.")

Row = tuple[int, list[str]]  # its number as an editor or a spreadsheet shows it, and its cells


class StoredNumber(str):
    """A cell that a workbook holds as a number, so that its point can only be a decimal point."""

    __slots__ = ()


class Table(Protocol):
    name: str
    size: int  # rows or lines, less one for a header
    separators: str  # those that may part its cells

    def top(self, separator: str) -> list[Row]:
        """The first rows that hold something."""

    def rows(self, separator: str) -> Iterator[Row]:
        """Every row that holds something."""

    def is_list(self) -> bool:
        """Whether it has a single column."""

    def items(self) -> Iterator[Row]:
        """Every row that holds something, as one cell."""


def too_many_rows(name: str) -> InputError:
    fault = Message("{file} has more than the limit of {count} rows.", file=name, count=IMPORT_ROWS)
    return InputError(sentences(fault, EXPORT_LESS))


def fault_on_line(name: str, number: int, fault: str) -> InputError:
    return InputError(Message("{file}, line {line}: {fault}", file=name, line=str(number), fault=fault))


def filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


_LARGEST = 1e12
_BLANKS = {"", "-", "--", "–", "—", "n/a", "#n/a", "na", "n.d.", "nd", "nc", "null", "none", "nan", "\\n", "?"}
_UNITS = {None: 1, "k": 1000, "m": 1_000_000}
_SPACING = re.compile(r"[\s'’]")
_BELOW = re.compile(r"[<≤]=?\d[\d.,]*[km]?")
_AMOUNT = re.compile(r"[>≥~≈+]?=?([\d.,]+(?:e[+-]?\d+)?)([km])?(?:\+|(?:[-–—à]|to)[\d.,]+[km]?)?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?")


def read_figure(cell: str, *, whole: bool) -> float | None:
    """Reads a number: None for a blank, ValueError for what is none. A range or a bound gives its least.

    `1,250` and `1.250` are 1250 in a column of `whole` numbers, and 1.25 in a column of positions.
    """
    value = float(cell) if cell.isdecimal() or isinstance(cell, StoredNumber) else _written(cell, whole)
    if value is not None and not 0 <= value <= _LARGEST:
        raise ValueError(cell)
    return value


def _written(cell: str, whole: bool) -> float | None:
    text = _SPACING.sub("", unicodedata.normalize("NFKC", cell)).lower()
    if text in _BLANKS:
        return None
    if _BELOW.fullmatch(text):
        return 0.0
    amount = _AMOUNT.fullmatch(text)
    if amount is None:
        raise ValueError(cell)
    digits, unit = amount.groups()
    grouped = _GROUPED.fullmatch(digits)
    if grouped and ((whole and not unit) or grouped[3]):
        digits = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    return float(digits.replace(",", ".")) * _UNITS[unit]
