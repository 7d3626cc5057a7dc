"""Brings a database to this version's schema, and refuses one from a later version."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from arpent.core.errors import StorageError
from arpent.db import snapshot
from arpent.db.database import Database
from arpent.db.queue import create_queue_tables, is_queue_used

_SCRIPTS = Path(__file__).with_name("migrations")
_FIRST_WITH_JOBS = "0004"
_LOCK = 0x617270656E74  # "arpent"
_LAST_UNWIPED = "0009"  # up to this format, an erased secret could stay in a free page


def revisions() -> list[str]:
    return sorted(path.name.partition("_")[0] for path in (_SCRIPTS / "versions").glob("[0-9]*.py"))


def migrate(database: Database, target: str | None = None) -> None:
    """With a `target`, a new database goes through each migration up to that one."""
    known = revisions()
    with database.read() as connection:
        current = _revision(connection)
    if current is None and target is None and database.engine.dialect.name == "sqlite":
        with database.write() as connection:
            if _revision(connection) is None:  # another process may have come first
                snapshot.load(connection)
            current = _revision(connection)
    target = target or known[-1]
    if current == target:
        return
    if current is not None and current not in known:
        raise StorageError(
            f"{database.name} was written by a newer version of arpent (format {current!r}; this one reads up to "
            f"{known[-1]!r}). Upgrade arpent, or set {database.setting} to another place. Nothing was changed."
        )
    if current is not None and current >= _FIRST_WITH_JOBS and is_queue_used(database):
        create_queue_tables(database)
    # Alembic takes 0.2 s to import, which a database that is up to date need not pay.
    from alembic import command
    from alembic.config import Config

    with database.write() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _LOCK})
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
        command.upgrade(config, target)
    if current is not None and current <= _LAST_UNWIPED:
        database.wipe_free_pages()


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]
