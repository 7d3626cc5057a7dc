"""The workers' heartbeats, which DBOS lacks: it would wait for ever for a worker that has died."""

from sqlalchemy import Connection, delete, select

from arpent.db.database import Database, upsert
from arpent.db.liveness import clock, has_died_here, sign_of_life
from arpent.db.schema.jobs import workers
from arpent.jobs.models import Worker

SILENT_SECONDS = 20.0


def beat(database: Database, worker: Worker) -> None:
    with database.write_briefly() as connection:
        row = {"name": worker.name, "jobs": worker.jobs, "started_at": worker.started_at, **sign_of_life(connection)}
        upsert(connection, workers, [row], ["beat"])


def forget(database: Database, name: str) -> None:
    with database.write_briefly() as connection:
        connection.execute(delete(workers).where(workers.c.name == name))


def read_workers(database: Database) -> list[Worker]:
    with database.read() as connection:
        return living(connection)


def living(connection: Connection) -> list[Worker]:
    recent = select(workers).where(workers.c.beat > clock(connection) - SILENT_SECONDS).order_by(workers.c.started_at)
    rows = connection.execute(recent)
    return [Worker(row.name, row.jobs, row.started_at) for row in rows if not has_died_here(row.machine, row.pid)]


def forget_dead_workers(database: Database, *, silent_too: bool) -> set[str]:
    """Forgets the workers that have died on this machine, and perhaps the silent ones. Names those that remain."""
    with database.read() as connection:
        oldest = clock(connection) - SILENT_SECONDS if silent_too else 0
        rows = connection.execute(select(workers)).all()
    dead = {row.name for row in rows if row.beat <= oldest or has_died_here(row.machine, row.pid)}
    for name in dead:
        forget(database, name)
    return {row.name for row in rows} - dead
