"""`arpent clicks`: search clicks by day."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.paging import Rows
from arpent.search_console.models import ClickFilters, DayClicks
from arpent.ui.listings.listing import Column, Section, Shape, SiteListing

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace

_NO_DAY = sentences(
    Message("No day of Search Console is stored for this site."), CommandHint("Start with: arpent keywords sync SITE")
)


def _rows(workspace: "Workspace", site: str, filters: ClickFilters) -> Rows[DayClicks]:
    from arpent.search_console.actions.clicks import click_history

    history = click_history(workspace, site, filters)
    if history is None:
        return Rows(list, why_empty=_NO_DAY)
    summary = {"property": history.property, "clicks": history.clicks, "impressions": history.impressions}
    trend = {"trend": asdict(history.trend) if history.trend else None}
    return Rows(lambda: reversed(history.days), history.caveats, summary=summary | trend)


LISTING = SiteListing(
    command="clicks",
    title=Message("Search clicks"),
    help="List the search clicks of each day, from Search Console, newest first. A day that is not stored has nulls.",
    section=Section.PERFORMANCE,
    row=DayClicks,
    columns=[
        Column("day", Message("Day"), Shape.DATE),
        Column("clicks", Message("Clicks"), Shape.NUMBER),
        Column("impressions", Message("Impressions"), Shape.NUMBER),
        Column("position", Message("Position"), Shape.NUMBER, decimals=1),
    ],
    action=_rows,
    empty=_NO_DAY,
    filters=ClickFilters,
    template="sites/clicks.html",
)
