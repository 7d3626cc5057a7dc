"""`arpent keywords`: the commands that change the pool."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.core.options import FrontEnd
from arpent.core.text import counted, one_line
from arpent.keywords.models.results import KeywordCounts
from arpent.search_console.models import SyncOptions
from arpent.tabular.export.json import to_json
from arpent.ui.cli import keyword_views
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import JsonOption, SiteArgument, remark
from arpent.ui.keyword_counts import count_phrases

if TYPE_CHECKING:
    from arpent.core.progress import OnProgress
    from arpent.db.workspace import Workspace
    from arpent.keywords.models.keywords import MappedKeyword
    from arpent.keywords.models.results import ImportReport, UndoReport

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV, text or xlsx file, or a zip of them.")]
KeywordArgument = Annotated[str, typer.Argument(metavar="KEYWORD", help="In quotes if it has several words.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what the file holds, and change nothing.")]

app = typer.Typer(no_args_is_help=True, help="Import a site's keywords, and see which page serves each.")


@app.command("import")
def import_file(
    site: SiteArgument, file: FileArgument, dry_run: DryRunOption = False, as_json: JsonOption = False
) -> None:
    """Add a list, or an export from Search Console or an SEO tool."""
    from arpent.keywords.actions.imports import import_keywords

    _import(
        lambda workspace, on_progress: import_keywords(workspace, site, file, on_progress, dry_run=dry_run),
        as_json=as_json,
    )


@app.command()
def content(site: SiteArgument, file: FileArgument, dry_run: DryRunOption = False, as_json: JsonOption = False) -> None:
    """Add published content: a URL and its keyword on each row."""
    from arpent.keywords.actions.imports import import_content

    _import(
        lambda workspace, on_progress: import_content(workspace, site, file, on_progress, dry_run=dry_run),
        as_json=as_json,
    )


@app.command()
@with_flags(SyncOptions, SyncOptions.offered(FrontEnd.COMMAND))
def sync(
    site: SiteArgument,
    credentials: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A service account's JSON key, or an authorized user's file. Default: the account of "
            "`arpent google login`, or else the file in GOOGLE_APPLICATION_CREDENTIALS.",
        ),
    ] = None,
    *,
    options: SyncOptions,
    as_json: JsonOption = False,
) -> None:
    """Keep the new days of Search Console, and add their queries and pages."""
    from arpent.search_console.actions.sync import sync_keywords

    _import(
        lambda workspace, on_progress: sync_keywords(workspace, site, credentials, options, on_progress),
        as_json=as_json,
    )


@app.command()
def undo(
    site: SiteArgument,
    import_id: Annotated[
        int | None, typer.Argument(metavar="[IMPORT]", help="Its id in `keywords imports`. Default: the last.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Take back an import. Chosen pages stay."""
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.imports import undo_import
    from arpent.ui.cli.progress import progress_bar

    with open_workspace() as workspace, progress_bar() as on_progress:
        report = undo_import(workspace, site, import_id, on_progress)
    record = report.undone
    undone = f"Undid import {record.id}: {counted(record.rows, 'row')} of {record.file or 'earlier imports'}."
    typer.echo(to_json(report, indent=2) if as_json else f"{one_line(undone)}\n{_pool_line(report)}")


app.add_typer(keyword_views.app)


@app.command()
def assign(
    site: SiteArgument,
    keyword: KeywordArgument,
    url: Annotated[str, typer.Argument(metavar="URL", help="A page of the last audits, or its path.")],
    as_json: JsonOption = False,
) -> None:
    """Choose a keyword's page. Nothing overwrites the choice."""
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.keywords import assign_keyword

    with open_workspace() as workspace:
        _show_target(assign_keyword(workspace, site, keyword, url), as_json=as_json)


@app.command()
def unassign(site: SiteArgument, keyword: KeywordArgument, as_json: JsonOption = False) -> None:
    """Hand a keyword back to automatic mapping."""
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.keywords import unassign_keyword

    with open_workspace() as workspace:
        _show_target(unassign_keyword(workspace, site, keyword), as_json=as_json)


@app.command()
def accept(
    site: SiteArgument,
    keywords: Annotated[
        list[str] | None, typer.Argument(metavar="[KEYWORD...]", help="Default: all that have a likely page.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make likely pages the targets of their keywords."""
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.keywords import accept_keywords

    with open_workspace() as workspace:
        accepted = accept_keywords(workspace, site, keywords or [])
    lines = [one_line(f"{each.keyword} -> {each.target_url}") for each in accepted]
    total = f"Accepted {counted(len(accepted), 'likely page')}."
    typer.echo(to_json(accepted, indent=2) if as_json else "\n".join([*lines, total]))


@app.command()
def remove(
    site: SiteArgument,
    keywords: Annotated[
        list[str], typer.Argument(metavar="KEYWORD...", help="Each in quotes if it has several words.")
    ],
) -> None:
    """Delete keywords, with their figures."""
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.keywords import remove_keywords

    with open_workspace() as workspace:
        typer.echo("\n".join(f"Removed {keyword}" for keyword in remove_keywords(workspace, site, keywords).keywords))


@app.command()
def restore(site: SiteArgument) -> None:
    """Bring back the keywords that were removed last."""
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.keywords import restore_keywords

    with open_workspace() as workspace:
        typer.echo("\n".join(f"Restored {keyword}" for keyword in restore_keywords(workspace, site).keywords))


@app.command()
def index(site: SiteArgument, as_json: JsonOption = False) -> None:
    """Embed the site's pages, and match its keywords by meaning."""
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.keywords import index_site
    from arpent.ui.cli.progress import progress_bar

    with open_workspace() as workspace, progress_bar() as on_progress:
        counts = index_site(workspace, site, on_progress)
    _show_notes(counts)
    typer.echo(to_json(counts, indent=2) if as_json else f"{', '.join(count_phrases(counts))}.")


def _show_notes(counts: KeywordCounts) -> None:
    for note in counts.keyword_notes:
        remark(note)


def _import(action: "Callable[[Workspace, OnProgress], ImportReport]", *, as_json: bool) -> None:
    from arpent.db.workspace import open_workspace
    from arpent.ui.cli.progress import progress_bar

    with open_workspace() as workspace, progress_bar() as on_progress:
        report = action(workspace, on_progress)
    for warning in report.warnings:
        remark(f"Warning: {warning}")
    lines = report.sentences()
    if report.import_id:
        _show_notes(report)
        lines += [_pool_line(report), f"To take it back: arpent keywords undo {report.site} {report.import_id}"]
    typer.echo(to_json(report, indent=2) if as_json else "\n".join(map(one_line, lines)))


def _pool_line(report: "ImportReport | UndoReport") -> str:
    pool = ", ".join(count_phrases(report))
    return f"{report.site}: {pool}. See them with: arpent keywords list {report.site}"


def _show_target(mapped: "MappedKeyword", *, as_json: bool) -> None:
    line = f"{mapped.keyword} -> {mapped.target_url or 'no target'}\n{mapped.reason}"
    typer.echo(to_json(mapped, indent=2) if as_json else line)
