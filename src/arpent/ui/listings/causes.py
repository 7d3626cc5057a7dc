"""`arpent causes`: a site's findings, grouped by the edit that would mend them."""

from typing import TYPE_CHECKING

from arpent.audits.models.causes import Cause, CauseFilters, CauseState
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.tabular.export.tables import Cell, Table
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def _rows(workspace: "Workspace", site: str, filters: CauseFilters) -> Rows[Cause]:
    from arpent.audits.actions.causes import list_causes

    return list_causes(workspace, site, filters)


def _advice(cause: Cause) -> str:
    from arpent.audits.actions.rules import known_rule

    return known_rule(cause.issue).advice


def standing(cause: Cause) -> str:
    """Says in a terminal where the work on a cause stands."""
    said = cause.state.replace("-", " "), cause.verdict, cause.new and "new", not cause.in_report and "left out"
    return ", ".join(each for each in said if each)


def _terminal(rows: Rows[Cause]) -> Table:
    causes = list(rows.read())
    columns: dict[str, list[Cell]] = {
        "Id": [cause.id for cause in causes],
        "Severity": ["intended" if cause.intended else cause.severity.value for cause in causes],
        "Cause": [cause.summary for cause in causes],
        "Pages": [cause.pages for cause in causes],
    }
    if any(cause.clicks is not None for cause in causes):
        columns["Clicks"] = [cause.clicks for cause in causes]
    if any(standing(cause) != "to do" for cause in causes):
        columns["State"] = [standing(cause) for cause in causes]
    return Table("Causes", list(columns), list(zip(*columns.values(), strict=True)))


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
        Column("state", Message("State"), Shape.LABEL),
        Column("verdict", Message("Verdict")),
        Column("note", Message("Your note")),
        Column("in_report", Message("Show it in the report"), Shape.LABEL),
        Column("new", Message("New cause"), Shape.LABEL),
    ],
    action=_rows,
    empty=Message("No issue was found."),
    filters=CauseFilters,
    labels={
        "state": Message("All states"),
        CauseState.TO_DO: Message("To do"),
        CauseState.IN_HAND: Message("In hand"),
        CauseState.DONE: Message("Done"),
    },
    template="sites/causes.html",
    terminal=_terminal,
)
