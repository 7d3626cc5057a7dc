"""`arpent logs`: the commands on server logs that are not plain listings."""

from pathlib import Path
from typing import Annotated

import typer

from arpent.core.errors import InputError
from arpent.core.options import FrontEnd
from arpent.core.text import counted, one_line
from arpent.logs.models import LogSummary, Period
from arpent.tabular.export.json import to_json
from arpent.ui.cli.listings import show_listing
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import Format, FormatOption, JsonOption, OutputOption, SiteArgument, remark
from arpent.ui.cli.progress import progress_bar
from arpent.ui.listings.log_pages import FINDINGS
from arpent.ui.listings.log_summary import LISTING
from arpent.ui.log_imports import import_lines

app = typer.Typer(no_args_is_help=True, help="Import a site's server logs, and see what crawlers really ask for.")


@app.command("import")
def import_files(
    site: SiteArgument,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Access logs, plain or gzip.")],
    force: Annotated[bool, typer.Option("--force", help="Import a log that seems to be another site's.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Add crawlers' requests from Apache, nginx, JSON or W3C logs. No request is counted twice."""
    from arpent.db.workspace import open_workspace
    from arpent.logs import actions

    with open_workspace() as workspace, progress_bar() as on_progress:
        reports = actions.import_files(workspace, site, files, on_progress, force=force)
    if as_json:
        typer.echo(to_json(reports))
    said: set[str] = set()  # a year of files may each give the same warning
    for report in reports:
        result, *doubts = import_lines(report)
        if not as_json:
            typer.echo(one_line(result))
        for doubt in doubts:
            if doubt not in said or not report.whole or report.unreadable:
                remark(doubt)
        said.update(doubts)
    if not all(report.whole for report in reports):
        raise typer.Exit(1)


@app.command()
@with_flags(Period, Period.offered(FrontEnd.COMMAND))
def summary(
    site: SiteArgument,
    *,
    options: Period,
    format: FormatOption = None,
    as_json: JsonOption = False,
    output: OutputOption = None,
) -> None:
    """Total each crawler's requests, and say what Google skips and what it wastes them on."""
    from arpent.db.workspace import open_workspace
    from arpent.logs.actions import summarise_logs
    from arpent.tabular.export.files import export

    format = Format.JSON if as_json or (not format and output and output.suffix.lower() == ".json") else format
    if format is not Format.JSON and (output or format not in (None, Format.TABLE)):
        show_listing(LISTING, site, options, format, output)
        return
    with open_workspace() as workspace:
        found = summarise_logs(workspace, site, options)
    if format is not Format.JSON:
        _show(found)
    elif output:
        export(output, lambda file: file.writelines([to_json(found).encode()]))
    else:
        typer.echo(to_json(found))


def _show(found: LogSummary) -> None:
    from arpent.core.paging import Rows
    from arpent.tabular.export.text import text_lines

    if found.hits:
        spent = ", ".join(f"{share:.0%} on {name}" for name, share in found.shares.items())
        typer.echo(f"{counted(found.hits, 'hit')} from {found.first_day} to {found.last_day}: {spent}.\n")
        typer.echo("".join(text_lines(LISTING.screen_table(Rows(lambda: found.crawlers)), None)))
        for finding, totals in found.findings.items():
            count = "cannot tell" if totals.count is None else f"{totals.count:,}"
            typer.echo(f"{FINDINGS[finding]}: {count}" + f" (logs pages --show {finding})" * bool(totals.count))
            typer.echo("".join(f"  {url}\n" for url in totals.examples[:3]), nl=False)
    for caveat in found.caveats:
        remark(caveat)


@app.command()
def remove(site: SiteArgument, yes: Annotated[bool, typer.Option("--yes", help="Confirm.")] = False) -> None:
    """Forget all that the site's logs gave. The log files themselves are not touched."""
    from arpent.db.workspace import open_workspace
    from arpent.logs.actions import remove_logs

    if not yes:
        raise InputError(
            "This forgets the totals of every imported log, and only the files can restore them. Add --yes."
        )
    with open_workspace() as workspace:
        typer.echo(f"Removed {counted(remove_logs(workspace, site), 'hit')}.")
