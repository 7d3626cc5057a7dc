"""`kill -9` at seeded moments, then the same command."""

import itertools
import json
import random
import threading

from sqlalchemy import func, select
from support.audits import Stall, rows_of
from support.jobs import files_in, manual, until

from arpent.core.errors import StorageError
from arpent.db.schema.audit import facts
from arpent.db.schema.jobs import visits

TIMED = ("requests", "seconds", "resolved_at", "folder", "learned")


def kill_at(processes, sites, request, command, once=lambda: True):
    """Kill the command at that request. It and those after it get no answer, so the command cannot end first."""
    numbers, reached, killed = itertools.count(1), threading.Event(), threading.Event()

    def gate(_):
        if next(numbers) >= request:
            reached.set()
            killed.wait(90)

    for site in sites:
        site.gate = gate
    running = processes.start(*command)
    try:
        until(lambda: running.poll() is not None or (reached.is_set() and once()))
        assert running.poll() is None, processes.said(running)
    finally:
        running.kill()
        running.wait()
        killed.set()


def count(workspace, table):
    with workspace.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def timeless(results):
    return sorted((result | dict.fromkeys(TIMED) for result in results), key=lambda result: result["product"])


def unbroken(monkeypatch, home, run):
    with monkeypatch.context() as apart:
        apart.setenv("ARPENT_HOME", str(home))
        apart.delenv("ARPENT_DATABASE_URL", raising=False)
        return run()


def test_a_killed_audit_ends_with_the_same_rows(
    arpent, site, workspace, either_database, processes, monkeypatch, tmp_path
):
    for n in range(90):
        site.page(f"/{n}" if n else "/", [f"/{2 * n + 1}", f"/{2 * n + 2}"] * (n < 45))
    command = "audit", site.url, "--concurrency", 2, "--json"

    def outcome():
        return arpent(*command).json, [
            row | {"crawled_at": None, "response_ms": None} for row in rows_of(arpent, site).values()
        ]

    expected = unbroken(monkeypatch, tmp_path / "apart", outcome)
    chance = random.Random(either_database)
    site.requests.clear()
    kill_at(processes, [site], chance.randint(28, 50), command, lambda: count(workspace, facts) >= 20)
    kill_at(processes, [site], chance.randint(2, 30), command)

    assert outcome() == expected and expected[0]["pages"] == 91
    assert all(site.paths.count(f"/{n}") == 1 for n in range(1, 20))


def test_a_killed_batch_ends_with_the_same_files(
    arpent, web, workspace, either_database, processes, monkeypatch, tmp_path
):
    sites = [web.direct() for _ in range(3)]
    command = "docs", "resolve", *(manual(site, 30) for site in sites), "--jobs", 1, "--concurrency", 2, "--json"
    expected = unbroken(monkeypatch, tmp_path / "apart", lambda: arpent(*command, "--out", tmp_path / "whole"))
    each, out, topics = len(sites[0].requests), tmp_path / "out", {f"/docs/topic-{n}" for n in range(29)}
    chance, command = random.Random(either_database), (*command, "--out", out)
    pages_at = [at for at, path in enumerate(sites[1].paths) if path in topics]
    for site in sites:
        site.requests.clear()
    kill_at(processes, sites, each + chance.choice(pages_at[20:]), command, lambda: count(workspace, visits) >= 18)
    kill_at(processes, sites, chance.randint(5, 30), command)

    resumed = arpent(*command)

    assert resumed.code == 0 and "Resuming" in resumed.err
    assert timeless(resumed.json_lines) == timeless(expected.json_lines)
    assert [result["pages"] for result in resumed.json_lines] == [30] * 3
    assert files_in(out) == files_in(tmp_path / "whole")
    assert timeless(json.loads(path.read_text()) for path in out.glob("*/status.json")) == timeless(resumed.json_lines)
    assert len(sites[0].requests) == each and sum(sites[1].paths.count(path) == 1 for path in topics) >= 17
    assert "Resuming" not in arpent(*command).err and len(sites[0].requests) > each + 25


def test_fresh_starts_a_batch_over(arpent, web, processes, tmp_path):
    first, second = web.direct(), web.direct()
    command = "docs", "resolve", manual(first, 8), manual(second, 8), "--jobs", 1, "--out", tmp_path / "out"
    stall = Stall(second, "/docs/topic-5")
    running = processes.start(*command)
    assert stall.reached.wait(90)
    running.terminate()
    assert running.wait(60) == 130
    stall.lift()

    again = arpent(*command, "--fresh")

    assert again.code == 0 and "Resuming" not in again.err
    assert [site.paths.count("/docs/topic-4") for site in (first, second)] == [2, 2]


def test_an_audit_that_stops_after_its_last_page_fetches_none_again(arpent, site, monkeypatch):
    def full_disk(*_):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as broken:
        broken.setattr("arpent.audits.crawl.run.summarise", full_disk)
        assert arpent("audit", site.page("/", [site.page("/a")])).code == 2

    resumed = arpent("audit", site.url, "--json")

    assert (resumed.json["pages"], site.paths.count("/a"), "Resuming" in resumed.err) == (2, 1, True)
    assert "Resuming" not in arpent("audit", site.url).err and site.paths.count("/a") == 2
