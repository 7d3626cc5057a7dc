"""The queue's commands, and a worker inside this process."""

import os
import resource
import subprocess
import sys

import pytest
from sqlalchemy import insert, select, update
from support.audits import assert_refused, rows_of
from support.jobs import (
    ended,
    files_in,
    fire_overdue,
    job_of,
    manual,
    miss_ticks,
    pretend_started,
    queue_rows,
    stored_of_jobs,
    until,
)

from arpent.audits.options import AuditOptions
from arpent.core.clock import now
from arpent.db.schema.base import organisations
from arpent.db.schema.docs import products
from arpent.db.schema.jobs import jobs, workers
from arpent.db.workspace import open_workspace
from arpent.harvests.options import ResolveOptions
from arpent.jobs import kinds
from arpent.jobs.actions.jobs import queue_audit, queue_resolve, run_worker
from arpent.jobs.cron import next_tick
from arpent.jobs.models import Worker
from arpent.jobs.store.workers import SILENT_SECONDS, beat, forget_dead_workers


def write(workspace, statement):
    with workspace.database.write() as connection:
        connection.execute(statement)


def queue(arpent, *arguments):
    return arpent(*arguments, "--queue", "--json").json["id"]


def test_a_site_or_a_product_is_queued_once(arpent, workspace, tmp_path):
    (keywords := tmp_path / "keywords.txt").write_text("green tea\nblack tea\n")
    first = arpent("audit", "http://ann:hunter2@127.0.0.1:9", "--queue", "--keywords", keywords)
    assert first.out == "Queued job 1: audit 127.0.0.1:9\n" and "No worker is running" in first.err
    assert "green tea" in arpent("keywords", "list", "127.0.0.1:9").out
    for command in (("audit", "127.0.0.1:9", "--queue"), ("audit", "127.0.0.1:9"), ("sites", "remove", "127.0.0.1:9")):
        assert_refused(arpent(*command), "Job 1 is already queued", "arpent jobs cancel 1")
    assert arpent("docs", "resolve", "ann:hunter2@127.0.0.1:9/docs", "--queue").code == 0
    assert_refused(arpent("docs", "resolve", "127.0.0.1:9/docs", "--queue"), "already queued")
    some = arpent("docs", "resolve", "127.0.0.1:9/docs", "127.0.0.1:9/help", "--queue")
    assert (some.code, some.out.count("Queued"), some.err.count("Not queued")) == (1, 1, 1)
    for format in ("table", "json", "csv"):
        listed = arpent("jobs", "list", "--format", format).out
        assert "127.0.0.1:9/help" in listed and "hunter2" not in listed
    assert arpent("jobs", "cancel", 1).code == 0 and arpent("audit", "127.0.0.1:9", "--queue").code == 0


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (("jobs", "cancel", 7), "no job 7"),
        (("jobs", "cancel", 10**30), "no job"),
        (("worker", "--jobs", 0), "between 1 and"),
        (("audit", "127.0.0.1:9", "--queue", "--header", "A b: c"), "header's name"),
        (("schedule", "127.0.0.1:9", "every day"), "not a cron expression"),
        (("schedule", "127.0.0.1:9", "61 * * * *"), "not a cron expression"),
        (("schedule", "127.0.0.1:9", ""), "not a cron expression"),
        (("schedule", "127.0.0.1:9", "0 0 30 2 *"), "never comes"),
        (("schedule", "127.0.0.1:9", "0", "3", "1", "1", "1"), "in quotes"),
        (("schedule", "127.0.0.1:9", "@daily", "--timezone", "Mars/Olympus"), "not a time zone"),
        (("schedule", "http://ann:hunter2@127.0.0.1:9", "@daily"), "cannot hold a password"),
        (("schedule", "remove", 3), "no schedule 3"),
        (("docs", "export"), "No product"),
        (("jobs", "--org", "nobody"), "no organisation named 'nobody'"),
        (("database", "copy"), "ARPENT_DATABASE_URL"),
    ],
)
def test_bad_input_gets_one_message(arpent, command, words):
    assert_refused(arpent(*command), words)
    assert arpent("sites", "--json").json == arpent("jobs", "--json").json == []


def test_an_organisation_sees_only_its_own_jobs_and_schedules(arpent, workspace, monkeypatch):
    write(workspace, insert(organisations).values(id=7, name="acme"))
    theirs = queue(arpent, "audit", "127.0.0.1:9", "--org", "acme")
    assert arpent("--org=acme", "schedule", "127.0.0.1:9", "@daily").code == 0
    assert arpent("jobs", "--json").json == arpent("schedule", "list", "--json").json == []
    assert_refused(arpent("jobs", "cancel", theirs), "no job")
    assert_refused(arpent("schedule", "remove", 1), "no schedule")
    monkeypatch.setenv("ARPENT_ORG", "acme")
    assert job_of(arpent, theirs)["state"] == "queued"


def test_missed_ticks_make_one_job_and_an_active_job_skips_a_tick(arpent, workspace):
    assert arpent("schedule", "127.0.0.1:9", "0 3 * * 1").code == 0 and fire_overdue(workspace.database) == []
    for makes_a_job in (True, False):
        miss_ticks(workspace.database)
        assert [bool(jobs) for _, jobs in fire_overdue(workspace.database)] == [makes_a_job]
        assert fire_overdue(workspace.database) == []
    assert arpent("jobs", "cancel", 1).code == arpent("sites", "remove", "127.0.0.1:9").code == 0
    assert arpent("schedule", "list", "--json").json == []
    assert "workflow_schedules" not in queue_rows(workspace.database)


def test_a_tick_is_in_its_time_zone():
    assert [next_tick("0 3 * * *", zone, 0) / 3600 for zone in ("UTC", "Europe/Paris")] == [3, 2]


def test_a_worker_runs_what_it_may_and_reports_the_rest(arpent, web, workspace, monkeypatch, tmp_path):
    good, private, buggy, stolen, orphan, vendor = sites = [web.direct() for _ in range(6)]
    for site in sites:
        site.page("/")
    real = kinds.audit_site
    monkeypatch.setattr(kinds, "audit_site", lambda *given: 1 / 0 if given[2].key == buggy.name else real(*given))
    crashing, moved, left = (queue(arpent, "audit", site.url) for site in (buggy, stolen, orphan))
    write(workspace, insert(organisations).values(id=7, name="acme"))
    write(workspace, update(jobs).where(jobs.c.id == moved).values(organisation_id=7))
    beat(workspace.database, Worker("far", 1, now()))
    pretend_started(workspace.database, left, "far")
    write(workspace, update(workers).values(machine="another"))
    assert forget_dead_workers(workspace.database, silent_too=True) == {"far"}
    write(workspace, update(workers).values(beat=workers.c.beat - SILENT_SECONDS))
    (blocked := tmp_path / "a-file").touch()
    product = queue(arpent, "docs", "resolve", manual(vendor, 8).replace("//", "//ann:hunter2@"), "--out", blocked)
    guarded = queue_audit(workspace, private.url, AuditOptions(), allow_private=False).id
    options = ResolveOptions(out=None)
    closed = queue_resolve(workspace, [(f"{private.url}/docs/", None)], options, allow_private=False).jobs[0].id
    plain = queue(arpent, "audit", good.url)

    with run_worker(workspace, 2):
        done = {job_id: ended(arpent, job_id) for job_id in (crashing, left, product, guarded, closed, plain)}
        foreign = until(lambda: arpent("jobs", "--org", "acme", "--state", "failed", "--json").json)[0]

    assert (done[plain]["state"], done[plain]["done"], done[left]["state"]) == ("done", 1, "done")
    assert (done[crashing]["state"], done[crashing]["attempts"]) == ("failed", 3)
    assert "ZeroDivisionError" in done[crashing]["error"]
    assert "organisation" in foreign["error"] and not stolen.requests
    assert "private address" in done[guarded]["error"] and done[closed]["result"]["pages"] == 0 and not private.requests
    assert done[product]["result"]["folder"] is None and "docs export" in done[product]["result"]["warnings"][-1]
    assert arpent("docs", "export", f"{vendor.url}/docs/", "--out", tmp_path / "out").code == 0
    assert len(files_in(tmp_path / "out")) == 10
    assert_refused(arpent("jobs", "cancel", plain), "already ended")
    with workspace.database.read() as connection:
        assert "hunter2" not in repr(connection.execute(select(products)).all()) + stored_of_jobs(workspace.database)


def test_commands_do_not_import_dbos(arpent, site):
    assert arpent("audit", "127.0.0.1:9", "--queue").code == arpent("schedule", site.url, "@daily").code == 0
    commands = [
        ["audit", site.page("/")],
        ["audit", "127.0.0.1:8", "--queue"],
        ["jobs"],
        ["schedule", "list"],
        ["sites", "remove", site.url],
    ]
    script = f"import sys; from arpent.ui.cli.main import app; [app(c, standalone_mode=False) for c in {commands}]"
    ran = subprocess.run([sys.executable, "-c", f"{script}; sys.exit('dbos' in sys.modules)"], capture_output=True)
    assert ran.returncode == 0 and b"queued" in ran.stdout and b"@daily" in ran.stdout, ran.stderr


def test_sqlite_is_copied_to_postgresql(arpent, web, postgres, monkeypatch, tmp_path):
    site, vendor = web.direct(), web.direct()
    assert arpent("audit", site.page("/", ["/gone"])).code == 0
    assert arpent("docs", "resolve", manual(vendor, 8), "--out", tmp_path / "first").code == 0
    assert arpent("jobs", "cancel", queue(arpent, "audit", site.url)).code == 0
    assert arpent("schedule", site.url, "@yearly").code == 0
    job, rows = queue(arpent, "audit", site.url), rows_of(arpent, site)
    listed = arpent("jobs", "--json").json, arpent("schedule", "list", "--json").json
    monkeypatch.setenv("ARPENT_DATABASE_URL", postgres.new_database())
    assert arpent("sites", "--json").json == []

    assert arpent("database", "copy").code == 0

    assert (arpent("jobs", "--json").json, arpent("schedule", "list", "--json").json) == listed
    assert rows_of(arpent, site) == rows and queue(arpent, "audit", vendor.url) == job + 1
    assert arpent("docs", "export", "--out", tmp_path / "second").code == 0
    assert files_in(tmp_path / "second") == files_in(tmp_path / "first")
    assert_refused(arpent("database", "copy"), "already holds")
    with open_workspace() as workspace, run_worker(workspace, 1):
        assert ended(arpent, job)["state"] == "done"


def test_a_full_disk_stops_a_batch_and_the_same_command_goes_on(arpent, web, tmp_path):
    small, large = web.direct(), web.direct()
    command = "docs", "resolve", manual(small, 8), manual(large, 8), "--jobs", 1, "--out", tmp_path / "out", "--json"
    large["/docs/topic-5"] = large["/docs/topic-5"].replace(
        "</main>", f"<pre>{os.urandom(3_000_000).hex()}</pre></main>"
    )

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    stopped = arpent.process(*command, preexec_fn=limit_files)

    assert (stopped.code, len(stopped.json_lines)) == (2, 1) and "free some space" in stopped.err
    small.requests.clear()
    assert [result["pages"] for result in arpent(*command).json_lines] == [8, 8] and not small.requests
