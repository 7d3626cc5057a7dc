"""`arpent suggest links`."""

from typing import TYPE_CHECKING

from arpent.audits.models.suggestions import SuggestedLink, SuggestedLinkFilters
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: SuggestedLinkFilters) -> Rows[SuggestedLink]:
    from arpent.audits.actions.suggestions import suggest_links

    return suggest_links(workspace, site, filters)


LISTING = SiteListing(
    command="suggest links",
    title=Message("Suggested links"),
    help="Suggest internal links, each on words that its source already has. Orphans and keywords' targets come first.",
    section=Section.LINKS,
    row=SuggestedLink,
    columns=[
        Column("source", Message("From"), Shape.PAGE),
        Column("target", Message("To"), Shape.PAGE),
        Column("anchor", Message("Link text")),
        Column("reason", Message("Reason")),
    ],
    action=_rows,
    empty=Message("No related page names another's subject without a link to it."),
    filters=SuggestedLinkFilters,
    tool="suggest_links",
    in_workbook=False,
)
