"""`arpent keywords`: the commands that list the pool, the views of its map, and its imports."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit, remark

SearchOption = Annotated[str | None, typer.Option(metavar="TEXT", help="Only keywords that hold this.")]

app = typer.Typer()

_VIEWS = {
    "likely": "Keywords with no target, whose subject a page covers.",
    "gaps": "Keywords that no page covers, by subject and volume.",
    "wrong-pages": "Keywords for which a page other than the target ranks.",
    "cannibalisation": "Pages that compete for the same keyword.",
}
_WHEN_EMPTY = {
    "list": "No keyword yet. Add some with: arpent keywords import SITE FILE",
    "likely": "No keyword has a likely page.",
    "gaps": "No keyword is known to be a gap.",
    "wrong-pages": "No wrong page ranks. Only data that pairs queries with pages can show one.",
    "cannibalisation": "No pages compete. Only impressions by query and page can show it.",
    "issues": "No issue is stored for this site.",
}


@app.command("list")
def list_all(
    site: SiteArgument,
    unmapped: Annotated[bool, typer.Option("--unmapped", help="Only keywords with no target.")] = False,
    search: SearchOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """List or export the keywords, each with its page and why."""
    views = ["unmapped"] if unmapped else ["list"] if search else list(_WHEN_EMPTY)
    _show(views, site, search, Format.JSON if as_json else format, output)


def view(
    context: typer.Context,
    site: SiteArgument,
    search: SearchOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    _show([str(context.info_name)], site, search, Format.JSON if as_json else format, output)


for name, description in _VIEWS.items():
    app.command(name, help=description)(view)


@app.command()
def issues(
    site: SiteArgument, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """The audit's issues, by the clicks at stake on their page."""
    _show(["issues"], site, None, Format.JSON if as_json else format, output)


@app.command()
def imports(
    site: SiteArgument, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """The imports that make up the pool, oldest first."""
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.imports import list_imports
    from arpent.ui.keyword_tables import IMPORTS

    with open_workspace() as workspace:
        records = list_imports(workspace, site)
    listing = Listing(
        records=lambda: records,
        table=lambda: IMPORTS.table(records),
        screen=lambda: IMPORTS.screen(records),
        when_empty="No import yet. Add one with: arpent keywords import SITE FILE",
    )
    emit(listing, Format.JSON if as_json else format, output)


def _show(views: Sequence[str], site: str, search: str | None, format: Format | None, output: Path | None) -> None:
    """Prints or writes the first of `views`. A workbook has a sheet for each."""
    from arpent.audits.actions.browse import list_issues_at_stake
    from arpent.db.workspace import open_workspace
    from arpent.keywords.actions.keywords import count_keywords, list_keywords, list_rivals
    from arpent.keywords.models.results import KeywordFilter, View
    from arpent.ui import keyword_tables as tables

    with open_workspace() as workspace:
        keywords = partial(list_keywords, workspace, site)
        sources: dict[str, tuple[tables.Layout, Callable[[], Iterable[object]]]] = {
            "list": (tables.KEYWORDS, lambda: keywords(KeywordFilter(None, search))),
            "unmapped": (tables.UNMAPPED, lambda: keywords(KeywordFilter(View.UNMAPPED, search))),
            "likely": (tables.LIKELY, lambda: keywords(KeywordFilter(View.LIKELY, search))),
            "gaps": (tables.GAPS, lambda: keywords(KeywordFilter(View.GAPS, search))),
            "wrong-pages": (tables.WRONG_PAGES, lambda: keywords(KeywordFilter(View.WRONG_PAGES, search))),
            "cannibalisation": (tables.CANNIBALISATION, lambda: list_rivals(workspace, site, search)),
            "issues": (tables.ISSUES, lambda: list_issues_at_stake(workspace, site)),
        }
        layout, read = sources[views[0]]
        listing = Listing(
            records=read,
            table=lambda: layout.table(read()),
            screen=lambda: layout.screen(read()),
            sheets=lambda: (sheet.table(rows()) for sheet, rows in (sources[name] for name in views)),
            when_empty="No keyword matches." if search else _WHEN_EMPTY.get(views[0], "Every keyword has a target."),
        )
        emit(listing, format, output)
        if views[0] in ("list", "unmapped", "likely", "gaps"):
            for note in count_keywords(workspace, site).keyword_notes:
                remark(note)
