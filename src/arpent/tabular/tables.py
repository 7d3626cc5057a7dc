"""The one reader of users' tables: delimited text, xlsx workbooks and zips of them, known by their content."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator

from arpent.core.errors import InputError
from arpent.core.limits import IMPORT_BYTES, IMPORT_ROWS
from arpent.core.messages import Message, sentences
from arpent.core.text import one_line
from arpent.tabular.rows import EXPORT_LESS, Table, too_many_rows
from arpent.tabular.text_tables import NotATableError, TextTable
from arpent.tabular.workbooks import read_sheets

ARCHIVE_FILES = 1000

_NAME_LENGTH = 200
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
# zipfile reports a password as RuntimeError, and a damaged directory in many ways.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_OFFICE_PARTS = re.compile(r"mimetype|word/document\.xml|ppt/presentation\.xml|Index/Document\.iwa|xl/workbook\.bin")


def read_tables(data: bytes, name: str, notes: list[str]) -> Iterator[Table]:
    """Each table of a file, one at a time. Members of a zip that are no table are named in `notes`."""
    if len(data) > IMPORT_BYTES:
        raise _too_large(name)
    rows = 0
    for table in _tables(data, name, notes, nested=False):
        rows += table.size
        if rows > IMPORT_ROWS:
            raise too_many_rows(name)
        yield table


def _tables(data: bytes, name: str, notes: list[str], *, nested: bool) -> Iterator[Table]:
    if not data.startswith(_ZIP_STARTS):
        yield TextTable(data, name)
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" in archive.namelist():
                yield from read_sheets(data, archive, name)
            elif any(map(_OFFICE_PARTS.fullmatch, archive.namelist())):
                raise NotATableError(name, Message("an office document other than an xlsx workbook"))
            elif nested:
                raise NotATableError(name, Message("a zip inside a zip"))
            else:
                yield from _members(archive, name, notes)
    except _ZIP_ERRORS as error:
        fault = Message("{file} is damaged or has a password ({cause}). Export it again.", file=name, cause=str(error))
        raise InputError(fault) from error


def _members(archive: zipfile.ZipFile, name: str, notes: list[str]) -> Iterator[Table]:
    # macOS adds a hidden twin of each file that it packs.
    files = [file for file in archive.infolist() if not re.search(r"(?:^|/)(?:\.[^./]|__MACOSX/|$)", file.filename)]
    if len(files) > ARCHIVE_FILES:
        fault = Message("{file} holds more than {count} files. Pack only the exports.", file=name, count=ARCHIVE_FILES)
        raise InputError(fault)
    if sum(file.file_size for file in files) > IMPORT_BYTES:
        raise _too_large(Message("{file}, once unpacked,", file=name))
    for file in files:
        with archive.open(file) as member:
            content = member.read(file.file_size + 1)  # bounded, since the stated size may be false
        try:
            member_name = Message("{member} in {file}", member=file.filename, file=name)
            yield from _tables(content, member_name, notes, nested=True)
        except NotATableError as error:
            notes.append(Message("Left out {file}: it is {kind}.", file=file.filename, kind=error.kind))


def _too_large(name: str) -> InputError:
    fault = Message("{file} is larger than the limit of {size} MB.", file=name, size=IMPORT_BYTES // 1_000_000)
    return InputError(sentences(fault, EXPORT_LESS))


def upload_name(name: str) -> str:
    return one_line(name)[-_NAME_LENGTH:] or Message("The file")
