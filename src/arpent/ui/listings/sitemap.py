"""The pages of the sitemap that `arpent sitemap` writes."""

from typing import TYPE_CHECKING

from arpent.audits.models.sitemaps import SitemapPage
from arpent.core.messages import Message
from arpent.core.options import Options
from arpent.core.paging import Rows
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: Options) -> Rows[SitemapPage]:
    from arpent.audits.actions.structure import list_sitemap_pages

    return list_sitemap_pages(workspace, site)


LISTING = SiteListing(
    command="sitemap",
    title=Message("Sitemap"),
    help="List the indexable pages that belong in a site's sitemap, and whether its own sitemap has each.",
    section=Section.PAGES,
    row=SitemapPage,
    columns=[
        Column("url", Message("Page"), Shape.PAGE),
        Column("in_sitemap", Message("Already listed"), Shape.LABEL),
    ],
    action=_rows,
    empty=Message("No indexable page is known."),
    tool="list_sitemap_pages",
    has_command=False,
    template="sites/sitemap.html",
)
