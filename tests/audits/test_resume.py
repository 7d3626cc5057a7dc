import signal

import pytest
from support.audits import Stall, assert_refused, pages_read, rows_of
from support.fetching import in_turn
from support.jobs import until
from support.web import Answer, urlset


@pytest.fixture
def shop(site):
    for n in range(12):
        site.page(f"/{n}", [f"/{n + 1}", f"/{n * 2}"])
    site["/sitemap.xml"] = urlset([site.page("/", ["/0"]), site.page("/island")])
    return site


def timeless(rows):
    return [row | {"crawled_at": None, "response_ms": None} for row in rows.values()]


@pytest.mark.parametrize(
    ("either_database", "ending"),
    [("sqlite", signal.SIGINT), ("sqlite", signal.SIGKILL), ("postgresql", signal.SIGKILL)],
    indirect=["either_database"],
)
def test_an_interrupted_crawl_goes_on_to_the_same_rows(arpent, shop, processes, either_database, ending):
    stall = Stall(shop, "/3")
    running = processes.start("audit", shop.url)
    try:
        assert stall.reached.wait(60)
        until(lambda: pages_read(shop) >= 5)
        assert rows_of(arpent, shop) == {}
        assert_refused(arpent("audit", shop.url), "already working", str(running.pid))
        assert_refused(arpent("sites", "remove", shop.url), "already working")
        running.send_signal(ending)
        running.wait(40)
    finally:
        stall.lift()
    if ending == signal.SIGINT:
        assert running.returncode == 130 and processes.said(running).strip().startswith("Stopped.")
    assert len(rows_of(arpent, shop)) >= 5
    shop.requests.clear()

    resumed = arpent("audit", shop.url, "--json")

    assert "Resuming" in resumed.err and not {"/", "/0", "/1", "/2", "/sitemap.xml"} & set(shop.paths)
    rows = rows_of(arpent, shop)
    assert arpent("audit", shop.url, "--json").json == resumed.json | {"crawl": 2}
    assert timeless(rows_of(arpent, shop)) == timeless(rows)


def test_a_crawl_that_overflows_to_disk_goes_on_to_the_same_rows(arpent, shop, monkeypatch):
    plain = arpent("audit", shop.url, "--json").json
    rows = timeless(rows_of(arpent, shop))
    monkeypatch.setattr("arpent.db.spill_store._HELD", 1)
    monkeypatch.setattr("arpent.core.columns._HELD_BYTES", 50)
    shop["/3"] = in_turn(Answer(status=429, headers={"Retry-After": 3600}), shop["/3"])
    assert arpent("audit", shop.url, "--max-pages", 2_000_000, "--fresh").code == 1

    resumed = arpent("audit", shop.url, "--max-pages", 2_000_000, "--json")

    assert "Resuming" in resumed.err and resumed.json == plain | {"crawl": 2}
    assert timeless(rows_of(arpent, shop)) == rows


@pytest.mark.parametrize(("options", "resumes"), [((), True), (("--fresh",), False), (("--max-pages", 99), False)])
def test_a_long_wait_ends_the_run_and_the_same_command_goes_on(arpent, shop, options, resumes):
    shop["/1"] = in_turn(Answer(status=429, headers={"Retry-After": 3600}), shop["/1"])
    stopped = arpent("audit", shop.url, "--json")
    assert (stopped.code, stopped.json["pages"], stopped.json["errors"], stopped.json["truncated"]) == (1, 3, 0, True)
    assert "3,600 s" in stopped.json["warnings"][0]

    again = arpent("audit", shop.url, "--json", *options)

    assert (again.code, again.json["pages"], "Resuming" in again.err) == (0, 20, resumes)
