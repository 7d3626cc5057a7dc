"""`arpent compare`: what differs between two sites, path by path."""

from typing import TYPE_CHECKING

from arpent.audits.models.hosts import CompareFilters, PathChange
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.tabular.export.tables import Table
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: CompareFilters) -> Rows[PathChange]:
    from arpent.audits.actions.hosts import compare_sites

    return compare_sites(workspace, site, filters)


def _fields(change: PathChange) -> list[str]:
    from arpent.ui.changes import differences

    return list(differences(change))


def _terminal(rows: Rows[PathChange]) -> Table:
    from arpent.ui.changes import screen_row

    cells = (screen_row(change, change.path) for change in rows.read())
    return Table("", ["Path", f"On {rows.summary['other']}", "Clicks", "Details"], cells)


LISTING = SiteListing(
    command="compare",
    title=Message("Compare two sites"),
    help="List the pages that differ between two audited sites, such as a live site and its staging copy.",
    section=Section.CHANGES,
    row=PathChange,
    columns=[
        Column("path", Message("Path")),
        Column("url", Message("URL")),
        Column("change", Message("Change")),
        Column("harm", Message("Harm")),
        Column("clicks", Message("Clicks"), Shape.NUMBER),
        Column("keywords", Message("Keywords")),
        Column("issues_new", Message("New issues")),
        Column("issues_fixed", Message("Issues fixed")),
        Column("fields", Message("Details"), value=_fields),
    ],
    action=_rows,
    empty=Message("No page differs, of those that both crawls saw."),
    filters=CompareFilters,
    arguments=["other"],
    tool="compare_sites",
    in_workbook=False,  # it takes a second site
    template="sites/compare.html",
    terminal=_terminal,
)
