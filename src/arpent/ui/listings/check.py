"""The results of `arpent check`. The app, the API and MCP list those that a site has kept."""

from typing import TYPE_CHECKING

from arpent.audits.models.checks import CheckedUrl, CheckFilters
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.tabular.export.tables import Table
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: CheckFilters) -> Rows[CheckedUrl]:
    from arpent.audits.actions.checks import list_checked

    return list_checked(workspace, site, filters)


def _terminal(rows: Rows[CheckedUrl]) -> Table:
    def said(row: CheckedUrl) -> str:
        remarks = [f"Redirects to {row.final_url}"] * bool(row.hops) + ["Not indexable"] * (not row.indexable)
        return row.reason or ". ".join(remarks)

    cells = (
        (row.url, "ok" if row.ok else "FAILED", str(row.first_status or ""), row.hops, said(row)) for row in rows.read()
    )
    return Table("", ["URL", "Result", "Status", "Hops", "Details"], cells)


LISTING = SiteListing(
    command="check",
    title=Message("URL check"),
    help="List the results of the last list of URLs or redirect map that was checked for a site.",
    section=Section.CHANGES,
    row=CheckedUrl,
    columns=[
        Column("url", Message("URL"), Shape.URL),
        Column("first_status", Message("Status"), Shape.STATUS),
        Column("status", Message("Final status"), Shape.STATUS, on_screen=False),
        Column("final_url", Message("Final address"), Shape.URL, on_screen=False),
        Column("hops", Message("Redirects"), Shape.NUMBER),
        Column("expected", Message("Expected target"), Shape.URL),
        Column("indexable", Message("Indexable"), Shape.LABEL, on_screen=False),
        Column("ok", Message("Result"), Shape.LABEL),
        Column("reason", Message("Reason")),
    ],
    action=_rows,
    empty=Message("No list of URLs has been checked for this site."),
    filters=CheckFilters,
    tool="list_checked_urls",
    has_command=False,
    template="sites/check.html",
    terminal=_terminal,
)
