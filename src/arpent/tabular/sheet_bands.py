"""A large sheet as several small workbooks, each with a band of its rows.

Calamine loads a sheet whole, at about 100 bytes a cell, and has no way to stream one. Read whole, a million
rows of six columns take the import past its 500 MiB.
"""

import io
import posixpath
import re
import shutil
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Literal
from xml.etree.ElementTree import fromstring
from zipfile import ZIP_DEFLATED, ZipFile

from arpent.core.limits import MIB

BAND_BYTES = 16 * MIB  # of XML
_PIECES = 16  # a band is copied in small pieces, since the allocator keeps the room of large ones

_WORKBOOK, _RELATIONS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_COMMON_PARTS = re.compile(r"(?:xl/)?(?:_rels/)?[^/]+", re.IGNORECASE)  # the sheets' names, their strings and formats
_ROWS_START = re.compile(rb"<(\w+:|)sheetData\b[^<>/]*>")


def large_sheets(archive: ZipFile) -> dict[str, str]:
    """The part that holds each sheet of more than one band, by the sheet's name."""
    large = {part.filename.lower(): part.filename for part in archive.infolist() if part.file_size > BAND_BYTES}
    if not large or _RELATIONS not in archive.namelist():
        return {}
    parts = {
        relation.get("Id"): large.get(posixpath.join("/xl", relation.get("Target", "")).lower()[1:])
        for relation in fromstring(archive.read(_RELATIONS))
    }
    return {
        sheet.get("name", ""): part
        for sheet in fromstring(archive.read(_WORKBOOK)).iterfind("{*}sheets/{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id") and (part := parts.get(value))
    }


def band_workbooks(data: bytes, part: str) -> Iterator[IO[bytes]]:
    """Yields a workbook for each band, with what stands before the rows, some rows, and the closing tags."""
    with ZipFile(io.BytesIO(data)) as archive, archive.open(part) as xml:
        head = xml.read(BAND_BYTES // 4)
        start = _ROWS_START.search(head)
        if not start:
            yield io.BytesIO(data)
            return
        common, opening, row_end = _common_parts(archive, part), head[: start.end()], b"</%srow>" % start[1]
        pieces = _whole_rows(head[start.end() :], xml, row_end)
        for first in pieces:
            workbook = io.BytesIO(common)
            with _packing(workbook, "a") as packed, packed.open(part, "w") as band:
                band.write(opening)
                for piece in chain([first], islice(pieces, _PIECES - 1)):
                    band.write(piece)
                if piece.endswith(row_end):  # the last piece closes the sheet itself, unless the file is cut short
                    band.write(b"</%ssheetData></%sworksheet>" % (start[1], start[1]))
            workbook.seek(0)
            yield workbook


def _whole_rows(start: bytes, xml: IO[bytes], row_end: bytes) -> Iterator[bytes]:
    """Pieces that end with a row, then what follows the last row."""
    waiting = [start]
    while more := xml.read(BAND_BYTES // _PIECES):
        rows, found, rest = more.rpartition(row_end)
        if found:
            yield b"".join((*waiting, rows, found))
            waiting.clear()
        waiting.append(rest)
    yield b"".join(waiting)


def _common_parts(archive: ZipFile, sheet: str) -> bytes:
    common = io.BytesIO()
    with _packing(common, "w") as packed:
        for name in dict.fromkeys(archive.namelist()):
            if name != sheet and _COMMON_PARTS.fullmatch(name):
                with archive.open(name) as source, packed.open(name, "w") as copy:
                    shutil.copyfileobj(source, copy)
    return common.getvalue()


def _packing(file: IO[bytes], mode: Literal["w", "a"]) -> ZipFile:
    return ZipFile(file, mode, ZIP_DEFLATED, compresslevel=1)
