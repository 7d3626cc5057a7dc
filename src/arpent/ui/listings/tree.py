"""`arpent tree`: a site's totals by folder."""

from typing import TYPE_CHECKING

from arpent.audits.models.folders import Folder, TreeFilters
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: TreeFilters) -> Rows[Folder]:
    from arpent.audits.actions.structure import list_folders

    return list_folders(workspace, site, filters)


LISTING = SiteListing(
    command="tree",
    title=Message("Folders"),
    help="Total a site's pages, indexable pages, issues and clicks by folder.",
    section=Section.PAGES,
    row=Folder,
    columns=[
        Column("path", Message("Folder")),
        Column("depth", Message("Depth"), Shape.NUMBER, on_screen=False),
        Column("pages", Message("Pages"), Shape.NUMBER),
        Column("indexable", Message("Indexable"), Shape.NUMBER),
        Column("issues", Message("Issues"), Shape.NUMBER),
        Column("errors", Message("Errors"), Shape.NUMBER),
        Column("clicks", Message("Clicks"), Shape.NUMBER),
    ],
    action=_rows,
    empty=Message("No page is stored for this site."),
    filters=TreeFilters,
    tool="list_folders",
    template="sites/tree.html",
)
