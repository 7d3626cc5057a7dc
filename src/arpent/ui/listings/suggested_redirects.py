"""The rows of `arpent suggest redirects`."""

from typing import TYPE_CHECKING

from arpent.audits.models.suggestions import SuggestedRedirect
from arpent.core.messages import Message
from arpent.core.options import Options
from arpent.core.paging import Rows
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: Options) -> Rows[SuggestedRedirect]:
    from arpent.audits.actions.suggestions import suggest_redirects

    return suggest_redirects(workspace, site)


LISTING = SiteListing(
    command="suggest redirects",
    title=Message("Suggested redirects"),
    help="Suggest the closest living page for each address that answers 404 or 410, with rules for nginx and Apache.",
    section=Section.LINKS,
    row=SuggestedRedirect,
    columns=[
        Column("url", Message("Dead address"), Shape.URL),
        Column("target", Message("Closest page"), Shape.PAGE),
        Column("reason", Message("Reason")),
    ],
    action=_rows,
    empty=Message("No address that was read answers 404 or 410."),
    tool="suggest_redirects",
    in_workbook=False,
    has_command=False,
    template="sites/suggested_redirects.html",
)
