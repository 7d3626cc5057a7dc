"""`arpent extractors`. Its `list` is a listing."""

from typing import Annotated

import typer

from arpent.ui.cli.output import SiteArgument

app = typer.Typer(no_args_is_help=True, help="Read your own values from each page, such as a price or an author.")


@app.command()
def add(
    site: SiteArgument,
    extractors: Annotated[
        list[str], typer.Argument(metavar="NAME=KIND:EXPRESSION...", help="As for `audit --extract`.")
    ],
) -> None:
    """Add extractors to a site, for its next audits."""
    from arpent.audits.actions.extraction import add_extractors
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        add_extractors(workspace, site, extractors)
    typer.echo("Saved. The next audit of the site reads the values.")


@app.command()
def remove(site: SiteArgument, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Remove an extractor, and its column."""
    from arpent.audits.actions.extraction import remove_extractor
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        remove_extractor(workspace, site, name)
    typer.echo(f"Removed {name}")
