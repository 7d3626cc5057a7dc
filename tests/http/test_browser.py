"""A real Chromium, between servers on loopback."""

import asyncio
import shutil
import socket
import threading

import pytest
from support.applications import article, browser_processes, fill, shell, survivors
from support.web import Answer, redirect, text

from arpent.core.responses import Failure
from arpent.http.browser.chromium import CannotStart, Chromium
from arpent.http.browser.renderer import Renderer
from arpent.http.fetcher import FetchConfig, Fetcher

pytestmark = pytest.mark.usefixtures("whole_browser")


class SharedBrowser:
    """One Chromium for the module, as for a batch. It starts again when it is next needed."""

    def __init__(self, runner):
        self._runner, self.chromium = runner, Chromium(None)

    def render_all(self, site, paths, **config):
        """As if `site` had been typed by the user. Gives the responses by path, and the count of requests."""

        async def work():
            async with (
                Fetcher(FetchConfig(allowed_hosts=(site.name,), **config)) as fetcher,
                Renderer(self.chromium, fetcher) as renderer,
            ):
                responses = await asyncio.gather(*(renderer.render(site.url + path) for path in paths))
                return dict(zip(paths, responses, strict=True)), fetcher.statuses.total()

        return self._runner.run(work())

    def end(self):
        self._runner.run(self.chromium.__aexit__())


@pytest.fixture(scope="module")
def shared():
    with asyncio.Runner() as runner:
        yield (browser := SharedBrowser(runner))
        browser.end()


async def start(program):
    async with Chromium(program) as chromium:
        await chromium.running()


def script(code):
    return text(code, "text/javascript")


def test_no_kind_of_request_reaches_an_address_that_is_not_allowed(shared, site):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        port, udp_port = tcp.getsockname()[1], udp.getsockname()[1]
        other = f"http://127.0.0.1:{port}"
        site["/hop"] = redirect("/away")
        site["/away"] = redirect(other)
        site["/worker.js"] = script(f"fetch('{other}').catch(() => fetch('/from-worker'))")
        site["/shared.js"] = script(f"fetch('{other}')")
        site["/leaves"] = shell(f"location = '{other}'")
        site["/"] = shell(f"""
            for (const url of ['{other}', 'http://localhost:{port}', '/hop']) fetch(url, {{mode: 'no-cors'}});
            new WebSocket('ws://127.0.0.1:{port}'); new EventSource('{other}'); navigator.sendBeacon('{other}');
            new Worker('/worker.js'); new SharedWorker('/shared.js'); open('{other}');
            new WebTransport('https://127.0.0.1:{udp_port}');
            const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:127.0.0.1:{udp_port}'}},
                {{urls: 'turn:127.0.0.1:{port}?transport=tcp', username: 'a', credential: 'b'}}]}});
            peer.createDataChannel('a'); peer.setLocalDescription();
            setTimeout(() => {{ {fill("guard")} }}, 800)""")
        site["/"] += (
            f'<link rel="preconnect" href="{other}"><iframe src="{other}"></iframe><script src="/hop"></script>'
        )
        responses, _ = shared.render_all(site, ["/", "/hop", "/leaves"])
        for listener, take in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                take()
    assert "dial guard8" in responses["/"].text()
    assert "/from-worker" in site.paths
    assert responses["/hop"].failure == responses["/leaves"].failure == Failure.REFUSED_ADDRESS


def test_its_requests_obey_robots_txt_the_proxy_and_its_certificates_and_are_counted(shared, proxied):
    site, store = proxied.host("docs.acme.test"), proxied.host("cdn.other.test")
    site["/robots.txt"] = text("User-agent: arpent\nDisallow: /private\nCrawl-delay: 0.1")
    site["/hop"] = redirect("/private/data")
    store["/latest.js"] = redirect("/v2/main.js")
    cors = {"Access-Control-Allow-Origin": "*"}
    store["/latest.js"].headers |= cors
    store["/v2/main.js"] = Answer("import './part.js'", type="text/javascript", headers=cors)
    store["/v2/part.js"] = Answer(
        "fetch('/query', {method: 'POST', body: 'é'}).then(r => r.text()).then(t => app.innerHTML = t); fetch('/hop')",
        type="text/javascript",
        headers=cors,
    )
    site["/query"] = lambda request: article(request.body.decode())
    page = f'{shell()}<img src="/a.png"><video src="/a.mp4"></video><script type="module" src="{store.url}/latest.js">'
    site["/one"] = site["/two"] = page + "</script>"
    responses, counted = shared.render_all(site, ["/one", "/two", "/private"])
    assert "About é" in responses["/one"].text()
    assert "About é" in responses["/two"].text()
    assert "robots.txt forbids it" in responses["/one"].detail
    assert responses["/private"].failure == Failure.ROBOTS
    assert set(site.paths) == {"/robots.txt", "/one", "/two", "/query", "/hop"}
    assert store.paths == ["/robots.txt", "/latest.js", "/v2/main.js", "/v2/part.js"]
    assert counted == len(site.requests) + len(store.requests)
    assert site.requests[-1].at - site.requests[0].at >= 0.09 * (len(site.requests) - 2)
    assert all("arpent" in request.headers["User-Agent"] for request in site.requests)


def test_a_bad_page_costs_only_itself(shared, site, monkeypatch):
    monkeypatch.setattr("arpent.core.limits.DOCUMENT_BYTES", 50_000)
    over = threading.Event()
    site["/never"] = lambda request: over.wait(120) and None
    site["/file"] = Answer("PK", type="application/zip", headers={"Content-Disposition": "attachment"})
    site["/large.js"] = script(fill("large") + " " * 60_000)
    pages = {
        "/spins": shell("while (true) {}"),
        "/hangs": shell(fill("hangs")) + '<script src="/never"></script>',
        "/asks": shell(f"alert('a'); confirm('b'); prompt('c'); {fill('asks')}"),
        "/downloads": shell("location = '/file'"),
        "/large": shell(src="/large.js"),
        "/shadow": shell(f"app.attachShadow({{mode: 'open'}}).innerHTML = '{article('shadow')}<slot></slot>'").replace(
            "</div>", "<i>slotted</i></div>"
        ),
    }
    site.update(pages)
    responses, _ = shared.render_all(site, list(pages), page_seconds=5)
    over.set()
    assert responses["/spins"].failure == Failure.TIMEOUT
    assert "<h1>About hangs" in responses["/hangs"].text()
    assert '<div id="app"><main><h1>About asks' in responses["/asks"].text()
    assert responses["/downloads"].media_type == "application/zip"
    assert "too large" in responses["/large"].detail
    assert "shadow8.</p><slot><i>slotted</i></slot>" in responses["/shadow"].text()


def test_no_more_pages_are_open_than_the_limit(shared, site, monkeypatch):
    monkeypatch.setattr("arpent.core.limits.BROWSER_PAGES", 2)  # a product has half of them
    monkeypatch.setattr("arpent.http.browser.tab._STILL_WHEN_FULL", 1.0)
    for name in "ab":
        site[f"/{name}"] = shell(f"{fill(name)} setTimeout(() => fetch('/{name}/late'), 100)")
    shared.render_all(site, ["/a", "/b"])
    assert site.paths == ["/robots.txt", "/a", "/a/late", "/b", "/b/late"]


def test_a_crash_of_chromium_or_its_driver_brings_a_new_browser_and_none_is_left(shared, site):
    started = set()

    def crash_once(request):
        [chromium] = browser_processes(None)
        started.update((chromium.parent(), chromium, *chromium.children(recursive=True)))
        if site.paths.count(request.path) == 1:
            (chromium.parent() if request.path == "/driver" else chromium).kill()
        return shell(fill("again"))

    for path in ("/chromium", "/driver"):
        site[path] = crash_once
        responses, _ = shared.render_all(site, [path])
        assert '<div id="app"><main><h1>About again' in responses[path].text()
        assert site.paths.count(path) == 2
    shared.end()
    assert survivors(started) == []


def test_a_driver_that_dies_at_once_is_a_browser_that_does_not_start(monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_NODEJS_PATH", shutil.which("false"))
    with pytest.raises(CannotStart, match="does not start"):
        asyncio.run(start(None))


def switches_at_start(tmp_path):
    program = tmp_path / "chromium"
    program.write_text('#!/bin/sh\necho "$@" > "$0.arguments"\nexit 1\n')
    program.chmod(0o755)
    with pytest.raises(CannotStart, match="does not start"):
        asyncio.run(start(str(program)))
    return (tmp_path / "chromium.arguments").read_text().split()


@pytest.mark.parametrize("user", [0, 1000])
def test_only_root_goes_without_the_sandbox(tmp_path, monkeypatch, user):
    monkeypatch.setattr("os.geteuid", lambda: user)
    assert ("--no-sandbox" in switches_at_start(tmp_path)) == (user == 0)


def test_what_playwright_turns_off_stays_off(tmp_path):
    switches = [each.partition("=") for each in switches_at_start(tmp_path)]
    playwrights, ours = (set(value.split(",")) for name, _, value in switches if name == "--disable-features")
    assert playwrights < ours


def test_what_is_lacking_is_named(monkeypatch, tmp_path):
    assert "correct ARPENT_BROWSER" in Chromium(str(tmp_path / "none")).lack
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("arpent.http.browser.programs._NAMES", ("chromium",))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr("arpent.http.browser.chromium.find_spec", lambda name: None)
    assert "pip install 'arpent[browser]'`, and install Chromium" in Chromium(None).lack
