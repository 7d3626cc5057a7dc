"""`arpent resources`: what a site's pages load."""

from typing import TYPE_CHECKING

from arpent.audits.models.links import ResourceFilters, SiteResource
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.core.references import ResourceKind
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: ResourceFilters) -> Rows[SiteResource]:
    from arpent.audits.actions.links import list_resources

    return list_resources(workspace, site, filters)


LISTING = SiteListing(
    command="resources",
    title=Message("Resources"),
    help="List the images, styles, scripts, fonts, media and frames that a site's pages load, the most used first.",
    section=Section.LINKS,
    row=SiteResource,
    columns=[
        Column("url", Message("Address"), Shape.URL),
        Column("kind", Message("Kind"), Shape.LABEL),
        Column("status", Message("Status"), Shape.STATUS),
        Column("broken", Message("Broken"), Shape.LABEL, on_screen=False),
        Column("bytes", Message("Bytes"), Shape.NUMBER),
        Column("pages", Message("Pages"), Shape.NUMBER),
        Column("width", Message("Width"), Shape.NUMBER),
        Column("height", Message("Height"), Shape.NUMBER),
        Column("alt", Message("Alt text"), on_screen=False),
        Column("first_status", Message("First status"), Shape.STATUS, on_screen=False),
        Column("final_url", Message("Final address"), Shape.URL, on_screen=False),
        Column("content_type", Message("Content type"), on_screen=False),
        Column("detail", Message("Detail")),
        Column("found_on", Message("Used on"), Shape.PAGE, on_screen=False),
        Column("checked_at", Message("Checked"), Shape.DATE, on_screen=False),
    ],
    action=_rows,
    empty=Message("No page that was read loads a resource."),
    filters=ResourceFilters,
    labels={
        "kind": Message("All kinds"),
        ResourceKind.IMAGE: Message("Image"),
        ResourceKind.STYLE: Message("Style sheet"),
        ResourceKind.SCRIPT: Message("Script"),
        ResourceKind.FONT: Message("Font"),
        ResourceKind.MEDIA: Message("Media"),
        ResourceKind.FRAME: Message("Frame"),
    },
    template="sites/resources.html",
)
