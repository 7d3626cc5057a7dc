"""Adds, reads and cancels jobs. A job is a workflow of DBOS, with a record here for its id and its secrets."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, case, cast, func, insert, select, update

from arpent.core.clock import now
from arpent.core.limits import MAX_ID
from arpent.core.messages import from_stored
from arpent.core.paging import chunks
from arpent.db import queue
from arpent.db.database import Database
from arpent.db.leases import jobs_holding_leases, why_taken
from arpent.db.queue import events, query_queue, workflows
from arpent.db.schema.jobs import jobs
from arpent.jobs.models import Job, JobKind, JobProgress, JobState, Order, Queued, Task

_WITH_WORKFLOWS = jobs.join(workflows, workflows.c.workflow_uuid == cast(jobs.c.id, Text))
JOBS_WITH_WORKFLOWS = _WITH_WORKFLOWS.outerjoin(events, queue.WORKFLOWS_WITH_PROGRESS.onclause)
CHUNK = 500
_RECORD = [each for each in jobs.c if each is not jobs.c.request]


def add_jobs(database: Database, organisation: int, orders: Sequence[Order]) -> Queued:
    """Queues the orders in one transaction, but those whose site or product is already queued or running."""
    queue.ensure_queue_tables(database)
    queued = Queued([], [])
    with database.write() as connection:
        for chunk in chunks(orders, CHUNK):
            taken = why_taken(connection, {order.claim: order.subject for order in chunk})
            queued.refusals.extend(taken.values())
            free = [order for order in chunk if order.claim not in taken]
            queued.jobs.extend(enqueue(connection, organisation, free))
    return queued


def enqueue(
    connection: Connection, organisation: int, orders: Sequence[Order], schedule_id: int | None = None
) -> list[Job]:
    """Writes a record and a workflow for each order. DBOS is given the job's id alone, so it holds no secret.

    The rows are those that DBOS's client writes. It takes a millisecond for each job, so a large batch would hold
    SQLite's lock for longer than other writers wait.
    """
    by_lease = {order.claim: order for order in orders}
    if not by_lease:
        return []
    shared = {"organisation_id": organisation, "schedule_id": schedule_id, "created_at": now()}
    records = [shared | {"kind": o.kind, "subject": o.subject, "request": o.request} for o in by_lease.values()]
    added = connection.execute(insert(jobs).returning(*_RECORD, sort_by_parameter_order=True), records).all()
    queued = {"name": queue.JOB_WORKFLOW, "queue_name": queue.JOB_QUEUE, "status": "ENQUEUED"}
    # The id is the priority, so that the oldest go first: DBOS's own times are too coarse to order a batch.
    rows = [
        queued | {"workflow_uuid": str(job.id), "priority": job.id, "deduplication_id": lease}
        for job, lease in zip(added, by_lease, strict=True)
    ]
    connection.execute(insert(workflows), rows)
    rows = [{"workflow_uuid": str(job.id), "inputs": json.dumps({"args": [job.id], "kwargs": {}})} for job in added]
    connection.execute(insert(queue.inputs), rows)
    return [_job(job, JobState.QUEUED, None) for job in added]


def job_state(connection: Connection) -> ColumnElement[str]:
    """Gives a job's state in SQL. DBOS cancels at once, but the job is `cancelling` until its run frees the site."""
    is_stopping = (workflows.c.status == "CANCELLED") & jobs.c.id.in_(jobs_holding_leases(connection))
    return case((is_stopping, JobState.CANCELLING.value), else_=queue.WORKFLOW_STATE)


def read_jobs(
    database: Database,
    organisation: int,
    states: Sequence[JobState],
    subject: str | None,
    limit: int | None,
    offset: int,
) -> list[Job]:
    """Lists an organisation's jobs, newest first."""
    with database.read() as connection:
        query = _listing(connection, organisation).order_by(jobs.c.id.desc()).limit(limit).offset(offset)
        if states:
            query = query.where(query.selected_columns.state.in_(states))
        if subject is not None:
            query = query.where(jobs.c.subject == subject)
        return [_job(row, row.state, row.value) for row in query_queue(connection, query)]


def last_audit_jobs(database: Database, organisation: int) -> list[Job]:
    """Gives the latest audit of each site."""
    own = jobs.alias()
    last = select(func.max(own.c.id)).where(own.c.organisation_id == organisation, own.c.kind == JobKind.AUDIT)
    with database.read() as connection:
        query = _listing(connection, organisation).where(jobs.c.id.in_(last.group_by(own.c.subject)))
        return [_job(row, row.state, row.value) for row in query_queue(connection, query)]


def find_job(database: Database, organisation: int, job_id: int) -> Job | None:
    if not 0 < job_id <= MAX_ID:
        return None
    with database.read() as connection:
        rows = query_queue(connection, _listing(connection, organisation).where(jobs.c.id == job_id))
        return next((_job(row, row.state, row.value) for row in rows), None)


def count_by_state(database: Database, organisation: int) -> dict[JobState, int]:
    with database.read() as connection:
        query = _listing(connection, organisation)
        counts = query.with_only_columns(query.selected_columns.state, func.count()).group_by("state")
        return dict.fromkeys(JobState, 0) | {JobState(state): count for state, count in query_queue(connection, counts)}


def read_task(database: Database, job_id: int) -> Task | None:
    """Reads what a worker needs to run a job. None if the job was cancelled or deleted."""
    query = select(jobs, workflows.c.deduplication_id.label("claim"), events.c.value).select_from(JOBS_WITH_WORKFLOWS)
    with database.read() as connection:
        row = connection.execute(query.where(jobs.c.id == job_id, workflows.c.status != "CANCELLED")).first()
    if row is None:
        return None
    order = Order(JobKind(row.kind), row.subject, row.claim, row.request)
    return Task(row.id, row.organisation_id, order, row.created_at, _progress(row.value))


def cancel(database: Database, job_id: int) -> None:
    """Cancels a job. If a worker runs it, that worker finds out when it next reports progress."""
    from arpent.jobs.store.client import queue_client

    with queue_client(database) as client:
        client.cancel_workflow(str(job_id))
    close_job(database, job_id)


def close_job(database: Database, job_id: int) -> None:
    """Erases the request of a job that ends, and with it the secrets."""
    still_open = update(jobs).where(jobs.c.id == job_id, jobs.c.finished_at.is_(None))
    with database.write_briefly() as connection:
        connection.execute(still_open.values(request=None, finished_at=now()))
    database.wipe_log()


def _listing(connection: Connection, organisation: int) -> Select[Any]:
    query = select(*_RECORD, job_state(connection).label("state"), events.c.value).select_from(JOBS_WITH_WORKFLOWS)
    return query.where(jobs.c.organisation_id == organisation)


def _progress(event: str | None) -> JobProgress:
    return JobProgress(**from_stored(json.loads(event))) if event else JobProgress()


def _job(record: Any, state: str, event: str | None) -> Job:
    state, progress = JobState(state), _progress(event)
    if state == JobState.QUEUED and progress.worker:  # it was taken back, and its next attempt will count the crash
        progress = progress.without_worker()
    return Job(
        id=record.id,
        kind=JobKind(record.kind),
        subject=record.subject,
        state=state,
        phase=progress.phase,
        done=progress.done,
        total=progress.total,
        attempts=progress.attempts,
        worker=None if state == JobState.QUEUED else progress.worker,
        schedule_id=record.schedule_id,
        created_at=record.created_at,
        started_at=progress.started_at,
        finished_at=None if state.is_active else record.finished_at,
        error=None if state == JobState.CANCELLED else progress.error,
        result=progress.result,
    )
