"""The resolver's level 2, with a real Chromium."""

import json
import signal
import threading
from pathlib import Path

import psutil
import pytest
from support.applications import INTERSTITIAL, TOPICS, application, article, manual, shell, survivors
from support.web import Answer, anchors, text


@pytest.fixture(autouse=True)
def no_gentle_pause(monkeypatch):
    monkeypatch.setattr("arpent.harvests.fetch.access._GENTLE_SECONDS", 0.0)


@pytest.fixture
def resolve(arpent, proxied, tmp_path):
    def run(*arguments):
        results = arpent("docs", "resolve", *arguments, "--json", "--out", tmp_path / "out").json_lines
        return {result["product"].partition(".")[0]: result for result in results}

    return run


@pytest.fixture
def broken_browser(browser, tmp_path, monkeypatch):
    """A program that cannot start, and leaves a file if it is tried."""
    program = tmp_path / "broken"
    program.write_text('#!/bin/sh\ntouch "$0.tried"\necho "libnss3.so is missing" >&2\nexit 127\n')
    program.chmod(0o755)
    monkeypatch.setenv("ARPENT_BROWSER", str(program))
    return tmp_path / "broken.tried"


def vendor(web, name):
    """Gives the host of its documentation."""
    docs = web.host(f"docs.{name}.test")
    web.host(f"{name}.test")["/"] = f"<title>{name}</title>{article(name)}{anchors({'Docs': docs.url})}"
    return docs


def gate(site, passes, answer=INTERSTITIAL):
    manual(site)
    site.gate = lambda request: None if passes(request) else answer


def has_pass(request):
    return "pass=15" in request.headers.get("Cookie", "")


def saved(result):
    folder = Path(result["folder"])
    pages = map(json.loads, (folder / "pages.jsonl").read_text().splitlines())
    return {page["url"]: (folder / page["path"]).read_text() for page in pages}


def script_only_manuals_by_path_and_by_hash_route(proxied, arpent):
    paths, routes = vendor(proxied, "paths"), proxied.host("manuals.bluefin.test")
    application(paths)
    application(routes, prefix="#!/")
    link = json.dumps(article("home") + anchors({"Documentation": routes.url}))
    proxied.host("routes.test")["/"] = shell(f"app.innerHTML = {link}")
    results = yield "paths.test", "routes.test"
    for name, root in (("paths", f"{paths.url}/"), ("routes", f"{routes.url}/#!/")):
        assert (results[name]["verdict"], results[name]["escalation_level"]) == ("ok", 2)
        pages = saved(results[name])
        assert len(pages) == 5
        assert all(f"dial {topic}8" in pages[root + topic] for topic in TOPICS)
    assert paths.paths.count("/app.js") == 1


def interstitials(proxied, arpent):
    plain, strict, closed, shut = (vendor(proxied, name) for name in ("plain", "strict", "closed", "shut"))
    gate(plain, has_pass)
    once = "<script>document.cookie = 'pass=15'; setTimeout(() => document.forms[0].submit())</script>"
    gate(strict, lambda request: request.body, Answer(f'<form method="post"><input name="a"></form>{once}', 403))
    strict.gate = lambda request, ask=strict.gate: ask(request) if request.path in strict else None
    gate(closed, has_pass)
    closed["/robots.txt"] = text("User-agent: *\nDisallow: /")
    box = '<button onclick="fetch(`/clicked`)">I am human</button><script></script>'
    gate(shut, has_pass, Answer(box, 403, headers={"cf-mitigated": "challenge"}))
    results = yield "plain.test", "strict.test", "closed.test", "shut.test"
    verdicts = {name: (result["verdict"], result["pages"]) for name, result in results.items()}
    assert verdicts == {
        "plain": ("ok", 5),
        "strict": ("ok", 5),
        "closed": ("robots_disallowed", 0),
        "shut": ("waf_403", 0),
    }
    assert plain.paths.count("/backup") == 1
    assert len({request.headers["User-Agent"] for request in plain.requests}) == 1
    assert "/backup" not in closed.paths
    assert "/clicked" not in shut.paths
    assert "A browser does not pass it by itself" in results["shut"]["message"]
    assert "refused in the browser too" in arpent("docs", "log", "--product", "shut.test").out


def a_manual_whose_text_never_comes_is_not_called_empty(proxied, arpent):
    docs = vendor(proxied, "hollow")
    application(docs)
    docs["/robots.txt"] = text("User-agent: *\nDisallow: /data/")
    result = (yield ("hollow.test",))["hollow"]
    assert (result["verdict"], result["escalation_level"]) == ("inconclusive", 2)
    assert "/data/start: robots.txt forbids it" in result["message"]
    assert any(line["browser_faults"] for line in arpent("docs", "log", "--product", "hollow.test").json_lines)


def test_one_browser_serves_a_whole_batch(browser, few_probes, proxied, resolve, arpent):
    """Each case builds its sites, yields its targets, and checks their results."""
    kinds = (
        script_only_manuals_by_path_and_by_hash_route,
        interstitials,
        a_manual_whose_text_never_comes_is_not_called_empty,
    )
    targets = {case: next(case) for case in (kind(proxied, arpent) for kind in kinds)}
    results = resolve(*(target for each in targets.values() for target in each), "--jobs", 8)
    for case, own in targets.items():
        with pytest.raises(StopIteration):
            case.send({name: result for name, result in results.items() if f"{name}.test" in own})


def test_what_the_code_resolves_starts_no_browser(broken_browser, proxied, resolve, arpent):
    manual(vendor(proxied, "plain"))
    proxied.host("api.plain.test")["/"] = proxied.host("support.plain.test")["/"] = shell("start()")
    proxied.host("kb.plain.test")["/"] = Answer("Forbidden<script></script>", 403)
    twins = vendor(proxied, "twins")
    application(twins)
    twins["/llms.txt"] = text("# Twins\n" + "".join(f"- [{each}](/{each}.md)\n" for each in ("index", *TOPICS)))
    for topic in ("index", *TOPICS):
        twins[f"/{topic}.md"] = text(f"# {topic}\n\n{article(topic).partition('<p>')[2][:-4]}", "text/markdown")
    proxied.host("bare.test")["/"] = shell("start()")
    manual(proxied.host("docs.bare.test"))
    gate(vendor(proxied, "wall"), has_pass, Answer("No", 403, headers={"cf-mitigated": "challenge"}))
    results = resolve("plain.test", "twins.test", "bare.test", "wall.test")
    verdicts = {name: result["verdict"] for name, result in results.items()}
    assert verdicts == {"plain": "ok", "twins": "ok", "bare": "ok", "wall": "waf_403"}
    assert not broken_browser.exists()
    assert max(line["escalation_level"] for line in arpent("docs", "log").json_lines) == 1


@pytest.mark.parametrize(
    ("flags", "way_out"),
    [((), "unset ARPENT_BROWSER"), (("--max-escalation", 1), "--max-escalation 2"), ((), "libnss3.so is missing")],
)
@pytest.mark.usefixtures("few_probes")
def test_with_no_browser_the_verdict_says_what_would_settle_it(request, proxied, resolve, arpent, flags, way_out):
    tried = None if "unset" in way_out else request.getfixturevalue("broken_browser")
    application(vendor(proxied, "empty"))
    gate(vendor(proxied, "gated"), has_pass)
    results = resolve("empty.test", "gated.test", *flags)
    assert (results["empty"]["verdict"], results["gated"]["verdict"]) == ("inconclusive", "waf_403")
    assert all(way_out in result["message"] and result["escalation_level"] < 2 for result in results.values())
    if tried:
        assert tried.exists() == (way_out in arpent("docs", "log").out) == (not flags)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_arpent(browser, site, arpent, tmp_path, ending):
    rendering = threading.Event()
    site["/docs/"] = shell("fetch('/began'); setTimeout(() => { while (true) {} }, 50)")
    site["/began"] = lambda request: rendering.set()
    with arpent.start("docs", "resolve", f"{site.url}/docs/", "--out", tmp_path / "out") as running:
        assert rendering.wait(120)
        started = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(ending)
        errors = running.communicate(timeout=60)[1]
    assert len(started) > 3
    assert survivors(started) == []
    assert "Traceback" not in errors
