"""Workers as real processes."""

import signal
import time
from collections import Counter

from support.audits import Stall, assert_refused, rows_of
from support.jobs import ended, files_in, job_of, manual, queue_rows, stored_of_jobs, until


def chain(site, pages=8):
    for n in range(pages):
        site.page(f"/{n}" if n else "/", [f"/{n + 1}"] * (n + 1 < pages))
    return site


def stall(site, path, request):
    held = Stall(site, path)
    request.addfinalizer(held.lift)
    return held


def test_a_killed_workers_jobs_are_finished_by_another(arpent, web, workspace, processes, tmp_path, request):
    shop, vendor = chain(web.direct()), web.direct()
    docs, out = manual(vendor, 12), tmp_path / "out"
    stalls = [stall(shop, "/5", request), stall(vendor, "/docs/topic-9", request)]
    typed = shop.url.replace("//", "//ann:hunter2@")
    audit = arpent("audit", typed, "--queue", "--fresh", "--header", "X-Key: sesame", "--json").json["id"]
    product = arpent("docs", "resolve", docs, "--queue", "--out", out, "--json").json["id"]
    first = processes.start("worker")
    assert all(each.reached.wait(90) for each in stalls), processes.said(first)
    until(lambda: job_of(arpent, audit)["done"] == 5 and job_of(arpent, product)["done"] >= 7)
    assert [job_of(arpent, audit)[name] for name in ("state", "phase", "total")] == ["running", "crawl", 6]
    assert_refused(arpent("audit", shop.url), f"Job {audit} is already working")
    in_dbos = repr(queue_rows(workspace.database))
    assert "crawl" in in_dbos and "sesame" not in in_dbos and "hunter2" not in in_dbos
    # On SQLite the data folder is the database.
    elsewhere = {"ARPENT_HOME": str(tmp_path / "other")} if workspace.settings.database_url else {}
    first.kill()
    first.wait()
    for each in (shop, vendor):
        each.requests.clear()
    for each in stalls:
        each.lift()

    second = processes.start("worker", "--jobs", 3, **elsewhere)

    audited, resolved = ended(arpent, audit), ended(arpent, product)
    assert (audited["state"], audited["attempts"], audited["error"], audited["result"]["pages"]) == ("done", 2, None, 8)
    assert (resolved["state"], resolved["result"]["verdict"], resolved["result"]["pages"]) == ("done", "ok", 12)
    assert str(second.pid) in audited["worker"] and not (tmp_path / "other").exists()
    assert shop.paths == ["/robots.txt", "/5", "/6", "/7", "/arpent-asks-for-a-missing-page"]
    assert "/docs/topic-6" not in vendor.paths
    assert all(seen.headers["X-Key"] == "sesame" and seen.headers["Authorization"] for seen in shop.requests)
    everything = stored_of_jobs(workspace.database) + processes.said(first) + processes.said(second)
    assert "sesame" not in everything and "hunter2" not in everything
    assert arpent("docs", "export", "--out", tmp_path / "again").code == 0
    assert files_in(tmp_path / "again") == files_in(out) and len(files_in(out)) == 14


def test_a_job_is_cancelled_and_a_stopped_worker_hands_its_jobs_back(arpent, web, workspace, processes, request):
    sites = [chain(web.direct()) for _ in range(3)]
    stalls = [stall(site, "/3", request) for site in sites]
    running, waiting, last = (arpent("audit", site.url, "--queue", "--json").json["id"] for site in sites)
    worker = processes.start("worker", "--jobs", 1)
    assert stalls[0].reached.wait(90), processes.said(worker)
    assert job_of(arpent, waiting)["state"] == "queued"

    assert arpent("jobs", "cancel", waiting).out == f"Job {waiting} is cancelled.\n"
    assert arpent("jobs", "cancel", running).code == 0

    assert ended(arpent, running)["state"] == "cancelled" and len(rows_of(arpent, sites[0])) == 3
    assert stalls[2].reached.wait(90) and not sites[1].requests
    worker.send_signal(signal.SIGTERM)
    assert worker.wait(60) == 0, processes.said(worker)
    assert [job_of(arpent, last)[name] for name in ("state", "worker", "error")] == ["queued", None, None]
    assert "No worker is running" in arpent("jobs").err and len(rows_of(arpent, sites[2])) == 3


def test_of_ten_racing_starts_exactly_one_runs(arpent, site, workspace, processes, request):
    held = stall(chain(site), "/1", request)
    racers = [processes.start("audit", site.url, *["--queue"] * (n >= 7)) for n in range(10)]

    until(lambda: sum(racer.poll() == 2 for racer in racers) == 9)

    held.lift()
    assert sorted(racer.wait(90) for racer in racers) == [0] + [2] * 9
    assert all("already" in processes.said(racer) for racer in racers if racer.returncode)
    assert site.paths.count("/1") + len(arpent("jobs", "--json").json) == 1


def test_a_tick_fires_once_however_many_workers_run(arpent, site, workspace, processes):
    workers = [processes.start("worker") for _ in range(2)]
    processes.until_ready(*workers)
    began = time.monotonic()
    assert arpent("schedule", site.page("/"), "*/2 * * * * *").code == 0

    until(lambda: len(arpent("jobs", "--state", "done", "--json").json) >= 2)

    assert arpent("schedule", "remove", site.url).code == 0
    ticks = (time.monotonic() - began) // 2 + 1
    made = [ended(arpent, job["id"]) for job in arpent("jobs", "--json").json]
    firings = sum(processes.said(worker).count("Schedule 1") for worker in workers)
    assert len(made) <= ticks and firings <= ticks and site.paths.count("/") == len(made)
    assert {(job["state"], job["schedule_id"], job["attempts"]) for job in made} == {("done", 1, 1)}


def test_a_worker_and_a_command_ride_out_a_restart(arpent, web, postgres, processes, monkeypatch, request):
    monkeypatch.setenv("ARPENT_DATABASE_URL", postgres.new_database())
    sites = [chain(web.direct()) for _ in range(3)]
    stalls = [stall(site, "/4", request) for site in sites[:2]]
    job = arpent("audit", sites[0].url, "--queue", "--json").json["id"]
    worker, command = processes.start("worker"), processes.start("audit", sites[1].url)
    assert all(each.reached.wait(90) for each in stalls), processes.said(worker)

    postgres.stop()
    try:
        assert_refused(arpent("jobs"), "cannot be used", "ARPENT_DATABASE_URL")
        assert_refused(arpent("worker"), "cannot be used", "ARPENT_DATABASE_URL")
        for each in stalls:
            each.lift()
        until(lambda: "keeps trying" in processes.said(worker))
    finally:
        postgres.start()

    assert command.wait(90) == 0, processes.said(command)
    later = arpent("audit", sites[2].url, "--queue", "--json").json["id"]
    assert [(ended(arpent, each)["state"], job_of(arpent, each)["attempts"]) for each in (job, later)] == [
        ("done", 1)
    ] * 2
    assert all(len(rows_of(arpent, site)) == 8 and max(Counter(site.paths).values()) == 1 for site in sites)
    assert "Traceback" not in processes.said(worker)
