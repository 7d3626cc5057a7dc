"""Page speed. The browser's part is in `tests/http/test_stopwatch.py`: here, each page's load is given."""

import json
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.audits import assert_refused, rows_of
from support.jobs import until
from support.server import Server
from support.web import Answer

from arpent.audits.models.speed import PageSpeed
from arpent.audits.options import Device
from arpent.audits.speed.choosing import choose_pages
from arpent.audits.speed.figures import blocking_time, layout_shift, with_figures
from arpent.core.messages import Message
from arpent.core.page_loads import PHONE, PageLoad, Paint, Shift, ShownImage, Span

RULES = {"lcp-poor", "cls-poor", "tbt-poor"}
HOME = "https://a.test/"


def load(lcp=900, **more):
    return PageLoad(**{"url": HOME, "first_byte": 600, "first_paint": 700, "paint": Paint(lcp, "h1"), **more})


def figures(*loads):
    return with_figures(PageSpeed(HOME, None, Device.MOBILE, ""), loads, PHONE)


@pytest.fixture
def loads(monkeypatch):
    """By path, what loading the page gives. Any other page is quick."""
    by_path = {}

    async def load_page(url):
        return by_path.get("/" + url.split("/", 3)[3], load(url=url))

    @asynccontextmanager
    async def stopwatch_for(*_):
        yield SimpleNamespace(load=load_page)

    monkeypatch.setattr("arpent.audits.speed.run.stopwatch_for", stopwatch_for)
    monkeypatch.setattr("arpent.http.browser.chromium.Chromium.lack", "")
    monkeypatch.setattr("psutil.getloadavg", lambda: (0.5, 0.5, 0.5))
    return by_path


@pytest.fixture
def blog(site):
    posts = [f"/blog/{name}" for name in "abcd"]
    site.page("/", posts)
    for path in posts:
        site.page(
            path, body='<main class="post"><article><section><p>Text</p></section></article></main><aside></aside>'
        )
    return site


def test_shifts_count_by_their_worst_burst_and_tasks_after_the_first_paint():
    assert layout_shift(load(shifts=[Shift(0, 0.1), Shift(900, 0.1), Shift(2000, 0.15)])) == 0.2
    assert layout_shift(load(shifts=[Shift(at, 0.125) for at in range(0, 9000, 900)])) == 0.75
    assert blocking_time(load(tasks=[Span(0, 500), Span(600, 800), Span(1000, 1350)])) == 50 + 300


@given(st.lists(st.integers(1, 60_000), min_size=1, max_size=9))
def test_a_figure_is_the_median_of_its_loads(times):
    middle = figures(*map(load, times)).lcp_ms
    assert 2 * sum(each <= middle for each in times) >= len(times) <= 2 * sum(each >= middle for each in times)


def test_causes_name_their_object_and_a_quick_page_has_none():
    hero, logo = f"{HOME}hero.jpg?token=s3cret", f"{HOME}logo.png"
    slow = load(
        first_byte=2500,
        redirected=600,
        first_paint=4000,
        paint=Paint(7000, "img", hero, True),
        blocking=[Span(2500, 3900, f"{HOME}a.css"), Span(2500, 2550, f"{HOME}tiny.css")],
        images=[ShownImage(hero, 3000, 2000, 300, 200), ShownImage(logo, 600, 400, 300, 200)],
        sizes={hero: 900_000, logo: 90_000},
        shifts=[Shift(7000, 0.3, "p.intro")],
        tasks=[Span(4100, 4900)],
        scripts=[Span(4100, 4110, f"{HOME}small.js"), Span(4110, 4890, f"{HOME}big.js")],
    )
    assert {cause.kind: cause.object.removeprefix(HOME) for cause in figures(load(), slow, slow).causes} == {
        "redirect": "",
        "slow_server": "",
        "render_blocking": "a.css",
        **dict.fromkeys(("lazy_lcp_image", "late_lcp", "oversized_image"), "hero.jpg?token=***"),
        "layout_shift": "p.intro",
        "long_tasks": "big.js",
    }
    assert figures(load(), load(), slow).causes == ()


def test_the_home_page_then_common_templates_and_most_clicks_are_chosen():
    def page(url, template, clicks=None, status=200):
        sound = {"seen": True, "redirects": (), "content_type": "text/html", "indexable": True, "links_in": 1}
        return SimpleNamespace(url=url, template=template, clicks=clicks, status=status, **sound)

    pages = [
        page("rare", "r"),
        *(page(f"post{n}", "p", n) for n in range(5)),
        page("home", "h"),
        page("x", "x", 99, 404),
    ]
    assert choose_pages(pages, 3, "home", {"post1"}) == ({"home": "h", "post1": "p", "post4": "p"}, 1)
    assert list(choose_pages(pages, 10, "home", ()).templates) == ["home", "post4", "rare", "post3", "post2", "post1"]


def test_rules_causes_and_changes_follow_the_measurements(arpent, blog, loads, either_database):
    def audit(*options):
        summary = arpent("audit", blog.url, "--json", *options).json
        return RULES & set(summary["issues"]), set(summary["not_checked"]) >= RULES

    def changes():
        rows = arpent("changes", blog.url, "--json").json
        return [(row["url"].removeprefix(blog.url), row["issues_new"], row["issues_fixed"]) for row in rows]

    assert audit() == (set(), True)
    loads["/blog/a"] = load(4001, shifts=[Shift(0, 0.25)], tasks=[Span(1000, 1650)])
    assert audit("--speed") == ({"lcp-poor"}, False) and changes() == []
    (cause,) = (each for each in arpent("causes", blog.url, "--json").json if each["issue"] in RULES)
    assert (cause["kind"], cause["where"]) == ("template", "/blog/*") and "on 4 pages" in cause["summary"]
    assert audit() == ({"lcp-poor"}, True) and changes() == []

    loads["/blog/a"] = Message("it answers {status}", status="503")
    failed = arpent("speed", blog.url, "--url", "/blog/a", "--json")
    assert (failed.code, failed.json[0]["reason"], changes()) == (1, "it answers 503", [])
    assert {failed.json[0][name] for name in ("lcp_ms", "cls", "tbt_ms", "fcp_ms", "ttfb_ms", "bytes", "requests")} == {
        None
    }

    loads["/blog/a"] = load(4000, shifts=[Shift(0, 0.26)], tasks=[Span(1000, 1651)])
    assert "/blog/a" in arpent("speed", blog.url).out
    assert changes() == [("/blog/a", ["cls-poor", "tbt-poor"], ["lcp-poor"])]
    assert "CLS 0.26 on a phone" in rows_of(arpent, blog)["/blog/a"]["evidence"]["cls-poor"]

    audit()
    loads["/blog/a"] = load(9000)
    arpent("speed", blog.url, "--url", "blog/a", "--device", "desktop")
    assert changes() == [] and set(rows_of(arpent, blog)["/blog/a"]["issues"]) >= RULES
    assert [len(arpent("speed", blog.url, flag, "--json").json) for flag in ("--last", "--history")] == [3, 6]


def test_times_from_an_overloaded_machine_come_with_a_warning(arpent, blog, loads, monkeypatch):
    assert "busy" not in arpent("speed", blog.url).err
    monkeypatch.setattr("psutil.getloadavg", lambda: (5000, 1, 1))
    assert "busy with other work" in arpent("speed", blog.url).err


def test_bad_input_and_a_missing_browser_are_refused_before_any_request(arpent, site):
    assert_refused(arpent("speed", site.url), "needs a browser")
    assert_refused(arpent("audit", site.url, "--speed"), "needs a browser")
    assert_refused(arpent("speed", site.url, "--url", "https://other.test/"), "is not a page of")
    assert_refused(arpent("speed", site.url, "--runs", 0), "--runs")
    assert not site.requests


def test_a_measurement_is_a_job_with_a_screen_and_a_part_of_the_report(arpent, blog, loads, home, tmp_path):
    def report(lang="en"):
        arpent("report", blog.url, "--output", tmp_path / "report.html", "--lang", lang)
        return (tmp_path / "report.html").read_text("utf-8")

    arpent("audit", blog.url)
    assert 'id="speed"' not in report() and 'id="logs"' not in report()
    loads["/"] = load(5000, blocking=[Span(600, 4900, f"{HOME}<b>.css")])
    with Server(home, worker=True, allow_private=True) as server:
        assert "has been measured" in server.http.get("/sites/1/speed").text
        assert server.http.post("/api/sites/1/speed", json={"urls": ["https://other.test/"]}).status_code in (400, 422)
        job = server.http.post("/api/sites/1/speed", json={"runs": 1}).json()
        until(lambda: server.http.get(f"/api/jobs/{job['id']}").json()["state"] in ("done", "failed"))
        assert [row["lcp_ms"] for row in server.http.get("/api/sites/1/speed").json()["items"]] == [5000, 900]
        assert "/&lt;b&gt;.css blocks rendering" in server.http.get("/sites/1/speed").text
        assert "of which poor: 1" in server.http.get("/jobs").text and "of which poor: 1" in arpent("jobs").out
    hit = '192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET /blog/a HTTP/1.1" 200 1 "-" "Googlebot/2.1"\n'
    (tmp_path / "access.log").write_text(hit + hit.replace("01/Mar", "04/Mar"))
    arpent("logs", "import", blog.url, tmp_path / "access.log")
    with Server(home) as server:
        assert "2026-03-02 · Nothing in the logs" in server.http.get("/sites/1/logs-summary").text
    assert "/&lt;b&gt;.css bloque l’affichage" in report("fr") and "Not asked for by Google · 4" in report()


def google_error(code, status, message):
    return Answer(json.dumps({"error": {"code": code, "message": message, "status": status}}), code, "application/json")


@pytest.fixture
def crux(web, monkeypatch):
    """The Chrome UX Report API as Google documents it. It knows the home page and the origin, on phones."""

    def query(request):
        asked = json.loads(request.body)
        if not request.path.endswith("?key=AIza-good"):
            return google_error(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.")
        if asked["formFactor"] != "PHONE" or not asked.get("url", "/").endswith("/"):
            return google_error(404, "NOT_FOUND", "chrome ux report data not found")
        p75 = {"largest_contentful_paint": 2100, "cumulative_layout_shift": "0.05"}
        p75 |= {"interaction_to_next_paint": 180} if "origin" in asked else {}
        period = {"firstDate": {"year": 2026, "month": 2, "day": 1}, "lastDate": {"year": 2026, "month": 2, "day": 28}}
        metrics = {name: {"percentiles": {"p75": value}} for name, value in p75.items() if name in asked["metrics"]}
        return Answer(json.dumps({"record": {"metrics": metrics, "collectionPeriod": period}}), type="application/json")

    api = web.direct()
    api["/v1/records:queryRecord"] = query
    monkeypatch.setenv("ARPENT_CRUX_URL", api.url)
    monkeypatch.setenv("ARPENT_CRUX_KEY", "AIza-good")
    return api


def test_visitors_figures_stand_beside_ours_and_the_key_is_kept_nowhere(arpent, blog, loads, crux, home, monkeypatch):
    def measure(*options):
        result = arpent("speed", blog.url, "--url", "/", "--url", "/blog/a", "--json", "--verbose", *options)
        assert result.code == 0 and "AIza" not in result.out + result.err and result.json[1]["lcp_ms"] == 900
        return [row["crux"] for row in result.json], result.err

    known = {"lcp_ms": 2100, "cls": 0.05, "first_day": "2026-02-01", "last_day": "2026-02-28"}
    assert measure()[0] == [{"scope": "page", "inp_ms": None, **known}, {"scope": "origin", "inp_ms": 180, **known}]
    found, said = measure("--device", "desktop")
    assert found == [None, None] and "Warning" not in said
    monkeypatch.setenv("ARPENT_CRUX_KEY", "AIza-bad")
    assert "API key not valid" in measure()[1]
    monkeypatch.setattr("arpent.core.limits.THROTTLED_ATTEMPTS", 1)
    quota = google_error(429, "RESOURCE_EXHAUSTED", "Quota exceeded for quota metric 'Queries'")
    for crux.gate, warning in ((quota, "quota"), (Answer("<html>"), "cannot be read")):
        crux.requests.clear()
        assert warning in measure()[1] and len(crux.requests) == 1
    assert not any(b"AIza" in file.read_bytes() for file in home.rglob("*") if file.is_file())
