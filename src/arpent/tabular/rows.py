"""What text files and workbook sheets have in common."""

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
