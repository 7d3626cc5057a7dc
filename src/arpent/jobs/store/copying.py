"""From SQLite to an empty PostgreSQL database of the same schema, in one transaction."""

import pkgutil
from importlib import import_module

from sqlalchemy import Connection, MetaData, Table, delete, func, insert, select

from arpent.core.errors import BusyError, InputError
from arpent.db import schema
from arpent.db.database import QUEUE_SCHEMA, Database
from arpent.db.queue import WORKFLOW_TABLES, create_queue_tables, crons, is_queue_used
from arpent.db.schema.base import claims, metadata, organisations
from arpent.db.schema.jobs import workers
from arpent.jobs.store.workers import living

_CHUNK = 200  # a page may have 20 MB


def copy_database(source: Database, target: Database) -> int:
    for module in pkgutil.iter_modules(schema.__path__):
        import_module(f"{schema.__name__}.{module.name}")
    tables = [table for table in metadata.sorted_tables if table is not claims]
    if is_queue_used(source):
        create_queue_tables(target)
        with target.read() as connection:
            (queue := MetaData(QUEUE_SCHEMA)).reflect(
                connection, only=[each.name for each in (*WORKFLOW_TABLES, crons)]
            )
        tables += queue.sorted_tables
    with source.read() as reading, target.write() as writing:
        if living(reading):
            raise BusyError("A worker is still using the SQLite database. Stop it, then copy.")
        for table in tables:
            from_the_start = 1 if table is organisations else 0
            if (
                table is not workers
                and writing.execute(select(func.count()).select_from(table)).scalar_one() > from_the_start
            ):
                raise InputError(
                    f"{target.name} already holds {table.name}. Copy into an empty one. Nothing was changed."
                )
        writing.execute(delete(organisations))
        return sum(_copy_table(reading, writing, table) for table in tables)


def _copy_table(reading: Connection, writing: Connection, table: Table) -> int:
    count = 0
    for rows in reading.execute(select(table).execution_options(yield_per=_CHUNK)).mappings().partitions():
        writing.execute(insert(table), [dict(row) for row in rows])
        count += len(rows)
    if count and (serial := table.autoincrement_column) is not None:
        writing.execute(select(func.setval(func.pg_get_serial_sequence(table.name, serial.name), func.max(serial))))
    return count
