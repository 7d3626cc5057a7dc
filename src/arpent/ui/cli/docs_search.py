"""`arpent docs search` and `arpent docs index`."""

import shutil
import textwrap
from dataclasses import astuple, fields
from pathlib import Path
from typing import Annotated

import typer

from arpent.core.errors import check_between
from arpent.core.limits import SEARCH_HITS
from arpent.core.messages import Message
from arpent.core.paging import Window
from arpent.core.text import counted, one_line
from arpent.harvests.models.editions import Edition
from arpent.search.models import SearchHit
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Table
from arpent.ui.cli.docs_export import LangOption, VersionOption
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, emit, remark
from arpent.ui.cli.progress import progress_bar

_NO_PAGE = "No page yet. Start with: arpent docs resolve example.com"


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words, an identifier, or a question.")],
    product: Annotated[str | None, typer.Option(metavar="NAME", help="Only this product.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="The most sections to list.")] = 10,
    lang: LangOption = None,
    version: VersionOption = None,
    format: FormatOption = None,
    # Without `-o`, which would be found inside any `-word` of a query.
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write to this file.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Search harvested documentation, and list the best sections."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.browse import docs_totals
    from arpent.harvests.actions.search import search_docs

    check_between(Message("The limit"), limit, 1, SEARCH_HITS)
    with open_workspace() as workspace, progress_bar() as on_progress:
        asked = " ".join(query), product, Window(0, limit), Edition(lang, version)
        found = search_docs(workspace, *asked, on_progress=on_progress)
        has_pages = bool(hits := found.items) or docs_totals(workspace).pages > 0
    for line in filter(None, (found.words_only, found.doubt)):
        remark(line)
    nothing = "No section matches." if has_pages else _NO_PAGE
    if hits and not (as_json or output) and format in (None, Format.TABLE):
        typer.echo("\n\n".join(map(_entry, hits)))
        return
    columns = [field.name for field in fields(SearchHit)]
    listing = Listing(lambda: hits, lambda: Table("Sections", columns, map(_row, hits)), when_empty=nothing)
    emit(listing, Format.JSON if as_json else format, output)


def index(
    product: Annotated[str | None, typer.Option(metavar="NAME", help="Only this product.")] = None,
    lang: LangOption = None,
    version: VersionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Index harvested documentation for search by meaning, now. It goes on from where it was stopped."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.search import index_docs

    with open_workspace() as workspace, progress_bar() as on_progress:
        done = index_docs(workspace, product, Edition(lang, version), on_progress)
    if done.words_only:
        remark(f"Only the words of {'some products' if done.passages else 'the pages'} are indexed. {done.words_only}")
    if as_json:
        typer.echo(to_json(done))
    elif done.pages:
        passages = f", in {counted(done.passages, 'passage')}" if done.passages else ""
        typer.echo(f"Indexed {counted(done.pages, 'page')} of {counted(done.products, 'product')}{passages}.")
    else:
        remark(_NO_PAGE)


def _row(hit: SearchHit) -> list[str | int | None]:
    return [" > ".join(value) if isinstance(value, tuple) else value for value in astuple(hit)]


def _entry(hit: SearchHit) -> str:
    place = " > ".join(hit.headings)
    product = ", ".join(filter(None, (hit.product, hit.lang if hit.lang != "en" else "", hit.version)))
    width = max(40, min(120, shutil.get_terminal_size().columns))
    snippet = textwrap.fill(hit.snippet, width, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    return f"{typer.style(place, bold=True)} ({one_line(product)})\n  {hit.url}\n{snippet}"
