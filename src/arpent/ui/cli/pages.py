"""`arpent pages`."""

from functools import partial
from typing import Annotated

import typer

from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit


def pages(
    site: SiteArgument,
    issue: Annotated[str | None, typer.Option(metavar="ID", help="Only pages with this issue.")] = None,
    status: Annotated[int | None, typer.Option(metavar="N", help="Only this HTTP status; 0 for no answer.")] = None,
    search: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only pages with this in the URL, title, description or H1.")
    ] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """List or export the pages of an audited site."""
    from arpent.audits.actions.pages import list_pages
    from arpent.audits.actions.rules import known_rule, list_rules
    from arpent.audits.models.pages import PageFilter
    from arpent.db.workspace import open_workspace
    from arpent.ui.page_tables import full_table, screen_table, workbook_tables

    wanted = PageFilter(None if issue is None else known_rule(issue).id, status, search)
    with open_workspace() as workspace:
        read = partial(list_pages, workspace, site, wanted)
        listing = Listing(
            records=read,
            table=lambda: full_table(read()),
            screen=lambda: screen_table(read(), wanted.issue),
            sheets=lambda: workbook_tables(read, list_rules()),
            when_empty="No page is stored for this site." if wanted == PageFilter() else "No page matches.",
        )
        emit(listing, Format.JSON if as_json else format, output)
