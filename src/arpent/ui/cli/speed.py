"""`arpent speed`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from arpent.audits.models.speed import PageSpeed, SpeedFilters
from arpent.audits.options import SpeedOptions
from arpent.core.errors import InputError
from arpent.core.options import FrontEnd
from arpent.core.paging import Rows
from arpent.core.text import one_line
from arpent.ui.cli.listings import show_rows
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import Format, FormatOption, JsonOption, OutputOption, SiteArgument, check_output
from arpent.ui.listings.speed import LISTING
from arpent.ui.speed import LABELS


@with_flags(SpeedOptions, SpeedOptions.offered(FrontEnd.COMMAND))
def speed(
    site: SiteArgument,
    *,
    options: SpeedOptions,
    last: Annotated[bool, typer.Option("--last", help="Measure nothing, and list each page's last figures.")] = False,
    history: Annotated[bool, typer.Option("--history", help="Measure nothing, and list all stored figures.")] = False,
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Time one page of each template in Chromium, and name what slows it."""
    from arpent.audits.actions.speed import measure_speed
    from arpent.db.workspace import open_workspace
    from arpent.ui.cli.progress import progress_bar

    format, filters = check_output(Format.JSON if as_json else format, output), SpeedFilters(history=history)
    if (last or history) and options != SpeedOptions():
        raise InputError("--last and --history measure nothing, so they take no option of a measurement.")
    with open_workspace() as workspace:
        if last or history:
            rows, has_failed = LISTING.rows(workspace, site, filters), False
        else:
            with progress_bar() as on_progress:
                found = measure_speed(workspace, site, options, on_progress)
            rows, has_failed = Rows(lambda: found.rows, found.warnings), not found.measured
        show_rows(LISTING, rows, filters, format, output)
        if format is Format.TABLE and not (output or history):
            for row in rows.read():
                if details := [f"  {one_line(line)}" for line in _details(row)]:
                    typer.echo("\n".join(["", f"{row.url} ({row.device})", *details]))
    raise typer.Exit(int(has_failed))


def _details(row: PageSpeed) -> Iterator[str]:
    if row.reason:
        yield f"Not measured: {row.reason}"
    yield from (f"{cause.metric[:3].upper()}: {cause.summary}" for cause in row.causes)
    if crux := row.crux:
        figures = (("LCP", crux.lcp_ms, " ms"), ("INP", crux.inp_ms, " ms"), ("CLS", crux.cls, ""))
        known = ", ".join(f"{name} {value:,}{unit}" for name, value, unit in figures if value is not None)
        yield f"{LABELS[crux.scope]} (Chrome UX Report): {known}"
