"""Moves the jobs' state and the schedules' timing into DBOS's tables, which `migrate` has made if there are any."""

import json
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_PROGRESS = ("phase", "done", "total", "attempts", "crashes", "worker", "started_at", "error", "result")
_STATUS = {"queued": "ENQUEUED", "running": "PENDING", "done": "SUCCESS", "failed": "ERROR"}  # or else cancelled


def upgrade() -> None:
    connection = op.get_bind()
    is_sqlite = connection.dialect.name == "sqlite"
    op.add_column("claims", sa.Column("job_id", sa.Integer))
    op.add_column("schedules", sa.Column("name", sa.Text))
    op.execute("UPDATE schedules SET name = claim || ' ' || cron")
    jobs = sa.Table("jobs", sa.MetaData(), autoload_with=connection, resolve_fks=False)
    done = 0
    while rows := connection.execute(jobs.select().where(jobs.c.id > done).order_by(jobs.c.id).limit(500)).all():
        _move_jobs(rows)
        done = rows[-1].id
    moment = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    op.execute(jobs.update().where(jobs.c.state == "cancelling").values(request=sa.null(), finished_at=moment))
    _insert("workflow_schedules", [_schedule(row) for row in connection.execute(sa.text("SELECT * FROM schedules"))])

    # SQLite makes these tables anew, and would forget the ids that deleted rows have used.
    used = connection.execute(sa.text("SELECT name, seq FROM sqlite_sequence")).all() if is_sqlite else []
    with op.batch_alter_table("jobs", table_kwargs={"sqlite_autoincrement": True}) as batch:
        batch.drop_index("ix_jobs_state_id")
        batch.drop_constraint("uq_jobs_claim")
        for name in ("claim", "state", *_PROGRESS):
            batch.drop_column(name)
    with op.batch_alter_table("schedules", table_kwargs={"sqlite_autoincrement": True}) as batch:
        batch.drop_constraint("uq_schedules_claim_cron")
        batch.drop_column("cron")
        batch.drop_column("timezone")
        batch.alter_column("name", nullable=False)
        batch.create_unique_constraint("uq_schedules_name", ["name"])
    for name, seq in used:
        connection.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :name"), {"name": name})
        connection.execute(sa.text("INSERT INTO sqlite_sequence VALUES (:name, :seq)"), {"name": name, "seq": seq})


def _move_jobs(rows: Any) -> None:
    _insert("workflow_status", [_workflow(row) for row in rows])
    inputs = ((row.id, json.dumps({"args": [row.id], "kwargs": {}})) for row in rows)
    _insert("workflow_input", [{"workflow_uuid": str(id), "inputs": text} for id, text in inputs])
    events = ((row.id, json.dumps({name: getattr(row, name) for name in _PROGRESS})) for row in rows)
    _insert("workflow_events", [{"workflow_uuid": str(id), "key": "progress", "value": text} for id, text in events])


def _workflow(job: sa.Row[Any]) -> dict[str, Any]:
    return {
        "workflow_uuid": str(job.id),
        "name": "job",
        "queue_name": "jobs",
        "status": _STATUS.get(job.state, "CANCELLED"),
        "deduplication_id": None if job.state == "cancelling" else job.claim,
        "priority": job.id,
        "executor_id": job.worker,
    }


def _schedule(schedule: sa.Row[Any]) -> dict[str, Any]:
    return {
        "schedule_id": str(uuid4()),
        "schedule_name": schedule.name,
        "workflow_name": "tick",
        "queue_name": "ticks",
        "schedule": schedule.cron,
        "cron_timezone": None if schedule.timezone == "UTC" else schedule.timezone,
        "context": json.dumps(schedule.name),
    }


def _insert(name: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        schema = "queue" if op.get_bind().dialect.name == "postgresql" else None
        op.get_bind().execute(sa.table(name, *map(sa.column, rows[0]), schema=schema).insert(), rows)
