"""A command for each listing of a site."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from arpent.core.options import FrontEnd, Options
from arpent.core.paging import Rows
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit, remark
from arpent.ui.listings.listing import SiteListing
from arpent.ui.listings.registry import LISTINGS


def add_listings(app: typer.Typer) -> None:
    """Adds the commands. That of a group, such as `logs pages`, joins the group that `app` already has."""
    groups = {group.name: group.typer_instance for group in app.registered_groups}
    for listing in LISTINGS:
        if listing.has_command:
            group, _, name = listing.command.rpartition(" ")
            parent = groups[group] if group else app
            assert parent
            parent.command(name, help=inspect.cleandoc(listing.help))(_command(listing))


def show_listing(listing: SiteListing, site: str, filters: Options, format: Format | None, output: Path | None) -> None:
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        show_rows(listing, listing.rows(workspace, site, filters), filters, format, output)


def show_rows(
    listing: SiteListing, rows: Rows[Any], filters: Options, format: Format | None, output: Path | None
) -> None:
    forms = Listing(
        records=rows.read,
        table=lambda: listing.table(rows),
        screen=lambda: listing.screen_table(rows),
        sheets=lambda: listing.sheets(rows),
        when_empty=listing.why_empty(rows, filters) or "Nothing matches.",
    )
    emit(forms, format, output)
    for caveat in rows.caveats:
        remark(f"Warning: {caveat}")


def _command(listing: SiteListing) -> Callable[..., None]:
    @with_flags(listing.filters, listing.filters.offered(FrontEnd.COMMAND), listing.arguments)
    def command(
        site: SiteArgument,
        *,
        options: Options,
        format: FormatOption = None,
        output: OutputOption = None,
        as_json: JsonOption = False,
    ) -> None:
        show_listing(listing, site, options, Format.JSON if as_json else format, output)

    return command
