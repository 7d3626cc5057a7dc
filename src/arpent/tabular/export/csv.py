"""CSV in which no cell is a formula."""

import csv
import io
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from arpent.core.text import one_line
from arpent.tabular.export.tables import Cell, Table


def csv_lines(table: Table) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([table.columns], table.rows):
        writer.writerow(map(_inert, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def write_csv(file: BinaryIO, table: Table) -> None:
    file.write("\ufeff".encode())  # without it, Excel takes the file for Windows-1252
    file.writelines(line.encode() for line in csv_lines(table))


def _inert(cell: Cell) -> Cell:
    if isinstance(cell, bool):
        return str(cell).lower()
    if not isinstance(cell, str):
        return cell
    text = one_line(cell)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
