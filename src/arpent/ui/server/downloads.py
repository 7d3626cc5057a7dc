"""Files to download. Each is written whole before its first byte is sent, so a fault never passes for a short file."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from enum import StrEnum
from functools import partial
from tempfile import TemporaryFile
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import Response
from fastapi.responses import StreamingResponse

from arpent.audits.actions.browse import matching_pages
from arpent.audits.actions.structure import build_sitemap
from arpent.audits.models.views import PageQuery
from arpent.core import limits
from arpent.core.errors import StorageError
from arpent.core.messages import Message
from arpent.core.options import Options
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.harvests.actions.browse import product_detail, write_product_zip
from arpent.harvests.actions.chunks import write_chunks
from arpent.keywords.actions.browse import matching_keywords, matching_rivals
from arpent.keywords.models.views import KeywordFacet, KeywordQuery
from arpent.tabular.export.csv import write_csv
from arpent.tabular.export.json import json_list
from arpent.tabular.export.tables import Table
from arpent.tabular.export.xlsx import write_xlsx
from arpent.ui.keyword_tables import CANNIBALISATION, KEYWORDS
from arpent.ui.listings.listing import SiteListing
from arpent.ui.listings.workbook import site_workbook

MEDIA_TYPES = {
    "conf": "text/plain",
    "csv": "text/csv",
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
    "md": "text/markdown",
    "pdf": "application/pdf",
    "xml": "application/xml",
    "zip": "application/zip",
}


class FileFormat(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"


def pages_file(workspace: Workspace, site: Site, query: PageQuery, format: FileFormat) -> Response:
    read = partial(matching_pages, workspace, site.key, query)
    return tables_file(f"{site.key}-pages", format, read, lambda: site_workbook(workspace, site.key, query, read))


def listing_file(
    workspace: Workspace, site: Site, listing: SiteListing, filters: Options, format: FileFormat
) -> Response:
    rows = listing.rows(workspace, site.key, filters)
    return tables_file(f"{site.key}-{listing.slug}", format, rows.read, lambda: listing.sheets(rows))


def keywords_file(workspace: Workspace, site: Site, query: KeywordQuery, format: FileFormat) -> Response:
    if query.view is KeywordFacet.CANNIBALISATION:
        rivals = partial(matching_rivals, workspace, site.key, query)
        return tables_file(f"{site.key}-cannibalisation", format, rivals, lambda: [CANNIBALISATION.table(rivals())])
    read = partial(matching_keywords, workspace, site.key, query)
    return tables_file(f"{site.key}-keywords", format, read, lambda: [KEYWORDS.table(read())])


def sitemap_file(workspace: Workspace, site: Site) -> Response:
    """Answers with the sitemap, or with a zip if it takes several files."""
    files = build_sitemap(workspace, site.key).files

    def write(file: BinaryIO) -> str:
        if len(files) == 1:
            [(name, write_whole)] = files.items()
            write_whole(file)
            return name
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for name, write_part in files.items():
                with archive.open(name, "w") as member:
                    write_part(cast(BinaryIO, member))
        return "sitemap.zip"

    return download(write)


def product_file(workspace: Workspace, product_id: int, *, offline: bool) -> Response:
    return download(partial(write_product_zip, workspace, product_id, offline=offline))


def chunks_file(workspace: Workspace, product_id: int, max_tokens: int, *, changes: bool) -> Response:
    key = product_detail(workspace, product_id).key

    def write(file: BinaryIO) -> str:
        write_chunks(workspace, [key], file, max_tokens, changes=changes)
        return f"{key}-{'changes' if changes else 'chunks'}.jsonl"

    return download(write)


def tables_file(
    stem: str, format: FileFormat, records: Callable[[], Iterable[object]], tables: Callable[[], Iterable[Table]]
) -> Response:
    """Answers with a listing in this format. CSV holds the first table."""

    def write(file: BinaryIO) -> str:
        if format is FileFormat.XLSX:
            write_xlsx(file, tables())
        elif format is FileFormat.JSON:
            file.writelines(line.encode() for line in json_list(records()))
        else:
            write_csv(file, next(iter(tables())))
        return f"{stem}.{format}"

    return download(write)


def download(write: Callable[[BinaryIO], str]) -> Response:
    """Answers with the file that `write` fills, under the name that it returns."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(TemporaryFile())
            name = re.sub(r"[^A-Za-z0-9._-]+", "-", write(file))
        except OSError as error:
            said = Message("The server cannot write the file: {cause}. Check its TMPDIR.", cause=error.strerror)
            raise StorageError(said) from None
        headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(file.seek(0, 2))}
        stack.pop_all()
    return StreamingResponse(_parts(file), headers=headers, media_type=MEDIA_TYPES[name.rpartition(".")[2]])


def _parts(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, limits.MIB), b"")
