"""`arpent database`."""

import typer

from arpent.core.text import counted

app = typer.Typer(no_args_is_help=True, help="Move what is stored to PostgreSQL.")


@app.command()
def copy() -> None:
    """Copy the SQLite database of ARPENT_HOME into the empty database of ARPENT_DATABASE_URL."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.database import copy_to_postgresql

    with open_workspace() as workspace:
        typer.echo(f"Copied {counted(copy_to_postgresql(workspace), 'row')}. The SQLite file stays where it is.")
