"""`arpent extractors list`: a site's own extractors, and what each has found."""

from typing import TYPE_CHECKING

from arpent.audits.models.extraction import ExtractorTotals
from arpent.core.messages import Message
from arpent.core.options import Options
from arpent.core.paging import Rows
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: Options) -> Rows[ExtractorTotals]:
    from arpent.audits.actions.extraction import list_extractors

    return list_extractors(workspace, site)


LISTING = SiteListing(
    command="extractors list",
    title=Message("Extractors"),
    help="List a site's extractors, with the number of pages on which each found something.",
    section=Section.PAGES,
    row=ExtractorTotals,
    columns=[
        Column("name", Message("Name")),
        Column("expression", Message("Expression")),
        Column("pages", Message("Found on"), Shape.NUMBER),
        Column("pages_without", Message("Missing on"), Shape.NUMBER),
        Column("pages_not_read", Message("Not read"), Shape.NUMBER),
    ],
    action=_rows,
    empty=Message("This site has no extractor. One reads a value from each page, such as a price or an author."),
    template="sites/extractors.html",
)
