"""`arpent docs search`."""

import shutil
import sys
import textwrap
from dataclasses import astuple, fields
from pathlib import Path
from typing import Annotated

import typer

from arpent.core.text import counted, one_line
from arpent.search.models import SearchHit
from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, emit, remark

# So that `--dry-run` can be searched for.
CONTEXT = {"ignore_unknown_options": True}


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words, an identifier, or a question.")],
    product: Annotated[str | None, typer.Option(metavar="NAME", help="Only this product.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="The most sections to list.")] = 10,
    format: FormatOption = None,
    # Without `-o`, which would be found inside any `-word` of a query.
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write to this file.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Search harvested documentation, and list the best sections."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.browse import docs_totals
    from arpent.harvests.actions.search import search_docs

    def say_indexing(products: int) -> None:
        if sys.stderr.isatty():
            remark(f"Indexing {counted(products, 'product')}, which is done once for each harvest.")

    with open_workspace() as workspace:
        hits = search_docs(workspace, " ".join(query), product, limit, say_indexing)
        has_pages = bool(hits) or docs_totals(workspace).pages > 0
    nothing = "No section matches." if has_pages else "No page yet. Start with: arpent docs resolve example.com"
    if hits and not (as_json or output) and format in (None, Format.TABLE):
        typer.echo("\n\n".join(map(_entry, hits)))
        return
    columns = [field.name for field in fields(SearchHit)]
    listing = Listing(lambda: hits, lambda: Table("Sections", columns, map(astuple, hits)), when_empty=nothing)
    emit(listing, Format.JSON if as_json else format, output)


def _entry(hit: SearchHit) -> str:
    place = " > ".join(dict.fromkeys(filter(None, (hit.title, hit.heading))))
    width = max(40, min(120, shutil.get_terminal_size().columns))
    snippet = textwrap.fill(hit.snippet, width, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    return f"{typer.style(place, bold=True)} ({one_line(hit.product)})\n  {hit.url}\n{snippet}"
