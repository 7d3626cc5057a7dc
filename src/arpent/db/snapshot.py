"""The SQL that makes a new SQLite database in one step. Running every migration would take fifty times as long."""

from pathlib import Path

from sqlalchemy import Connection

FILE = Path(__file__).with_name("migrations") / "new_sqlite.sql"

_END = ";\n\n"
_HEADING = "-- Written by scripts/dump-schema, from the migrations.\n"
_FILLED = ("organisations", "alembic_version")
# A virtual table makes its own shadow tables, whose names SQLite quotes in this way.
_DEFINITIONS = """SELECT sql FROM sqlite_master
    WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite_%' AND sql NOT LIKE 'CREATE TABLE ''%' ORDER BY rowid"""


def load(connection: Connection) -> None:
    for statement in FILE.read_text().split(_END):
        connection.exec_driver_sql(statement)


def dump(connection: Connection) -> str:
    statements = list(connection.exec_driver_sql(_DEFINITIONS).scalars())
    for table in _FILLED:
        rows = connection.exec_driver_sql(f"SELECT * FROM {table}")
        statements += [f"INSERT INTO {table} VALUES ({', '.join(map(repr, row))})" for row in rows]
    return _HEADING + _END.join(statements).replace(" \n", "\n") + "\n"
