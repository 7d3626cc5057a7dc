"""DBOS's tables, which hold the jobs' state and the schedules' timing, in arpent's own database.

They are read with SQL, so that a command need not import DBOS to learn that a job has its site, and so that a
listing is one query. A job's workflow has the job's id, and the name of its lease as its deduplication id.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Column, ColumnElement, Connection, Table, Text, case, delete, select
from sqlalchemy.exc import DBAPIError

from arpent.core.errors import StorageError
from arpent.core.messages import Message, sentences
from arpent.core.text import one_line
from arpent.db.database import QUEUE_SCHEMA, Database
from arpent.db.schema.jobs import jobs, schedules

JOB_QUEUE, TICK_QUEUE = "jobs", "ticks"
JOB_WORKFLOW, TICK_WORKFLOW = "job", "tick"
QUEUED = "queued"
PROGRESS_EVENT = "progress"  # the only event of a job: its `JobProgress`


def _table(name: str, *columns: str) -> Table:
    return Table(name, sa.MetaData(QUEUE_SCHEMA), *(Column(each, Text) for each in columns))


workflows = _table("workflow_status", "workflow_uuid", "name", "status", "queue_name", "deduplication_id")
workflows.append_column(Column("priority", sa.Integer))
inputs = _table("workflow_input", "workflow_uuid", "inputs")
events = _table("workflow_events", "workflow_uuid", "value")
crons = _table("workflow_schedules", "schedule_name", "schedule", "cron_timezone")
_OUTPUTS = [_table(name, "workflow_uuid") for name in ("workflow_output", "operation_outputs")]
WORKFLOW_TABLES = (inputs, *_OUTPUTS, events, workflows)

WORKFLOWS_WITH_PROGRESS = workflows.outerjoin(events, events.c.workflow_uuid == workflows.c.workflow_uuid)
# A workflow is pending from the time it leaves the queue, also while no attempt is under way.
# The text is not parsed, since PostgreSQL would refuse a result that holds a path that is not UTF-8.
_HAS_WORKER = events.c.value.contains('"worker": "')
WORKFLOW_STATE = case(
    {
        "ENQUEUED": QUEUED,
        "PENDING": case((_HAS_WORKER, "running"), else_=QUEUED),
        "SUCCESS": "done",
        "CANCELLED": "cancelled",
    },
    value=workflows.c.status,
    else_="failed",
)


def has_queue(connection: Connection) -> bool:
    """Whether there is any job or schedule. If there is none, DBOS's tables may not have been made yet."""
    return bool(connection.scalar(select(select(jobs.c.id).exists() | select(schedules.c.id).exists())))


def query_queue(connection: Connection, query: sa.Executable) -> Iterable[Any]:
    """Runs a query that names DBOS's tables. It has no rows while those may be missing."""
    return connection.execute(query) if has_queue(connection) else ()


def is_queue_used(database: Database) -> bool:
    with database.read() as connection:
        return has_queue(connection)


def create_queue_tables(database: Database) -> None:
    """Creates DBOS's tables, or brings them up to date. Call it outside any transaction."""
    from dbos import DBOS

    with queue_errors(database):
        DBOS.migrate(database.engine.url.render_as_string(hide_password=False), schema=QUEUE_SCHEMA)


def ensure_queue_tables(database: Database) -> None:
    """Creates DBOS's tables unless a job or a schedule shows that they exist."""
    if not is_queue_used(database):
        create_queue_tables(database)


@contextmanager
def queue_errors(database: Database) -> Iterator[None]:
    """Turns the faults of DBOS into messages, and keeps its own log off the terminal."""
    from dbos import error

    if not (log := logging.getLogger("dbos")).handlers:
        log.addHandler(logging.NullHandler())
    try:
        yield
    except DBAPIError as fault:
        raise database.explained(fault) from fault
    except error.DBOSException as fault:
        cause = Message("The queue cannot be used: {cause}.", cause=one_line(str(fault)).rstrip("."))
        way_out = Message("Check {setting} and what it names.", setting=database.setting)
        raise StorageError(sentences(cause, way_out)) from fault


def delete_jobs(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    """Deletes jobs with their workflows. DBOS's own call cannot join the transaction that deletes their owner."""
    if has_queue(connection):
        chosen = select(sa.cast(jobs.c.id, Text)).where(*conditions)
        for table in WORKFLOW_TABLES:
            connection.execute(delete(table).where(table.c.workflow_uuid.in_(chosen)))
        connection.execute(delete(jobs).where(*conditions))


def delete_schedules(connection: Connection, condition: ColumnElement[bool]) -> None:
    """Deletes schedules, here and in DBOS."""
    if names := connection.scalars(delete(schedules).where(condition).returning(schedules.c.name)).all():
        connection.execute(delete(crons).where(crons.c.schedule_name.in_(names)))
