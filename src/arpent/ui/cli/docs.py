"""`arpent docs`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from arpent.core.errors import InputError
from arpent.core.options import FrontEnd
from arpent.harvests.models.editions import Edition
from arpent.harvests.options import ResolveOptions
from arpent.tabular.export.json import to_json
from arpent.ui.cli import learned
from arpent.ui.cli.docs_export import (
    JsonLinesOption,
    LangOption,
    MaxTokensOption,
    Products,
    VersionOption,
    chunk_counts,
    chunk_size,
    export,
    save_chunks,
)
from arpent.ui.cli.docs_search import index, search
from arpent.ui.cli.jobs import QueueOption, show_queued
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, emit, remark
from arpent.ui.options import Decorator

if TYPE_CHECKING:
    from arpent.harvests.models.products import Resolution


app = typer.Typer(no_args_is_help=True, help="Find vendors' documentation, and save it as Markdown.")
app.add_typer(learned.app, name="learned")


def _some_flags(*names: str) -> Decorator[None]:
    return with_flags(ResolveOptions, [each for each in ResolveOptions.declared() if each.name in names])


@app.command()
@with_flags(ResolveOptions, ResolveOptions.offered(FrontEnd.COMMAND))
def resolve(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TARGET...", help="A vendor's name or domain, a URL, a package such as pypi:flask, or a folder."
        ),
    ] = None,
    from_file: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="A list, a table of names and domains, or a file of dependencies."),
    ] = None,
    *,
    options: ResolveOptions,
    queue: QueueOption = False,
    as_json: JsonLinesOption = False,
) -> None:
    """Find each vendor's documentation and save it, or say why not."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions import resolve as docs

    vendors = [
        *((docs.as_typed_here(each), None) for each in targets or ()),
        *(docs.vendors_in(from_file) if from_file else ()),
    ]
    with open_workspace() as workspace:
        if queue:
            from arpent.jobs.actions.jobs import queue_resolve

            queued = queue_resolve(workspace, vendors, options, allow_private=True)
            show_queued(workspace, queued, as_json=as_json)
            raise typer.Exit(1 if queued.refusals else 0)
        _watch(partial(docs.resolve, workspace, vendors, options, reads_folders=True), as_json)


@app.command()
@_some_flags("agent", "jobs", "fresh", "llms_full")  # a product repeats the others from its harvest
def refresh(
    products: Products = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: where each was harvested to.")] = None,
    *,
    options: ResolveOptions,
    lang: LangOption = None,
    version: VersionOption = None,
    chunks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the chunks added, changed and removed, as JSON Lines.")
    ] = None,
    max_tokens: MaxTokensOption = None,
    queue: QueueOption = False,
    as_json: JsonLinesOption = False,
) -> None:
    """Fetch what has changed in harvested documentation, and list the pages added, changed and removed."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions import refresh as actions

    names, options = products or (), replace(options, out=out)
    size = chunk_size(chunks, max_tokens)
    if chunks and queue:
        raise InputError(
            "A queued refresh writes no file. Once it has ended: arpent docs export --chunks FILE --changes"
        )
    with open_workspace() as workspace:
        if edition := Edition(lang, version):
            names = [
                each.key for each in actions.products_to_refresh(workspace, names, edition, reads_folders=not queue)
            ]
        if queue:
            from arpent.jobs.actions.refreshes import queue_refresh

            queued = queue_refresh(workspace, names, options, allow_private=True)
            show_queued(workspace, queued, as_json=as_json)
            raise typer.Exit(1 if queued.refusals else 0)

        def list_chunks(results: list["Resolution"]) -> None:
            keys = [each.key for each in results if each.refreshed]
            for key, counts in save_chunks(workspace, keys, chunks, size, True).items() if chunks else ():
                remark(f"{key}: {chunk_counts(counts, True)} in {chunks}")

        _watch(partial(actions.refresh, workspace, names, options, reads_folders=True), as_json, list_chunks)


def _watch(
    run: Callable[..., list["Resolution"]],
    as_json: bool,
    then: Callable[[list["Resolution"]], None] = lambda results: None,
) -> NoReturn:
    """Shows a batch's progress and its results, and exits with 1 if any product has failed."""
    from arpent.ui.cli.docs_results import show_result, totals
    from arpent.ui.cli.progress import BatchDisplay

    with BatchDisplay(partial(show_result, as_json=as_json)) as display:
        results = run(display.start, display.progress, display.result)
    then(results)
    if len(results) > 1 and not as_json:
        typer.echo(f"\n{totals(results)}")
    raise typer.Exit(0 if all(result.verdict.is_success for result in results) else 1)


app.command()(export)


@app.command()
def status(format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """List every product with its latest verdict."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.resolve import product_statuses
    from arpent.ui.cli.docs_results import agent_share, status_screen, status_table, totals

    with open_workspace() as workspace:
        results = product_statuses(workspace)
    listing = Listing(
        records=lambda: results,
        table=lambda: status_table(results),
        screen=lambda: status_screen(results),
        when_empty="No product yet. Start with: arpent docs resolve example.com",
    )
    emit(listing, Format.JSON if as_json else format, output)
    if results and not (as_json or output) and format in (None, Format.TABLE):
        typer.echo(f"\n{totals(results)}\n{agent_share(results)}")


@app.command()
def remove(
    product: Annotated[str, typer.Argument(metavar="PRODUCT", help="Its name, its domain or its folder's name.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    lang: LangOption = None,
    version: VersionOption = None,
) -> None:
    """Delete a product: all that is stored of it, and the files that arpent wrote in its folder."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.export import product_to_remove, remove_product

    with open_workspace() as workspace:
        found = product_to_remove(workspace, product, Edition(lang, version))
        name = found.product if found.product == found.key else f"{found.product} ({found.key})"
        if not (yes or sys.stdin.isatty()):
            raise InputError(f"This would delete {name}, with its pages, for good. Add --yes to go on.")
        if not (yes or typer.confirm(f"Delete {name}, with its pages, for good?", err=True)):
            remark("Nothing was deleted.")
            raise typer.Exit(1)
        remaining = remove_product(workspace, found.key)
    typer.echo(f"Removed {name}")
    for folder in remaining:
        typer.echo(f"  {folder} stays, with the files that arpent did not write")


@app.command()
def log(
    product: Annotated[str | None, typer.Option(metavar="NAME", help="Only this product.")] = None,
    reason: Annotated[str | None, typer.Option(metavar="R", help="Only this verdict_reason, or this verdict.")] = None,
) -> None:
    """Print what each stage of each run asked and found, as JSON Lines."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.resolve import log_lines

    count = 0
    with open_workspace() as workspace:
        for line in log_lines(workspace, product, reason):
            typer.echo(to_json(line))
            count += 1
    if not count:
        remark("No line matches." if product or reason else "The log is empty.")


app.command(context_settings={"ignore_unknown_options": True})(search)  # so that `--dry-run` can be searched for
app.command()(index)
