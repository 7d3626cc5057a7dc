"""`arpent ignore`."""

from dataclasses import astuple, fields
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.core.text import counted
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Table
from arpent.ui.cli.groups import DefaultAddGroup
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit, remark

if TYPE_CHECKING:
    from arpent.audits.models.ignores import Ignore

IssueArgument = Annotated[str, typer.Argument(metavar="ISSUE", help="An id from `arpent rules`.")]
PatternArgument = Annotated[
    str | None, typer.Argument(metavar="[PATTERN]", help="Such as '/blog/*', or a page's URL. Default: every page.")
]


app = typer.Typer(
    cls=DefaultAddGroup,
    no_args_is_help=True,
    help="Leave an issue out of the counts: arpent ignore SITE ISSUE [PATTERN] [--why TEXT]",
)


@app.command()
def add(
    site: SiteArgument,
    issue: IssueArgument,
    pattern: PatternArgument = None,
    why: Annotated[str, typer.Option(metavar="TEXT", help="The reason, which is kept with the issue.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Ignore an issue, now and in later crawls. The word `add` may be left out."""
    from arpent.audits.actions.ignores import ignore_issue
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        ignore = ignore_issue(workspace, site, issue, pattern, why)
    typer.echo(to_json(ignore, indent=2) if as_json else f"Ignoring {_described(ignore)}")
    if not ignore.pages and "*" not in ignore.pattern:
        remark("It hides nothing now. A pattern with no * names one page; end it with * for those under it too.")


@app.command("list")
def list_(
    site: Annotated[str | None, typer.Argument(metavar="[SITE]", help="Default: every site.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what is ignored, and why."""
    from arpent.audits.actions.ignores import list_ignores
    from arpent.audits.models.ignores import Ignore
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        found = list_ignores(workspace, site)
    rows = [(each.site, each.issue, each.pattern, each.pages, each.why) for each in found]
    listing = Listing(
        records=lambda: found,
        table=lambda: Table("Ignored", [field.name for field in fields(Ignore)], map(astuple, found)),
        screen=lambda: Table("Ignored", ["Site", "Issue", "Pattern", "Pages", "Why"], rows),
        when_empty="No issue is ignored.",
    )
    emit(listing, Format.JSON if as_json else format, output)


@app.command()
def remove(site: SiteArgument, issue: IssueArgument, pattern: PatternArgument = None) -> None:
    """Count an issue again. With no pattern, wherever it is ignored."""
    from arpent.audits.actions.ignores import remove_ignores
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        for ignore in remove_ignores(workspace, site, issue, pattern):
            typer.echo(f"No longer ignoring {_described(ignore)}")


def _described(ignore: "Ignore") -> str:
    from arpent.core.url_patterns import EVERY_PAGE

    where = "every page" if ignore.pattern == EVERY_PAGE else ignore.pattern
    return f"{ignore.issue} on {where} of {ignore.site} ({counted(ignore.pages, 'page')})"
