"""Move every organisation's data to PostgreSQL. For whoever runs the machine: no server may offer it."""

from contextlib import closing

from arpent.core.errors import InputError
from arpent.db.database import Database, sqlite_file
from arpent.db.migrate import migrate
from arpent.db.workspace import Workspace
from arpent.jobs.store.copying import copy_database


def copy_to_postgresql(workspace: Workspace) -> int:
    """Copies the SQLite database into the one that the settings name, and counts the rows."""
    home = workspace.settings.home
    if not workspace.settings.database_url:
        raise InputError("Set ARPENT_DATABASE_URL to the PostgreSQL database that is to receive the data.")
    if not sqlite_file(home).is_file():
        raise InputError(f"There is no {sqlite_file(home)} to copy. Set ARPENT_HOME to the folder that holds it.")
    with closing(Database(home)) as source:
        migrate(source)
        return copy_database(source, workspace.database)
