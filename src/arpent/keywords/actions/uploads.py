"""Read files that came over the network, as their bytes and their name."""

from functools import partial

from arpent.core.text import one_line
from arpent.db.workspace import Workspace
from arpent.harvests.vendor.lists import read_vendors
from arpent.keywords.actions.imports import add_keywords
from arpent.keywords.imports.files import read_content, read_keywords
from arpent.keywords.models.results import ImportReport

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
