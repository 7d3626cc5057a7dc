"""DBOS's client, through which jobs are cancelled and schedules are saved. Importing this imports DBOS."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dbos import DBOSClient, Serializer

from arpent.core.messages import to_stored
from arpent.db.database import QUEUE_SCHEMA, Database
from arpent.db.queue import ensure_queue_tables, queue_errors


class JsonSerializer(Serializer):
    """Writes JSON in ASCII. DBOS's default is pickle, and its own JSON cannot store a path that is not UTF-8."""

    def name(self) -> str:
        return "json"

    def serialize(self, data: Any) -> str:
        return json.dumps(to_stored(data), default=str)

    def deserialize(self, serialized_data: str) -> Any:
        return json.loads(serialized_data)


@contextmanager
def queue_client(database: Database) -> Iterator[DBOSClient]:
    """Gives a client on the database's own connections. Open it outside any transaction."""
    ensure_queue_tables(database)
    with queue_errors(database):
        yield DBOSClient(
            system_database_engine=database.engine,
            dbos_system_schema=QUEUE_SCHEMA,
            serializer=JsonSerializer(),
            retry_connection_errors=False,
            lazy=True,
        )
