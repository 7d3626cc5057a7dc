"""Read files that came over the network, as their bytes and their name."""

from functools import partial

from arpent.db.workspace import Workspace
from arpent.keywords.actions.imports import add_keywords
from arpent.keywords.imports.files import read_content, read_keywords
from arpent.keywords.models.results import ImportReport
from arpent.tabular.tables import upload_name


def upload_keywords(workspace: Workspace, site: str, data: bytes, name: str, *, dry_run: bool = False) -> ImportReport:
    read = partial(read_keywords, data, upload_name(name))
    return add_keywords(workspace, site, read, lambda progress: None, dry_run=dry_run)


def upload_content(workspace: Workspace, site: str, data: bytes, name: str, *, dry_run: bool = False) -> ImportReport:
    read = partial(read_content, data, upload_name(name))
    return add_keywords(workspace, site, read, lambda progress: None, dry_run=dry_run)
