"""`arpent docs`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.core.errors import InputError
from arpent.core.limits import DEFAULT_CONCURRENCY, DEFAULT_JOBS, DEFAULT_PAGES
from arpent.tabular.export.json import to_json
from arpent.ui.cli import export, learned
from arpent.ui.cli.docs_options import FreshOption, JsonLinesOption, LlmsFullOption, NoAgentOption, OutOption
from arpent.ui.cli.jobs import QueueOption, show_queued
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, emit, remark

if TYPE_CHECKING:
    from arpent.harvests.models.products import Resolution
    from arpent.ui.cli.docs_progress import BatchDisplay

app = typer.Typer(no_args_is_help=True, help="Find vendors' documentation, and save it as Markdown.")
app.add_typer(learned.app, name="learned")
app.command()(export.export)


@app.command()
def resolve(
    targets: Annotated[
        list[str] | None, typer.Argument(metavar="TARGET...", help="A vendor's name or domain, or a manual's URL.")
    ] = None,
    from_file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="A list, or a table with a name and a domain column.")
    ] = None,
    out: OutOption = Path("harvest"),
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="Default: English, else the site's own.")] = None,
    no_agent: NoAgentOption = False,
    batch_tokens: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="The most tokens that the agent spends on all products.")
    ] = None,
    max_escalation: Annotated[
        int,
        typer.Option(metavar="0|1|2", help="0: ordinary requests. 1: slower, with a browser's headers. 2: Chromium."),
    ] = 2,
    list_only: Annotated[bool, typer.Option("--list-only", help="List the pages, and save no Markdown.")] = False,
    max_pages: Annotated[int, typer.Option(metavar="N", help="For each product.")] = DEFAULT_PAGES,
    concurrency: Annotated[
        int, typer.Option(metavar="N", help="Requests at once, for one host.")
    ] = DEFAULT_CONCURRENCY,
    jobs: Annotated[int, typer.Option(metavar="N", help="Products at once.")] = DEFAULT_JOBS,
    fresh: FreshOption = False,
    llms_full: LlmsFullOption = False,
    queue: QueueOption = False,
    as_json: JsonLinesOption = False,
) -> None:
    """Find each vendor's documentation and save it, or say why not."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions import resolve as docs
    from arpent.harvests.models.products import ResolveOptions

    options = ResolveOptions(
        out,
        lang=lang,
        max_escalation=max_escalation,
        list_only=list_only,
        max_pages=max_pages,
        concurrency=concurrency,
        jobs=jobs,
        agent=not no_agent,
        fresh=fresh,
        batch_tokens=batch_tokens,
        llms_full=llms_full,
    )
    vendors = [*((target, None) for target in targets or ()), *(docs.vendors_in(from_file) if from_file else ())]
    with open_workspace() as workspace:
        if queue:
            from arpent.jobs.actions.jobs import queue_resolve

            queued = queue_resolve(workspace, vendors, options, allow_private=True)
            show_queued(workspace, queued, as_json=as_json)
            raise typer.Exit(1 if queued.refusals else 0)
        results = watch(
            lambda shown: docs.resolve(workspace, vendors, options, shown.start, shown.progress, shown.result), as_json
        )
    raise typer.Exit(0 if all(result.verdict.is_success for result in results) else 1)


def watch(run: Callable[["BatchDisplay"], list["Resolution"]], as_json: bool) -> list["Resolution"]:
    from arpent.ui.cli.docs_progress import BatchDisplay
    from arpent.ui.cli.docs_results import show_result, totals

    with BatchDisplay(partial(show_result, as_json=as_json)) as display:
        results = run(display)
    if len(results) > 1 and not as_json:
        typer.echo(f"\n{totals(results)}")
    return results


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
) -> None:
    """Delete a product: all that is stored of it, and the files that arpent wrote in its folder."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.export import product_to_remove, remove_product

    with open_workspace() as workspace:
        found = product_to_remove(workspace, product)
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
