import pkgutil
import re
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from support.audits import assert_refused

from arpent.db import schema, snapshot
from arpent.db.database import Database
from arpent.db.migrate import migrate, revisions
from arpent.db.schema.base import metadata
from arpent.db.workspace import open_workspace


def test_the_migrations_give_the_schema(workspace):
    for module in pkgutil.iter_modules(schema.__path__):
        import_module(f"{schema.__name__}.{module.name}")
    with workspace.database.read() as connection:
        # The search index differs between the databases, and only its migration defines it.
        options = {"include_name": lambda name, kind, _: not (kind == "table" and name.startswith("search_"))}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_a_new_sqlite_database_is_the_one_that_the_migrations_make(tmp_path):
    def words(sql):
        return sorted(re.findall(r"\w+", sql))  # Alembic copies a table's constraints in any order

    made = []
    for name, target in (("at once", None), ("by steps", revisions()[-1])):
        database = Database(tmp_path / name)
        migrate(database, target)
        with database.read() as connection:
            tables = connection.scalars(text("SELECT name FROM sqlite_master WHERE type = 'table'")).all()
            rows = {table: connection.execute(text(f"SELECT * FROM {table}")).all() for table in tables}
            made.append({table: found for table, found in rows.items() if table != "sqlite_sequence"})
            assert words(snapshot.dump(connection)) == words(snapshot.FILE.read_text()), "Run scripts/dump-schema"
        database.close()
    assert made[0] == made[1]


def test_a_database_from_a_newer_version_is_refused_and_left_alone(arpent, workspace):
    with workspace.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert_refused(arpent("sites"), "newer version", "Upgrade")
    with workspace.database.read() as connection:
        assert connection.scalar(text("SELECT version_num FROM alembic_version")) == "9999"


def test_several_can_open_a_new_database_at_once(empty_database):
    def organisation(_):
        with open_workspace() as workspace:
            return workspace.organisation

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(organisation, range(4)))) == 1
