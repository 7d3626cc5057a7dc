"""`arpent serve`: who gets in, on loopback and behind a proxy."""

import signal
import socket
import threading

import httpx
import pytest
import uvicorn
from support.audits import assert_refused
from support.jobs import until
from support.server import PASSWORD, Server

from arpent.accounts.actions.accounts import add_user, remove_user
from arpent.core import limits
from arpent.db.workspace import open_workspace
from arpent.ui.server.listening import address_of

LOGIN = {"name": "editor", "password": PASSWORD}
PUBLIC = "https://audit.example"


def test_with_no_user_it_serves_on_loopback_only(arpent, monkeypatch):
    assert_refused(arpent("serve", "--host", "0.0.0.0"), "loopback", "arpent admin user add")
    assert_refused(arpent("serve", "--port", 70_000), "--port")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(arpent("serve", "--port", taken.getsockname()[1]), "in use", "--port")
    monkeypatch.setenv("ARPENT_PUBLIC_URL", PUBLIC)
    assert_refused(arpent("serve"), "ARPENT_PUBLIC_URL", "arpent admin user add")
    monkeypatch.setenv("ARPENT_PUBLIC_URL", f"{PUBLIC}/arpent?x")
    assert_refused(arpent("serve"), "ARPENT_PUBLIC_URL cannot be")


def test_the_first_user_closes_the_door_and_the_last_does_not_open_it(home):
    with Server(home) as server:
        browser = server.client()
        assert browser.get("/api/sites").status_code == 200
        add_user(server.workspace, "editor", PASSWORD)
        assert browser.get("/jobs?state=done").headers["location"] == "/login?next=%2Fjobs%3Fstate%3Ddone"

        cookie = browser.post("/login", data=LOGIN).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie
        assert browser.get("/api/me").json() == {"user": "editor", "organisation": "default", "role": "owner"}
        browser.post("/logout")
        assert browser.get("/api/me", headers={"Cookie": cookie.partition(";")[0]}).status_code == 401

        browser.post("/login", data=LOGIN)
        remove_user(server.workspace, "editor")
        assert [client.get("/api/sites").status_code for client in (browser, server.http)] == [401, 401]


@pytest.fixture
def published(home):
    with open_workspace() as workspace:
        add_user(workspace, "editor", PASSWORD)
    with Server(home, public_url=PUBLIC) as server:
        yield server


def test_behind_a_proxy_cookies_are_secure_and_each_visitor_has_their_own_attempts(published):
    def log_in(address, host="audit.example", **typed):
        headers = {"Host": host, "Origin": PUBLIC, "X-Forwarded-For": address}
        return published.http.post("/login", data=LOGIN | typed, headers=headers)

    refused = [log_in("192.0.2.1", password="wrong").status_code for _ in range(limits.LOGIN_ATTEMPTS + 1)]
    assert refused == [401] * limits.LOGIN_ATTEMPTS + [429]
    for host in ("audit.example", published.url.removeprefix("http://")):  # a proxy may send either
        response = log_in("192.0.2.2", host)
        assert "Secure" in response.headers["set-cookie"] and "strict-transport-security" in response.headers
    assert log_in("192.0.2.2", "other.example").status_code == 400


def test_a_stranger_learns_that_the_database_fails_and_not_where_it_is(published, caplog):
    assert published.http.get("/api/health").status_code == 204
    with published.workspace.database.write() as connection:
        connection.exec_driver_sql("DROP TABLE users")
    response = published.http.get("/api/health")
    assert response.status_code == 503 and "sqlite3" in caplog.text and "sqlite3" not in response.text


def test_the_demo_is_served_and_can_be_crawled_again(arpent, proxied, monkeypatch):
    seen, run = {}, uvicorn.Server.run

    def visit(server, listener):
        try:
            with httpx.Client(base_url=f"{address_of(listener)}/api", trust_env=False, timeout=90) as http:
                (seen["site"],) = http.get("/sites").json()["items"]
                job = http.post(f"/sites/{seen['site']['id']}/crawls").json()
                seen["crawl"] = until(lambda: http.get(f"/jobs/{job['id']}").json()["result"])
                seen["totals"] = http.get("/docs/totals").json()
        finally:
            server.handle_exit(signal.SIGTERM, None)

    def run_visited(server, listeners):
        threading.Thread(target=visit, args=(server, *listeners)).start()
        run(server, listeners)

    monkeypatch.setattr(uvicorn.Server, "run", run_visited)
    result = arpent("demo", "--serve", "--port", 0)

    assert result.code == 0 and "ready at http://127.0.0.1:" in result.err and "Stopped." in result.err
    assert seen["crawl"]["pages"] == seen["site"]["pages"] > 0 and seen["totals"]["products"] == 5
