"""`arpent suggest`. Its `links` is a listing like any other, and its `redirects` has two more formats."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from arpent.audits.models.suggestions import Server
from arpent.core.options import Options
from arpent.ui.cli.listings import show_rows
from arpent.ui.cli.output import Format, JsonOption, OutputOption, SiteArgument, check_output, remark
from arpent.ui.listings.suggested_redirects import LISTING

app = typer.Typer(no_args_is_help=True, help="Suggest internal links, and redirects for dead addresses.")

RedirectFormat = StrEnum("RedirectFormat", [each.value for each in (*Format, *Server)])  # type: ignore[misc]


@app.command(help=LISTING.help)
def redirects(
    site: SiteArgument,
    format: Annotated[
        RedirectFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: by the ending of --output, else table."),
    ] = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    from arpent.audits.actions.suggestions import redirect_rules, suggest_redirects
    from arpent.db.workspace import open_workspace
    from arpent.tabular.export.files import export

    with open_workspace() as workspace:
        rows = suggest_redirects(workspace, site)
    if as_json or str(format) not in map(str, Server):
        show_rows(LISTING, rows, Options(), Format.JSON if as_json else Format(format) if format else None, output)
        return
    check_output(Format.TABLE, output)
    lines = redirect_rules(rows, Server(str(format)))
    if output:
        export(output, lambda file: file.writelines(line.encode() for line in lines))
        remark(f"Wrote {output}")
    else:
        sys.stdout.writelines(lines)
    for caveat in rows.caveats:
        remark(f"Warning: {caveat}")
