"""A workbook, written a row at a time, in which no cell is a formula or a link."""

import io
import traceback
from collections.abc import Iterable
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from arpent.core.text import one_line
from arpent.tabular.export.tables import SHEET_ROWS, Table

_CELL_LENGTH = 32_767
_SAMPLE = 200
_WIDEST = 70


class _Outlet:
    """A file that can be exchanged for another while it is in use."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file

    def __getattr__(self, name: str) -> object:
        return getattr(self.file, name)


def write_xlsx(file: BinaryIO, tables: Iterable[Table]) -> None:
    outlet = _Outlet(file)
    with TemporaryDirectory(prefix="arpent-", ignore_cleanup_errors=True) as drafts:
        workbook = xlsxwriter.Workbook(outlet, {"constant_memory": True, "tmpdir": drafts, "use_zip64": True})
        _add_sheets(workbook, tables)
        try:
            workbook.close()
        except FileCreateError as error:
            # XlsxWriter leaves its zip file open, which would fail again when collected, and print a traceback.
            outlet.file = io.BytesIO()
            traceback.clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None


def _add_sheets(workbook: Any, tables: Iterable[Table]) -> None:
    header = workbook.add_format({"bold": True, "font_color": "#FFFFFF", "bg_color": "#24425F"})
    for table in tables:
        rows, part = iter(table.rows), 1
        while (sample := list(islice(rows, _SAMPLE))) or part == 1:
            name = table.name if part == 1 else f"{table.name} {part}"
            sheet = workbook.add_worksheet(name)
            for number, column in enumerate(table.columns):
                widest = max((len(str(row[number] or "")) for row in sample), default=0)
                sheet.set_column(number, number, min(max(widest, len(column) + 3) + 1, _WIDEST))
            sheet.write_row(0, 0, table.columns, header)
            sheet.freeze_panes(1, 1)
            _write_rows(sheet, Table(name, table.columns, islice(chain(sample, rows), SHEET_ROWS)))
            part += 1


def _write_rows(sheet: Any, table: Table) -> None:
    line = 0
    for line, row in enumerate(table.rows, 1):
        for number, cell in enumerate(row):
            if isinstance(cell, str):
                text = one_line(cell)[:_CELL_LENGTH]
                # XlsxWriter would pass a string of this form on as its own rich-text XML.
                sheet.write_string(line, number, f"{text} " if text.startswith("<r>") else text)
            elif cell is not None:
                sheet.write(line, number, cell)
    sheet.autofilter(0, 0, line, len(table.columns) - 1)
