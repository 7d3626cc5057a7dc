"""What arpent adds to DBOS, with a worker inside this process and jobs that do as the test says."""

import asyncio
import json
import os
import threading
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import text
from support.audits import assert_refused
from support.jobs import ended, job_of, job_once, manual, miss_ticks, pretend_started, queue_rows, stored_of_jobs, until

from arpent.db.database import Database
from arpent.db.holding import holding
from arpent.db.migrate import migrate
from arpent.db.workspace import open_workspace
from arpent.harvests.options import ResolveOptions
from arpent.jobs import engine
from arpent.jobs.actions.jobs import cancel_job, queue_resolve, run_worker
from arpent.jobs.kinds import JobRunner, Outcome
from arpent.jobs.store.schedules import fire, overdue_schedules


class Script:
    """Stands in for the work of every job. An attempt goes on until the test ends it."""

    def __init__(self):
        self.begun, self.stopped, self.may_end = [], [], set()
        self.may_stop = threading.Event()
        self.may_stop.set()

    async def perform(self, database, task):
        attempt = task.job_id, task.progress.attempts + 1
        async with holding(database, task.order.claim, task.order.subject):
            self.begun.append(attempt)
            try:
                while task.job_id not in self.may_end:  # noqa: ASYNC110 - another thread sets it
                    await asyncio.sleep(0.02)
            except asyncio.CancelledError:
                await asyncio.to_thread(self.may_stop.wait, 90)
                self.stopped.append(attempt)
                raise
        return Outcome({"pages": attempt[1], "errors": 0, "folder": "caf\udce9"})


@pytest.fixture
def script(monkeypatch):
    script = Script()
    monkeypatch.setattr(JobRunner, "perform", lambda runner, task, note: script.perform(runner._database, task))
    monkeypatch.setattr("arpent.jobs.attempts._WATCH_SECONDS", 0.05)
    return script


def queued(arpent, count):
    return [arpent("audit", f"127.0.0.1:{port + 1}", "--queue", "--json").json["id"] for port in range(count)]


def test_a_job_that_kills_workers_fails_alone(arpent, workspace, script):
    spent, *last_chances = queued(arpent, 3)
    for job_id in (spent, *last_chances):
        pretend_started(workspace.database, job_id, "w", attempts=2, crashes=2 if job_id == spent else 1)

    with run_worker(workspace, 8):
        failed = ended(arpent, spent)
        [(first, _)] = until(lambda: script.begun)
        [second] = set(last_chances) - {first}
        waiting = until(lambda: (job := job_of(arpent, second))["state"] == "queued" and job)
        assert (waiting["error"], len(script.begun)) == ("Its worker, w, died or fell silent.", 1)
        script.may_end.update(last_chances)
        assert [(ended(arpent, each)["state"], job_of(arpent, each)["error"]) for each in last_chances] == [
            ("done", None)
        ] * 2

    assert failed["state"] == "failed" and failed["finished_at"]
    assert failed["error"] == "It crashed 3 times. The last time: Its worker, w, died or fell silent."


def test_a_replaced_attempt_is_fenced_and_a_cancelled_one_keeps_its_site_until_it_stops(arpent, workspace, script):
    replaced, cancelled = queued(arpent, 2)
    with run_worker(workspace, 3) as worker:
        until(lambda: len(script.begun) == 2)
        script.may_stop.clear()
        assert cancel_job(workspace, cancelled).state == "cancelling"
        assert_refused(arpent("audit", "127.0.0.1:2", "--queue"), f"Job {cancelled} is already working")
        assert job_of(arpent, cancelled)["finished_at"] is None
        script.may_stop.set()
        assert job_once(arpent, cancelled, "cancelled")["finished_at"]

        engine.take_back(workspace.database, worker.name)  # as another worker does while this one is paused

        until(lambda: (replaced, 1) in script.stopped and (replaced, 2) in script.begun)
        script.may_end.add(replaced)
        job = ended(arpent, replaced)
    assert (job["state"], job["attempts"], job["result"]["pages"]) == ("done", 2, 2)


def test_the_oldest_go_first_and_handing_back_is_no_crash(arpent, script):
    vendors = [(f"http://127.0.0.1:9/docs{number}/", None) for number in range(12)]
    with open_workspace() as workspace:
        ids = [job.id for job in queue_resolve(workspace, vendors, ResolveOptions(None), allow_private=True).jobs]
        for count in (1, 2, 3):
            with run_worker(workspace, 1):
                until(lambda: (ids[0], count) in script.begun)  # noqa: B023
        assert script.begun == [(ids[0], 1), (ids[0], 2), (ids[0], 3)]
        script.may_end.update(ids)
        with run_worker(workspace, 1):
            assert ended(arpent, ids[-1])["state"] == job_of(arpent, ids[0])["state"] == "done"
    assert [job_id for job_id, _ in script.begun[3:]] == ids


def test_neither_an_unknown_holder_nor_a_bug_holds_up_the_queue(arpent, script, monkeypatch):
    """A database that was restored knows nothing of the workers that its queue names."""
    [job], said = queued(arpent, 1), []
    script.may_end.add(job)
    real, faults = engine.busy_workers, iter(range(3))
    monkeypatch.setattr(engine, "busy_workers", lambda *given: real(*given) if next(faults, None) is None else 1 / 0)
    monkeypatch.setattr("arpent.jobs.worker._BEAT_SECONDS", 0.05)
    with open_workspace() as workspace:
        pretend_started(workspace.database, job, "lost")
        with run_worker(workspace, 2, said.append):
            assert ended(arpent, job)["state"] == "done"
    assert sum("ZeroDivisionError" in sentence for sentence in said) == 1


def test_a_worker_makes_one_job_of_missed_ticks_and_old_ticks_are_deleted(arpent, workspace, script, monkeypatch):
    assert arpent("schedule", "127.0.0.1:9", "@yearly").code == 0
    miss_ticks(workspace.database)
    script.may_end.add(1)
    monkeypatch.setattr(engine, "_TICKS_KEPT", timedelta(minutes=-1))
    with run_worker(workspace, 1):
        until(lambda: script.begun)
        assert ended(arpent, 1)["schedule_id"] == 1
        engine.delete_old_ticks(workspace.database)
    assert [row.name for row in queue_rows(workspace.database)["workflow_status"]] == ["job"]


def test_an_hour_that_comes_twice_fires_once(arpent, workspace):
    assert arpent("schedule", "127.0.0.1:9", "30 2 * * *", "--timezone", "Europe/Paris").code == 0
    miss_ticks(workspace.database)
    [name] = overdue_schedules(workspace.database)
    ticks = (datetime(2099, 10, 25, hour, 30, tzinfo=UTC).timestamp() for hour in (0, 1))
    assert [bool(fire(workspace.database, name, tick, None)) for tick in ticks] == [True, False]


def test_what_is_removed_leaves_nothing_in_dbos(arpent, workspace, site):
    assert arpent("admin", "org", "add", "acme").code == 0
    product = manual(site, 8)
    assert arpent("--org", "acme", "audit", site.page("/"), "--queue").code == 0
    assert arpent("--org", "acme", "schedule", "127.0.0.1:9", "@yearly").code == 0
    assert arpent("docs", "resolve", product, "--queue").code == 0
    assert_refused(arpent("admin", "org", "remove", "acme", "--yes"), "have not ended")
    with run_worker(workspace, 2):
        until(lambda: ended(arpent, 2) and arpent("--org", "acme", "jobs", "--state", "done", "--json").json)
    assert arpent("docs", "resolve", product, "--queue").code == 0

    assert arpent("admin", "org", "remove", "acme", "--yes").code == 0
    assert arpent("docs", "remove", product, "--yes").code == 0

    assert queue_rows(workspace.database) == {}


def test_jobs_in_every_state_keep_their_ids_through_the_upgrade(arpent, empty_database, home, script):
    states = ("queued", "running", "cancelling", "cancelled", "done", "failed", "done")
    for_all = {"phase": "crawl", "done": 4, "total": 9, "attempts": 2, "created_at": "2026-01-01T00:00:00.001Z"}
    rows = [
        for_all
        | {"state": state, "kind": "audit", "subject": f"s{number}.test", "started_at": "2026-01-01T00:00:01.002Z"}
        | {"worker": None if state == "queued" else "w", "error": "It broke." if state == "failed" else None}
        | {"finished_at": None if number < 3 else "2026-01-01T00:00:02.003Z"}
        | {"result": {"pages": number, "errors": 0} if number > 3 else None}
        for number, state in enumerate(states)
    ]
    database = Database(home, os.environ.get("ARPENT_DATABASE_URL"))
    migrate(database, "0009")
    with database.write() as connection:
        for number, row in enumerate(rows):
            active = {"claim": f"site:{number}", "request": '{"site": "sesame"}'} if number < 3 else {}
            row = (
                row
                | active
                | {"organisation_id": 1, "crashes": 0, "result": row["result"] and json.dumps(row["result"])}
            )
            connection.execute(text(f"INSERT INTO jobs ({', '.join(row)}) VALUES (:{', :'.join(row)})"), row)
        connection.execute(text("DELETE FROM jobs WHERE id = 7"))
    database.close()

    listed = arpent("jobs", "--json").json[::-1]

    rows[2] |= {"state": "cancelled", "finished_at": listed[2]["finished_at"] or "some time"}
    assert listed == [row | {"id": number, "schedule_id": None} for number, row in enumerate(rows[:6], 1)]
    assert arpent("audit", "127.0.0.1:9", "--queue", "--json").code == 2  # the first site, which job 2 still has
    assert arpent("audit", "127.0.0.1:8", "--queue", "--json").json["id"] == 8
    script.may_end.update((1, 2, 8))
    with open_workspace() as workspace:
        with run_worker(workspace, 3):
            assert [(ended(arpent, each)["state"], job_of(arpent, each)["attempts"]) for each in (1, 2)] == [
                ("done", 3)
            ] * 2
        assert "sesame" not in stored_of_jobs(workspace.database)
