"""`arpent schedule`."""

from dataclasses import astuple, fields
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError
from arpent.core.options import FrontEnd
from arpent.jobs.models import Schedule
from arpent.search_console.models import SyncOptions
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Table
from arpent.ui.cli.groups import DefaultAddGroup
from arpent.ui.cli.jobs import warn_if_no_worker
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace

_CRON_HELP = "In quotes: 'minute hour day month weekday'."
_TimezoneOption = Annotated[str, typer.Option(metavar="NAME", help="Such as Europe/Paris.")]

app = typer.Typer(
    cls=DefaultAddGroup, no_args_is_help=True, help="Audit or refresh at set times: arpent schedule SITE '0 3 * * 1'"
)


@app.command()
@with_flags(AuditOptions, AuditOptions.offered(FrontEnd.COMMAND, FrontEnd.SCHEDULE))
def add(
    site: SiteArgument,
    cron: Annotated[list[str], typer.Argument(metavar="CRON", help=_CRON_HELP)],
    timezone: _TimezoneOption = "UTC",
    *,
    options: AuditOptions,
    as_json: JsonOption = False,
) -> None:
    """Add a schedule. The word `add` can be left out."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.schedules import schedule_audit

    expression = _quoted(cron)
    with open_workspace() as workspace:
        made = schedule_audit(workspace, site, expression, options, allow_private=True, timezone=timezone)
        _show(workspace, [made], as_json=as_json)


@app.command()
def refresh(
    cron: Annotated[str, typer.Argument(metavar="CRON", help=_CRON_HELP)],
    products: Annotated[
        list[str] | None, typer.Argument(metavar="PRODUCT...", help="Default: all, at each tick.")
    ] = None,
    timezone: _TimezoneOption = "UTC",
    as_json: JsonOption = False,
) -> None:
    """Refresh harvested documentation at set times."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.refreshes import schedule_refresh

    with open_workspace() as workspace:
        made = schedule_refresh(workspace, products or (), cron, allow_private=True, timezone=timezone)
        _show(workspace, made, as_json=as_json)


@app.command()
def retry(
    cron: Annotated[list[str] | None, typer.Argument(metavar="CRON", help="Default: every night at 3.")] = None,
    timezone: _TimezoneOption = "UTC",
    as_json: JsonOption = False,
) -> None:
    """Try again each product whose status is needs_recrawl, every night."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.refreshes import NIGHTLY, schedule_retry

    with open_workspace() as workspace:
        made = schedule_retry(workspace, _quoted(cron or [NIGHTLY]), allow_private=True, timezone=timezone)
        _show(workspace, [made], as_json=as_json)


@app.command()
@with_flags(SyncOptions, SyncOptions.offered(FrontEnd.COMMAND, FrontEnd.SCHEDULE))
def sync(
    site: SiteArgument,
    cron: Annotated[list[str], typer.Argument(metavar="CRON", help=_CRON_HELP)],
    timezone: _TimezoneOption = "UTC",
    *,
    options: SyncOptions,
    as_json: JsonOption = False,
) -> None:
    """Sync a site from Search Console at set times, with the account of `arpent google login`."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.syncs import schedule_sync
    from arpent.sites.actions import known_site

    with open_workspace() as workspace:
        made = schedule_sync(workspace, known_site(workspace, site), _quoted(cron), timezone, options)
        _show(workspace, [made], as_json=as_json)


def _quoted(cron: list[str]) -> str:
    if len(cron) > 1:
        raise InputError("Put the cron expression in quotes, such as '0 3 * * 1', or the shell takes it apart.")
    return cron[0]


def _show(workspace: "Workspace", schedules: list[Schedule], *, as_json: bool) -> None:
    for made in schedules:
        what = f"{made.kind} {made.subject} at '{made.cron}' ({made.timezone})"
        typer.echo(to_json(made) if as_json else f"Schedule {made.id}: {what}. Next: {made.next_at}")
    warn_if_no_worker(workspace)


@app.command("list")
def list_(format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """List the schedules."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.schedules import list_schedules

    with open_workspace() as workspace:
        found = list_schedules(workspace)
    headings = ["Id", "Kind", "Subject", "Cron", "Time zone", "Next (UTC)", "Last (UTC)", "Options"]
    rows = [(*astuple(each)[:-1], to_json(each.options) if each.options else "") for each in found]
    listing = Listing(
        records=lambda: found,
        table=lambda: Table("Schedules", [field.name for field in fields(Schedule)], rows),
        screen=lambda: Table("Schedules", headings, rows),
        when_empty="No schedule yet. Start with: arpent schedule example.com '0 3 * * 1'",
    )
    emit(listing, Format.JSON if as_json else format, output)


@app.command()
def remove(which: Annotated[str, typer.Argument(metavar="ID|SITE|PRODUCT")]) -> None:
    """Remove one schedule, or all those of a site or a product."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.schedules import remove_schedules

    with open_workspace() as workspace:
        for schedule in remove_schedules(workspace, which):
            typer.echo(f"Removed schedule {schedule.id}: {schedule.kind} {schedule.subject} at '{schedule.cron}'")
