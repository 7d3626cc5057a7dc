"""The workers' heartbeats."""

from sqlalchemy import Connection, delete, select, update

from arpent.db.database import Database, upsert
from arpent.db.liveness import clock, has_died_here, sign_of_life
from arpent.db.schema.jobs import workers
from arpent.jobs.models import Worker

SILENT_SECONDS = 20.0
_LEFT = 0.0  # the beat of a worker that stopped by itself


def beat(database: Database, worker: Worker) -> None:
    with database.write_briefly() as connection:
        row = {"name": worker.name, "jobs": worker.jobs, "started_at": worker.started_at, **sign_of_life(connection)}
        upsert(connection, workers, [row], ["beat"])


def leave(database: Database, name: str) -> None:
    """The row stays, so that another worker clears whatever this one had taken from the queue as it stopped."""
    with database.write_briefly() as connection:
        connection.execute(update(workers).where(workers.c.name == name).values(beat=_LEFT))


def forget(database: Database, name: str) -> None:
    with database.write_briefly() as connection:
        connection.execute(delete(workers).where(workers.c.name == name))


def known_workers(database: Database) -> set[str]:
    """Living or not."""
    with database.read() as connection:
        return set(connection.scalars(select(workers.c.name)))


def read_workers(database: Database) -> list[Worker]:
    with database.read() as connection:
        return living(connection)


def living(connection: Connection) -> list[Worker]:
    recent = select(workers).where(workers.c.beat > clock(connection) - SILENT_SECONDS).order_by(workers.c.started_at)
    rows = connection.execute(recent)
    return [Worker(row.name, row.jobs, row.started_at) for row in rows if not has_died_here(row.machine, row.pid)]


def dead_workers(database: Database, *, silent_too: bool) -> list[str]:
    with database.read() as connection:
        oldest = clock(connection) - SILENT_SECONDS if silent_too else _LEFT
        rows = connection.execute(select(workers))
        return [row.name for row in rows if row.beat <= oldest or has_died_here(row.machine, row.pid)]
