"""The results of `arpent speed`. The app, the API and MCP list those that are stored."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from arpent.audits.models.speed import PageSpeed, SpeedFilters
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.tabular.export.tables import Table
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing
from arpent.ui.speed import LABELS

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: SpeedFilters) -> Rows[PageSpeed]:
    from arpent.audits.actions.speed import list_speeds

    return list_speeds(workspace, site, filters)


def _terminal(rows: Rows[PageSpeed]) -> Table:
    def figure(row: PageSpeed, metric: str) -> str:
        value = getattr(row, metric)
        return "-" if value is None else f"{value:,}" + " poor" * (row.ratings[metric] == "poor")

    cells = (
        (row.url, row.device.value, row.measured_at[:10], *(figure(row, name) for name in ("lcp_ms", "cls", "tbt_ms")))
        for row in rows.read()
    )
    return Table("", ["URL", "Device", "Measured", "LCP ms", "CLS", "TBT ms"], cells)


def _of_visitors(name: str) -> Callable[[PageSpeed], Any]:
    return lambda row: row.crux and getattr(row.crux, name)


LISTING = SiteListing(
    command="speed",
    title=Message("Page speed"),
    help="List the last measurement of each page's speed, with its causes. `crux` holds visitors' own figures.",
    section=Section.PERFORMANCE,
    row=PageSpeed,
    columns=[
        Column("url", Message("URL"), Shape.URL),
        Column("template", Message("Template")),
        Column("device", Message("Device"), Shape.LABEL),
        Column("measured_at", Message("Measured"), Shape.DATE),
        *(
            Column(name, name, Shape.NUMBER)
            for name in ("lcp_ms", "cls", "tbt_ms", "fcp_ms", "ttfb_ms", "bytes", "requests")
        ),
        Column("lcp_element", Message("Largest element")),
        Column("causes", Message("Causes"), value=lambda row: [cause.summary for cause in row.causes]),
        Column("reason", Message("Reason")),
        Column("not_loaded", Message("Not loaded")),
        *(Column(f"crux_{name}", name, value=_of_visitors(name)) for name in ("scope", "lcp_ms", "inp_ms", "cls")),
    ],
    action=_rows,
    empty=Message("No page's speed has been measured yet."),
    filters=SpeedFilters,
    labels=LABELS,
    tool="list_page_speeds",
    has_command=False,
    template="sites/speed.html",
    terminal=_terminal,
)
