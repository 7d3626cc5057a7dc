"""Timing pages in the real browser. Only lower bounds of time are asserted, which no busy machine can break."""

import asyncio
import socket
import ssl
import threading
import time
from base64 import b64encode

import pytest
from support.web import Answer, authority, redirect, text

from arpent.core import background
from arpent.http.browser.gateway import Gateway
from arpent.http.browser.timed_tab import TimedTab
from arpent.http.fetcher import FetchConfig

PROSE = "<p>A kettle boils sooner when it holds only the water that is needed.</p>" * 20
PHONE = '<meta name="viewport" content="width=device-width">'


@pytest.fixture(autouse=True)
def short_stillness(monkeypatch):
    monkeypatch.setattr("arpent.core.limits.SPEED_STILL_SECONDS", 0.7)


def speeds(arpent, site, paths, *options):
    urls = (word for path in paths for word in ("--url", path))
    return arpent("speed", site.url, "--runs", 1, "--json", *urls, *options).json


def test_a_phone_is_throttled_through_the_users_proxy_and_each_request_is_vetted(
    arpent, whole_browser, proxied, web, monkeypatch
):
    looks, is_still, worked = [], TimedTab._is_still, threading.Event()
    monkeypatch.setattr(TimedTab, "_is_still", lambda *given: looks.append(is_still(*given)) or looks[-1])

    def hold_an_image_for_the_worker(seen):
        if seen.path == "/worked":
            worked.set()
        elif seen.path == "/held":
            worked.wait(30)

    site, other, private = proxied.host("shop.test"), proxied.host("cdn.test"), web.direct()
    site["/robots.txt"] = other["/robots.txt"] = text("User-agent: *\nDisallow: /closed")
    site["/a.css"], site["/hop"] = text("p { color: #333 }", "text/css"), redirect(f"{other.url}/closed/hop")
    other["/frame"] = f'<img src="/closed/framed"><img src="/open"><img src="{private.url}/framed">'
    asks = f"fetch('/closed/worker'), fetch('{private.url}/worker')"
    site["/worker.js"] = text(f"Promise.allSettled([{asks}]).then(() => fetch('/worked'))", "text/javascript")
    site.gate = hold_an_image_for_the_worker
    site["/busy.js"] = text(
        "new Worker('/worker.js'); new PerformanceObserver(() => setTimeout(() => {"
        "for (const end = Date.now() + 300; Date.now() < end; ); top_box.style.height = '400px' }))"
        ".observe({type: 'paint', buffered: true})",
        "text/javascript",
    )
    site["/"] = (
        f'{PHONE}<link rel="stylesheet" href="/a.css"><script defer src="/busy.js"></script>'
        f'<div id="top_box"></div>{PROSE}'
        f'<img src="/held"><img src="/hop"><img src="{private.url}/x"><iframe src="{other.url}/frame"></iframe>'
        f"<script>new WebSocket('ws://{private.name}/'); navigator.sendBeacon('/closed/beacon')</script>"
    )
    (row,) = speeds(arpent, site, ["/"], "--header", "X-Key: 1", "--header", "Cookie: stage=1")
    assert worked.is_set() and looks[-1], "a worker must not keep the page from being still"
    assert row["ttfb_ms"] >= 550 and row["lcp_ms"] >= row["fcp_ms"] >= 1100 and row["bytes"] > len(PROSE)
    assert row["cls"] > 0.25 and row["tbt_ms"] >= 250 and row["lcp_element"] == "body > p"
    assert {f"{site.url}/a.css", f"{site.url}/busy.js"} <= {cause["object"] for cause in row["causes"]}
    assert "private address" in row["not_loaded"][f"{private.url}/x"] and not private.requests
    assert "/open" in other.paths and not [path for path in site.paths + other.paths if "closed" in path]
    assert {(each.headers["X-Key"], each.headers["Cookie"]) for each in site.requests} == {("1", "stage=1")}
    assert not any("X-Key" in each.headers or "Cookie" in each.headers for each in other.requests)


def test_a_page_that_cannot_be_timed_has_its_reason_and_the_next_is_measured(arpent, browser, site, monkeypatch):
    def endless():
        yield PROSE.encode()
        for _ in range(600):
            time.sleep(0.1)
            yield b" "

    monkeypatch.setattr("arpent.core.limits.SPEED_PATIENCE", 0.3)
    site["/robots.txt"] = text("User-agent: *\nDisallow: /closed")
    site.update(
        {"/endless": lambda _: Answer(endless()), "/moved": redirect("/closed"), "/old": redirect("/"), "/": PROSE}
    )
    reasons = {
        "/closed": "robots.txt forbids",
        "/moved": "robots.txt forbids",
        "/gone": "404",
        "/endless": "still waiting",
    }
    *failed, sound = speeds(arpent, site, [*reasons, "/old"], "--device", "desktop")
    assert [(words in row["reason"], row["lcp_ms"]) for row, words in zip(failed, reasons.values(), strict=True)] == [
        (True, None)
    ] * len(reasons)
    assert sound["lcp_ms"] > 0 and sound["cls"] == 0 and "/closed" not in site.paths


def through_gateway(config, admitted, request, *, secure=False):
    """Gives what a browser would be sent for a request."""

    def ask(port):
        with socket.create_connection(("127.0.0.1", port), 30) as plain:
            plain.sendall(f"{request} HTTP/1.1\r\n\r\n".encode())
            answer = plain.recv(4096)
            if not (secure and answer):
                return answer
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            with context.wrap_socket(plain) as inner:
                inner.sendall(b"GET / HTTP/1.1\r\n\r\n")
                return inner.recv(4096)

    async def run():
        async with Gateway(config) as gateway:
            gateway.origins.update(admitted)
            return await asyncio.to_thread(ask, gateway.port)

    return background.run(run())


def test_the_gateway_itself_keeps_the_guard_the_authorities_and_the_proxys_password(web, monkeypatch, tmp_path):
    plain, secure, proxy = web.direct(), web.direct(tls=True), web.direct()
    allowing = FetchConfig(allowed_hosts=(plain.name, secure.name))
    assert through_gateway(FetchConfig(), [plain.url], f"GET {plain.url}/") == b""
    assert through_gateway(allowing, [], f"GET {plain.url}/") == b"" and not plain.requests
    assert b"404" in through_gateway(allowing, [plain.url], f"GET {plain.url}/")

    assert through_gateway(allowing, [secure.url], f"CONNECT {secure.name}", secure=True) == b""
    authority().cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert b"404" in through_gateway(allowing, [secure.url], f"CONNECT {secure.name}", secure=True)

    through_gateway(FetchConfig(proxy=f"http://me:p%40ss@{proxy.name}"), ["http://shop.test"], "GET http://shop.test/a")
    (seen,) = proxy.requests
    assert (seen.path, seen.headers["Proxy-Authorization"]) == (
        "http://shop.test/a",
        f"Basic {b64encode(b'me:p@ss').decode()}",
    )
