"""`arpent causes`: a site's findings, grouped by the edit that would mend them."""

from typing import TYPE_CHECKING

from arpent.audits.models.causes import Cause, CauseFilters
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.tabular.export.tables import Table
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: CauseFilters) -> Rows[Cause]:
    from arpent.audits.actions.causes import list_causes

    return list_causes(workspace, site, filters)


def _advice(cause: Cause) -> str:
    from arpent.audits.actions.rules import known_rule

    return known_rule(cause.issue).advice


def _terminal(rows: Rows[Cause]) -> Table:
    causes = list(rows.read())
    width = 5 if any(cause.clicks is not None for cause in causes) else 4
    cells = [
        [cause.id, "intended" if cause.intended else cause.severity.value, cause.summary, cause.pages, cause.clicks]
        for cause in causes
    ]
    return Table("Causes", ["Id", "Severity", "Cause", "Pages", "Clicks"][:width], [row[:width] for row in cells])


LISTING = SiteListing(
    command="causes",
    title=Message("Causes"),
    help="""List what to fix in an audited site, the most harmful first: one line for the findings that one edit mends.

    The list of pages takes a cause's id, to give all of its pages.
    """,
    section=Section.OVERVIEW,
    row=Cause,
    columns=[
        Column("severity", Message("Severity"), Shape.LABEL),
        Column("summary", Message("Cause")),
        Column("pages", Message("Pages"), Shape.NUMBER),
        Column("clicks", Message("Clicks"), Shape.NUMBER),
        Column("where", Message("Where")),
        Column("examples", Message("Examples"), Shape.PAGE),
        Column("advice", Message("Advice"), value=_advice),
        Column("intended", Message("Seems intended"), Shape.LABEL),
        Column("issue", Message("Issue")),
        Column("id", Message("Id")),
    ],
    action=_rows,
    empty=Message("No issue was found."),
    filters=CauseFilters,
    template="sites/causes.html",
    terminal=_terminal,
)
