"""A site's workbook: its pages and their issues, then a sheet for each listing that has rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from arpent.audits.actions.extraction import extractor_names
from arpent.audits.actions.rules import list_rules
from arpent.audits.models.pages import Page
from arpent.audits.models.views import PageQuery
from arpent.core.messages import Message
from arpent.core.paging import Window
from arpent.db.workspace import Workspace
from arpent.tabular.export.tables import SHEET_ROWS, Table
from arpent.ui.listings.listing import notes_sheet
from arpent.ui.listings.registry import LISTINGS
from arpent.ui.page_tables import workbook_tables


def site_workbook(
    workspace: Workspace, site: str, query: PageQuery, read: Callable[[], Iterable[Page]]
) -> Iterator[Table]:
    """Gives the sheets. The listings speak of the whole site, so a workbook of some pages has none of them."""
    yield from workbook_tables(read, list_rules(), extractor_names(workspace, site))
    if query.is_filtered:
        return
    notes: list[tuple[str, str]] = []
    for listing in LISTINGS:
        if listing.in_workbook:
            rows = listing.rows(workspace, site, listing.filters())
            if rows.stretch and (total := rows.stretch(Window(0, 1)).total) > SHEET_ROWS:
                too_long = Message("Its {count} rows do not fit in a sheet. Export it alone, as CSV.", count=total)
                notes.append((listing.title, too_long))
                continue
            table = listing.table(rows)
            cells = iter(table.rows)
            if first := next(cells, None):
                yield replace(table, rows=chain([first], cells))
            notes += [(listing.title, caveat) for caveat in rows.caveats]
    yield from notes_sheet(notes)
