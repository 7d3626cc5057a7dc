"""What the tests of jobs and of resuming share."""

import itertools
import json
import os
import time
from contextlib import ExitStack

from sqlalchemy import MetaData, select, text, update
from support.forked import Forked
from support.web import anchors, urlset

from arpent.db.database import QUEUE_SCHEMA
from arpent.db.schema.jobs import jobs, schedules
from arpent.jobs.store.schedules import fire, overdue_schedules

_WORDS = "Each setting is read once, checked against the others, and kept until the program is asked to stop. " * 4


def until(condition, seconds=90):
    started = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, "the condition never came true"
        time.sleep(min(0.05 + waited / 10, 0.5))  # asking takes CPU from what is waited for
    return value


def manual(site, pages):
    """Its sitemap lists the even pages, and each of those links to an odd one."""
    paths = [f"/docs/topic-{n}" for n in range(pages - 1)]
    for n, path in enumerate([*paths, "/docs/"]):
        links = paths[:6:2] if path == "/docs/" else paths[n + 1 : n + 2] * (n % 2 == 0)
        steps = " ".join(f"step{n}x{step} comes next" for step in range(30))
        site[path] = (
            f'<html lang="en"><title>Topic {n}</title><nav>{anchors(links)}</nav>'
            f"<main><h1>Topic {n}</h1><p>{_WORDS}</p><p>{steps}</p><pre><code>run --topic {n}</code></pre></main>"
        )
    site["/sitemap.xml"] = urlset(site.url + path for path in ["/docs/", *paths[::2]])
    return f"{site.url}/docs/"


def files_in(folder):
    """`status.json` is left out, since it holds times and a count of requests."""
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != "status.json"]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


class Processes(ExitStack):
    """Commands that run beside the test, and are killed at its end."""

    def __init__(self, folder):
        super().__init__()
        self._logs = (folder / f"process-{number}.log" for number in itertools.count())

    def start(self, *arguments, **environment):
        process = Forked(arguments, os.environ | environment, next(self._logs))
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def said(self, process):
        return process.log.read_text()

    def until_ready(self, *workers):
        for worker in workers:
            until(lambda: "is ready" in self.said(worker) or worker.poll() is not None)  # noqa: B023
            assert worker.poll() is None, self.said(worker)


def fire_overdue(database):
    return [fire(database, name, 0, None) for name in overdue_schedules(database)]


def miss_ticks(database):
    with database.write() as connection:
        connection.execute(update(schedules).values(next_at=1.0))


def pretend_started(database, job_id, worker, **progress):
    """Leaves a job as a worker does that begins an attempt and is never heard from again."""
    table = f"{QUEUE_SCHEMA}.workflow" if database.engine.dialect.name == "postgresql" else "workflow"
    values = {"id": str(job_id), "worker": worker, "event": json.dumps({"worker": worker, "attempts": 1} | progress)}
    with database.write() as connection:
        for statement in (
            f"UPDATE {table}_status SET status = 'PENDING', executor_id = :worker WHERE workflow_uuid = :id",
            f"INSERT INTO {table}_events (workflow_uuid, key, value) VALUES (:id, 'progress', :event)",
        ):
            connection.execute(text(statement), values)


def queue_rows(database):
    """Every row of DBOS's tables about workflows and schedules, by table."""
    with database.read() as connection:
        tables = MetaData(QUEUE_SCHEMA if connection.dialect.name == "postgresql" else None)
        tables.reflect(connection, only=lambda name, _: name.startswith(("workflow_", "operation_")))
        found = {table.name: connection.execute(select(table)).all() for table in tables.sorted_tables}
    return {name: rows for name, rows in found.items() if rows}


def stored_of_jobs(database):
    with database.read() as connection:
        return repr([connection.execute(select(jobs)).all(), queue_rows(database)])


def job_of(arpent, job_id):
    return next(job for job in arpent("jobs", "--json").json if job["id"] == job_id)


def job_once(arpent, job_id, *states):
    return until(lambda: (job := job_of(arpent, job_id))["state"] in states and job)


def ended(arpent, job_id):
    return job_once(arpent, job_id, "done", "failed", "cancelled")
