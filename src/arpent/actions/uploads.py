"""Read files that came over the network, as their bytes and their name."""

from functools import partial

from arpent.actions.keyword_imports import add_keywords
from arpent.actions.workspace import Workspace
from arpent.model.keyword_results import ImportReport
from arpent.model.text import one_line
from arpent.parse.keyword_files import read_content, read_keywords
from arpent.parse.vendor_lists import read_vendors

_NAME_LENGTH = 200


def upload_keywords(workspace: Workspace, site: str, data: bytes, name: str, *, dry_run: bool = False) -> ImportReport:
    read = partial(read_keywords, data, _shown(name))
    return add_keywords(workspace, site, read, lambda progress: None, dry_run=dry_run)


def upload_content(workspace: Workspace, site: str, data: bytes, name: str, *, dry_run: bool = False) -> ImportReport:
    read = partial(read_content, data, _shown(name))
    return add_keywords(workspace, site, read, lambda progress: None, dry_run=dry_run)


def uploaded_vendors(data: bytes, name: str) -> list[tuple[str, str | None]]:
    return read_vendors(data, _shown(name))


def _shown(name: str) -> str:
    return one_line(name)[-_NAME_LENGTH:] or "The file"
