"""Where a command's results and remarks go: results to standard output or a file, the rest to standard error."""

import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from arpent.core.errors import InputError
from arpent.core.redaction import redact
from arpent.core.text import one_line
from arpent.tabular.export.csv import csv_lines, write_csv
from arpent.tabular.export.json import json_list
from arpent.tabular.export.tables import Table


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    XLSX = "xlsx"


_ENDINGS = {f".{each}": each for each in Format} | {"": Format.TABLE, ".txt": Format.TABLE}
_BINARY_ENDINGS = (".xlsx", ".xls", ".ods", ".numbers", ".pdf", ".docx", ".doc", ".zip", ".gz", ".parquet")

FormatOption = Annotated[
    Format | None,
    typer.Option("--format", case_sensitive=False, help="Default: by the ending of --output, else table."),
]
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
SiteArgument = Annotated[str, typer.Argument(metavar="SITE", help="A domain, or any URL of the site.")]


@dataclass(frozen=True, slots=True)
class Listing:
    """One result in each form. Only the form that is asked for is built."""

    records: Callable[[], Iterable[object]]
    table: Callable[[], Table]
    screen: Callable[[], Table] | None = None
    sheets: Callable[[], Iterable[Table]] | None = None
    when_empty: str = ""


def remark(text: str) -> None:
    print(one_line(redact(text)), file=sys.stderr, flush=True)


def emit(listing: Listing, format: Format | None, output: Path | None) -> None:
    format = check_output(format, output)
    if output is None:
        screen = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        sys.stdout.writelines(_lines(listing, format, screen))
        sys.stdout.flush()  # at exit, a closed pipe or a full disk could no longer be handled
        return
    from arpent.tabular.export.files import export

    export(output, lambda file: _write(file, listing, format))
    remark(f"Wrote {output}")


def check_output(format: Format | None, output: Path | None) -> Format:
    """Gives the format to write. A file is never given an ending that its content belies."""
    ending = output.suffix.lower() if output else ""
    chosen = format or _ENDINGS.get(ending)
    if chosen is None or (ending in _BINARY_ENDINGS and chosen is not _ENDINGS.get(ending)):
        what = f"{format} to " if format else ""
        raise InputError(f"arpent cannot write {what}a {ending} file. Use the ending .xlsx, .csv, .json or .txt.")
    if output is None and chosen is Format.XLSX:
        raise InputError("A workbook cannot be printed. Name a file for it, such as: --output pages.xlsx")
    return chosen


def _write(file: BinaryIO, listing: Listing, format: Format) -> None:
    if format is Format.XLSX:
        from arpent.tabular.export.xlsx import write_xlsx

        write_xlsx(file, listing.sheets() if listing.sheets else [listing.table()])
    elif format is Format.CSV:
        write_csv(file, listing.table())
    else:
        file.writelines(line.encode() for line in _lines(listing, format, None))


def _lines(listing: Listing, format: Format, screen: int | None) -> Iterable[str]:
    if format is Format.JSON:
        return json_list(listing.records())
    if format is Format.CSV:
        return csv_lines(listing.table())
    from arpent.tabular.export.text import text_lines

    table = (listing.screen or listing.table)()
    rows = iter(table.rows)
    first = next(rows, None)
    if first is None:
        remark(listing.when_empty)
        return ()
    return text_lines(Table(table.name, table.columns, chain([first], rows)), screen)
