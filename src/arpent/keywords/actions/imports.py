"""Add keywords to a site, from a file, and list or undo those imports."""

from pathlib import Path

from arpent.core.files import read_given
from arpent.core.progress import OnProgress
from arpent.core.sites import read_site
from arpent.core.text import one_line
from arpent.db.workspace import Workspace
from arpent.keywords.coverage.run import count_keywords, cover_by_meaning
from arpent.keywords.imports import run as importing
from arpent.keywords.imports.files import read_content, read_keywords
from arpent.keywords.models.keywords import KeywordImport
from arpent.keywords.models.results import ImportRecord, ImportReport, UndoReport
from arpent.keywords.store.imports import read_imports
from arpent.sites.actions import known_site


def import_keywords(
    workspace: Workspace,
    site: str,
    path: Path,
    on_progress: OnProgress,
    *,
    dry_run: bool = False,
    by_meaning: bool = True,
) -> ImportReport:
    def read(url: str) -> KeywordImport:
        return read_keywords(read_given(path), _name(path), url)

    return add_keywords(workspace, site, read, on_progress, dry_run=dry_run, by_meaning=by_meaning)


def import_content(
    workspace: Workspace, site: str, path: Path, on_progress: OnProgress, *, dry_run: bool = False
) -> ImportReport:
    return add_keywords(
        workspace,
        site,
        lambda url: read_content(read_given(path), _name(path), url),
        on_progress,
        dry_run=dry_run,
        by_meaning=True,
    )


def add_keywords(
    workspace: Workspace,
    site: str,
    read: importing.Read,
    on_progress: OnProgress,
    *,
    dry_run: bool = False,
    by_meaning: bool = False,
) -> ImportReport:
    """Imports what `read` gives. The site need not have been audited. `by_meaning` may take minutes."""
    return importing.run_import(workspace, read_site(site), read, on_progress, dry_run=dry_run, by_meaning=by_meaning)


def then_by_meaning(workspace: Workspace, report: ImportReport, on_progress: OnProgress) -> ImportReport:
    """Matches by meaning what an import has matched by words, and counts again."""
    if not report.import_id:
        return report
    site = known_site(workspace, report.site)
    cover_by_meaning(workspace, site, on_progress)
    return count_keywords(workspace, site).counted_in(report)


def list_imports(workspace: Workspace, site: str) -> list[ImportRecord]:
    """The imports that stand, oldest first."""
    found = known_site(workspace, site)
    with workspace.database.read() as connection:
        return read_imports(connection, found.id)


def undo_import(
    workspace: Workspace, site: str, import_id: int | None = None, on_progress: OnProgress = lambda progress: None
) -> UndoReport:
    """Takes back one import, by default the last."""
    return importing.undo_import(workspace, known_site(workspace, site), import_id, on_progress)


def _name(path: Path) -> str:
    return one_line(path.name)
