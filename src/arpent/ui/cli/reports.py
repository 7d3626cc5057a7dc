"""The commands for a client's report: `report`, `brand`, `share` and `cause`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from arpent.audits.models.brands import DEFAULT_DAYS, LOGO_BYTES
from arpent.audits.models.causes import CauseState
from arpent.core.errors import InputError
from arpent.core.files import read_start
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Table
from arpent.ui.cli.groups import DefaultAddGroup
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit, remark
from arpent.ui.cli.serve import HOST, PORT

_Lang = Annotated[str, typer.Option(metavar="en|fr", help="The report's language.")]

share = typer.Typer(
    cls=DefaultAddGroup, no_args_is_help=True, help="Give a client a read-only link to the report: arpent share SITE"
)


def report(
    site: SiteArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Write to this .html or .pdf file.")],
    lang: _Lang = "en",
) -> None:
    """Write one file for a client: what to fix first, what changed, and the keyword map."""
    from arpent.db.workspace import open_workspace
    from arpent.tabular.export.files import export
    from arpent.ui.report import ReportFormat, report_file

    ending = output.suffix.lower()
    if ending in (".xlsx", ".csv", ".docx", ".json"):
        raise InputError("The report is HTML or PDF: name a file that ends in .html or .pdf.")
    with open_workspace() as workspace:
        data = report_file(workspace, site, lang, ReportFormat.PDF if ending == ".pdf" else ReportFormat.HTML)
    export(output, lambda file: file.writelines([data]))
    remark(f"Wrote {output}")


def brand(
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="Your name, or your agency's.")] = None,
    logo: Annotated[Path | None, typer.Option(metavar="FILE", help="A PNG, JPEG, GIF, WebP or SVG image.")] = None,
    colour: Annotated[str | None, typer.Option("--colour", "--color", metavar="HEX", help="Such as 0b6b5d.")] = None,
    no_logo: Annotated[bool, typer.Option("--no-logo", help="Remove the logo.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Set or show the name, logo and colour of your reports. An empty name or colour removes it."""
    from arpent.audits.actions.brand import update_brand
    from arpent.db.workspace import open_workspace

    if logo and no_logo:
        raise InputError("Give --logo or --no-logo, and not both.")
    image = read_start(logo, LOGO_BYTES + 1) if logo else None
    with open_workspace() as workspace:
        found = update_brand(workspace, name=name, colour=colour, logo=image, no_logo=no_logo)
    shown = replace(found, logo=found.logo and found.logo.removeprefix("data:").partition(";")[0])
    lines = f"Name: {shown.name or 'none'}\nColour: {shown.colour or 'the default'}\nLogo: {shown.logo or 'none'}"
    typer.echo(to_json(found, indent=2) if as_json else lines)


def cause(
    site: SiteArgument,
    id: Annotated[str, typer.Argument(metavar="ID", help="From `arpent causes`.")],
    state: Annotated[CauseState | None, typer.Option(help="The next crawl confirms done, or reopens it.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Your note, which the report shows.")] = None,
    leave_out: Annotated[
        bool | None, typer.Option("--leave-out/--in-report", help="Leave it out of the report, or put it back.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Set or show a cause's state and note, and whether the report tells of it."""
    from arpent.audits.actions.causes import update_cause
    from arpent.core.text import counted, without_controls
    from arpent.db.workspace import open_workspace
    from arpent.ui.listings.causes import standing

    in_report = None if leave_out is None else not leave_out
    with open_workspace() as workspace:
        found = update_cause(workspace, site, id, state=state, note=note, in_report=in_report)
    lines = [f"{found.summary} ({counted(found.pages, 'page')})", f"State: {standing(found)}"]
    lines += [f"Note: {found.note}"] * bool(found.note)
    typer.echo(to_json(found, indent=2) if as_json else without_controls("\n".join(lines)))


@share.command()
def add(
    site: SiteArgument,
    days: Annotated[int, typer.Option(metavar="N", help="For how long the link works.")] = DEFAULT_DAYS,
    label: Annotated[str, typer.Option(metavar="TEXT", help="Whom it is for. Only you see this.")] = "",
    lang: _Lang = "en",
    as_json: JsonOption = False,
) -> None:
    """Make a link to the report as it is now. The word `add` may be left out."""
    from arpent.db.workspace import open_workspace
    from arpent.ui.report import link_to_report

    with open_workspace() as workspace:
        shared = link_to_report(workspace, site, lang, days, label, f"http://{HOST}:{PORT}")
    typer.echo(to_json(shared, indent=2) if as_json else shared.url)
    remark(f"Link {shared.id} is shown only now. It works until {shared.expires_at[:10]}, while `arpent serve` runs.")
    if not workspace.settings.public_url:
        remark("Warning: only this machine can open it. For a client, serve arpent with ARPENT_PUBLIC_URL set.")


@share.command("list")
def list_(
    site: SiteArgument, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """List a site's links that still work."""
    from arpent.audits.actions.sharing import list_shared
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        found = list_shared(workspace, site)
    names = ["id", "label", "lang", "created_at", "expires_at"]
    table = Table("Links", names, [[getattr(each, name) for name in names] for each in found])
    listing = Listing(lambda: found, lambda: table, lambda: table, when_empty="No link to this site's report works.")
    emit(listing, Format.JSON if as_json else format, output)


@share.command()
def revoke(site: SiteArgument, id: Annotated[int, typer.Argument(metavar="ID", help="From the list.")]) -> None:
    """End a link at once."""
    from arpent.audits.actions.sharing import revoke_shared
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        typer.echo(f"Link {revoke_shared(workspace, site, id).id} no longer works.")
