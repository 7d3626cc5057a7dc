"""`arpent keywords subjects`: the gaps, grouped into pages to write."""

from typing import TYPE_CHECKING

from arpent.core.messages import Message
from arpent.core.options import Options
from arpent.core.paging import Rows
from arpent.keywords.models.results import GapSubject
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: Options) -> Rows[GapSubject]:
    from arpent.keywords.actions.keywords import list_subjects

    return list_subjects(workspace, site)


LISTING = SiteListing(
    command="keywords subjects",
    title=Message("Pages to write"),
    help="List a site's keyword gaps by subject, with their volumes. Each subject is one page to write.",
    section=Section.KEYWORDS,
    row=GapSubject,
    columns=[
        Column("subject", Message("Subject")),
        Column("keywords", Message("Keywords"), value=lambda row: ", ".join(row.keywords)),
        Column("volume", Message("Volume"), Shape.NUMBER),
        Column("impressions", Message("Impressions"), Shape.NUMBER),
    ],
    action=_rows,
    empty=Message("No keyword is known to be a gap."),
    tool="list_gap_subjects",
    in_workbook=False,
)
