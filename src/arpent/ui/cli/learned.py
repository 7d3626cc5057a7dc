"""`arpent docs learned`."""

from pathlib import Path
from typing import Annotated

import typer

from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, emit

app = typer.Typer()


@app.callback(invoke_without_command=True)
def learned(
    context: typer.Context, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """List, export, import or forget what earlier runs have learned."""
    if not context.invoked_subcommand:
        list_lessons(format, output, as_json)


@app.command("list")
def list_lessons(format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """List the lessons."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions import lessons

    with open_workspace() as workspace:
        found = lessons.list_lessons(workspace)
    rows = [
        (
            *(each.key, each.source, each.hits, each.fail_count, f"{each.last_verified:%Y-%m-%d}", each.stale),
            each.pattern.path if each.pattern else " ".join(each.doc_root),
        )
        for each in found
    ]
    listing = Listing(
        records=lambda: [{**each.model_dump(mode="json"), "stale": each.stale} for each in found],
        table=lambda: Table("Lessons", ["key", "source", "hits", "misses", "verified", "stale", "place"], rows),
        when_empty="Nothing is learned yet. A product that resolves leaves a lesson.",
    )
    emit(listing, Format.JSON if as_json else format, output)


@app.command()
def export(file: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None, output: OutputOption = None) -> None:
    """Write the lessons as JSON, to a file or to standard output."""
    list_lessons(Format.JSON, file or output)


@app.command("import")
def import_lessons(file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Add the lessons of an export. Each replaces the one of its key."""
    from arpent.core.text import counted
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions import lessons

    with open_workspace() as workspace:
        typer.echo(f"Imported {counted(lessons.import_lessons(workspace, file), 'lesson')}")


@app.command()
def forget(key: Annotated[str, typer.Argument(metavar="KEY", help="A key, or a vendor's name or domain.")]) -> None:
    """Delete a lesson, so that the next run searches afresh."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions import lessons

    with open_workspace() as workspace:
        typer.echo(f"Forgot {lessons.forget_lesson(workspace, key)}")
