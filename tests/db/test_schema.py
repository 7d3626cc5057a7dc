import pkgutil
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from support.audits import assert_refused

from arpent.db import schema
from arpent.db.schema.base import metadata
from arpent.db.workspace import open_workspace


def test_the_migrations_give_the_schema(workspace):
    for module in pkgutil.iter_modules(schema.__path__):
        import_module(f"{schema.__name__}.{module.name}")
    with workspace.database.read() as connection:
        # The search index differs between the databases, and only its migration defines it.
        options = {"include_name": lambda name, kind, _: not (kind == "table" and name.startswith("search_"))}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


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
