"""`arpent logs pages`: the addresses that crawlers asked for."""

from typing import TYPE_CHECKING

from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.logs.models import Finding, LoggedPage, LoggedPageFilters
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace

FINDINGS: dict[str, str] = {
    Finding.NEVER_ASKED: Message("Not asked for by Google"),
    Finding.UNLINKED: Message("Asked for by Google, with no link"),
    Finding.CRAWLER_ERROR: Message("Error met only by crawlers"),
}


def _rows(workspace: "Workspace", site: str, filters: LoggedPageFilters) -> Rows[LoggedPage]:
    from arpent.logs.actions import list_logged_pages

    return list_logged_pages(workspace, site, filters)


LISTING = SiteListing(
    command="logs pages",
    title=Message("Requested pages"),
    help="List the addresses that search and AI crawlers asked for, from the imported server logs.",
    section=Section.PERFORMANCE,
    row=LoggedPage,
    columns=[
        Column("url", Message("Address"), Shape.URL),
        Column("hits", Message("Requests"), Shape.NUMBER),
        Column("statuses", Message("Statuses"), Shape.NUMBER),
        Column("last_hit", Message("Last request"), Shape.DATE),
        Column("in_inventory", Message("Audited"), Shape.LABEL),
        Column("findings", Message("Finding"), Shape.LABEL),
    ],
    action=_rows,
    empty=Message("Only impostors are in the logs."),
    filters=LoggedPageFilters,
    labels=FINDINGS | {"show": Message("All addresses")},
    tool="list_logged_pages",
    template="sites/logs.html",
)
