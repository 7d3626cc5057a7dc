"""`arpent logs summary`: what each crawler spends its requests on."""

from typing import TYPE_CHECKING

from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.logs.models import CrawlerTotals, Period
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing
from arpent.ui.listings.log_pages import FINDINGS

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, period: Period) -> Rows[CrawlerTotals]:
    from arpent.logs.actions import list_crawlers

    return list_crawlers(workspace, site, period)


LISTING = SiteListing(
    command="logs summary",
    title=Message("Server logs"),
    help="Total each search and AI crawler's requests, from the imported server logs, and say what Google skips.",
    section=Section.PERFORMANCE,
    row=CrawlerTotals,
    columns=[
        Column("crawler", Message("Crawler")),
        Column("owner", Message("Owner"), on_screen=False),
        Column("use", Message("Use"), on_screen=False),
        Column("hits", Message("Requests"), Shape.NUMBER),
        Column("verified", Message("Verified"), Shape.NUMBER),
        Column("impostors", Message("Impostors"), Shape.NUMBER),
        Column("redirects", Message("Redirects"), Shape.NUMBER),
        Column("errors", Message("Errors"), Shape.NUMBER),
        Column("with_parameters", Message("Parameters"), Shape.NUMBER),
        Column("last_hit", Message("Last request"), Shape.DATE),
    ],
    action=_rows,
    empty=Message("Only impostors are in the logs."),
    filters=Period,
    labels=FINDINGS,
    tool="summarise_logs",
    has_command=False,
    template="sites/logs.html",
)
