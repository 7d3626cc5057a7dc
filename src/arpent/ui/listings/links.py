"""`arpent links`: every link of a site."""

from typing import TYPE_CHECKING

from arpent.audits.models.links import LinkFilters, SiteLink
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.core.references import Position
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace

POSITIONS: dict[str, str] = {
    Position.CONTENT: Message("Content"),
    Position.NAVIGATION: Message("Menu"),
    Position.HEADER: Message("Page header"),
    Position.FOOTER: Message("Footer"),
    Position.ASIDE: Message("Sidebar"),
}


def _rows(workspace: "Workspace", site: str, filters: LinkFilters) -> Rows[SiteLink]:
    from arpent.audits.actions.links import list_links

    return list_links(workspace, site, filters)


def _redirects_to(link: SiteLink) -> str | None:
    return link.final_url if link.status and 300 <= link.status < 400 else None


LISTING = SiteListing(
    command="links",
    title=Message("Links"),
    help="List a site's links, each with its text, its position in the page and its target's status.",
    section=Section.LINKS,
    row=SiteLink,
    columns=[
        Column("source", Message("From"), Shape.PAGE),
        Column("target", Message("To"), Shape.URL),
        Column("anchor", Message("Link text")),
        Column("rel", Message("Relation"), on_screen=False),
        Column("position", Message("Place"), Shape.LABEL),
        Column("status", Message("Status"), Shape.STATUS),
        Column("redirects_to", Message("Redirects to"), Shape.URL, value=_redirects_to),
        Column("final_url", Message("Final address"), Shape.URL, on_screen=False),
        Column("final_status", Message("Final status"), Shape.STATUS, on_screen=False),
        Column("failure", Message("Failure"), on_screen=False),
        Column("fragment", Message("Fragment"), on_screen=False),
        Column("internal", Message("Internal"), Shape.LABEL, on_screen=False),
    ],
    action=_rows,
    empty=Message("No page that was read has a link."),
    filters=LinkFilters,
    labels=POSITIONS,
)
