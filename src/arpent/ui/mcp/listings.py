"""A tool for each listing of a site."""

from collections.abc import Callable

from arpent.core.options import Options
from arpent.core.paging import Window
from arpent.db.workspace import Workspace
from arpent.ui.json_options import with_arguments
from arpent.ui.listings.listing import SiteListing
from arpent.ui.mcp.replies import ROWS, Offset, SiteName, bounded, listing


def listing_tool(workspace: Workspace, declared: SiteListing) -> Callable[..., str]:
    def tool(site: SiteName, *, options: Options, offset: Offset = 0) -> str:
        rows = declared.rows(workspace, site, options)
        found = rows.page(Window(offset, ROWS))
        why_empty = not found.total and declared.why_empty(rows, options)
        about = {"summary": rows.summary, "caveats": rows.caveats, "why_empty": why_empty}
        said = {name: bounded(value) for name, value in about.items() if value}
        return listing(map(bounded, found.items), offset, found.total, **said)

    tool.__name__ = declared.tool or f"list_{declared.slug.replace('-', '_')}"
    tool.__doc__ = declared.help
    return with_arguments(declared.filters)(tool)
