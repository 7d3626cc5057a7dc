"""`arpent embeddings`, for the models that match by meaning."""

from typing import Annotated

import typer

from arpent.ui.cli.progress import progress_bar

app = typer.Typer(no_args_is_help=True, help="Manage the models that match keywords and questions by meaning.")


@app.command()
def fetch(
    lang: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Fetch only the model for pages in this language.")
    ] = None,
) -> None:
    """Download the models now, so that no later command needs the network for them."""
    from arpent.search.actions import fetch_models

    with progress_bar() as on_progress:
        names = fetch_models(lang or [], on_progress)
    for name in names:
        typer.echo(f"{name} is ready.")
