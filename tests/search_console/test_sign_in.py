"""Signing in from the command line and from the app, and what is done with the token."""

import html
import io
import os
import re
import socket
from urllib.parse import parse_qsl

import httpx
import pytest
from support.audits import assert_refused
from support.jobs import until
from support.search_console import ACCOUNT, CLIENT, DOMAIN, SITE, Hit, ago
from support.server import Server

from arpent.jobs.store.schedules import fire
from arpent.sites.store import ensure_site


def visit(url):
    return httpx.get(url, trust_env=False, verify=False)


def consented(url):
    """The address to which Google sends the browser."""
    return visit(url).headers["location"]


@pytest.fixture
def browsing(monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: visit(consented(url)))


def kept_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_login_sync_revocation_and_logout(arpent, google, saved, browsing, home):
    google.hits = [Hit(ago(3), "tea")]
    assert arpent("google", "status").code == 1
    said = [arpent("--verbose", "google", "login", saved(google.client_file()), "--account", "me@shop.example")]
    (token,) = google.refresh_tokens
    said += [arpent("google", "status", "--json"), arpent("--verbose", "keywords", "sync", SITE)]
    assert [each.code for each in said] == [0, 0, 0]
    assert (said[1].json["account"], said[1].json["properties"]) == ("me@shop.example", [DOMAIN])
    arpent("admin", "org", "add", "other")
    assert_refused(arpent("--org", "other", "keywords", "sync", SITE), "Nobody is signed in")

    google.refresh_tokens.clear()
    said += [arpent("keywords", "sync", SITE), arpent("google", "status")]
    assert_refused(said[-2], "expired or was revoked")
    assert said[-1].code == 1 and len(arpent("clicks", SITE, "--json").json) == 1
    shown = "".join(each.out + each.err for each in said)
    assert not any(secret in shown for secret in (token, CLIENT["client_secret"], *google.access_tokens))

    assert arpent("google", "login").code == 0
    (second,) = google.refresh_tokens
    assert second.encode() in kept_bytes(home)
    assert arpent("google", "logout", "--json").json["revoked"] and not google.refresh_tokens
    assert not any(secret.encode() in kept_bytes(home) for secret in (token, second, CLIENT["client_secret"]))
    assert len(arpent("clicks", SITE, "--json").json) == 1


def test_an_address_is_pasted_and_a_stray_request_is_not_the_answer(arpent, google, saved, monkeypatch):
    reading, writing = os.pipe()
    strays = []

    def elsewhere(url):
        address = consented(url)
        strays.append(visit(re.sub("state=.", "state=!", address)).status_code)
        os.write(writing, f"\nnot it\n {address} \n".encode())

    monkeypatch.setattr("webbrowser.open", elsewhere)
    with io.FileIO(reading) as typed, io.FileIO(writing, "w"):
        monkeypatch.setattr("sys.stdin", typed)
        assert arpent("google", "login", saved(google.client_file()), "--json").json["signed_in"]
    assert strays == [400]


def test_a_web_client_uses_its_registered_address(arpent, google, saved, browsing):
    assert_refused(arpent("google", "login", saved(google.client_file(["https://a.example/"]))), "add http://localhost")
    with socket.create_server(("127.0.0.1", 0)) as held:
        path = saved(google.client_file([f"http://127.0.0.1:{held.getsockname()[1]}/back"]))
        assert_refused(arpent("google", "login", path), "cannot take Google's answer")
    assert arpent("google", "login", path).code == 0


def test_a_refusal_changes_nothing(arpent, google, saved, browsing):
    assert ACCOUNT in arpent("google", "login", saved(google.key_file())).out
    assert "invalid_client" in arpent("google", "login", saved(google.client_file(client_secret="wrong"))).err
    assert_refused(arpent("google", "login", saved(google.client_file(token_uri="http://a.example/"))), "HTTPS")
    google.granted_scope = "openid"
    assert "no leave to read" in arpent("google", "login", saved(google.client_file())).err
    google.denies = True
    assert "access_denied" in arpent("google", "login", saved(google.client_file())).err
    assert arpent("google", "status", "--json").json["account"] == ACCOUNT


def test_logout_forgets_when_google_is_away(arpent, google, saved, browsing):
    arpent("google", "login", saved(google.client_file()))
    google.shutdown()
    google.server_close()
    assert "did not revoke" in arpent("google", "logout").out
    assert not arpent("google", "status", "--json").json["signed_in"]


def test_an_upload_names_only_googles_endpoints(google, home, site):
    with Server(home, allow_private=True, allowed_hosts=google.host) as server:
        for text in (
            google.client_file(token_uri=f"{site.url}/token"),
            google.client_file(auth_uri="https://accounts.google.com.shop.example/auth"),
            google.key_file().replace(google.url, site.url),
        ):
            refused = server.http.post("/api/google/login", files={"file": ("client.json", text)})
            assert refused.status_code == 422 and "not Google's" in refused.text
    assert not site.requests


def test_the_app_signs_in_syncs_and_schedules(google, home):
    google.hits = [Hit(ago(days), "tea", clicks=days) for days in (3, 4)]
    with Server(home, worker=True, allowed_hosts=google.host) as server:
        own, other = server.member("own"), server.member("other", "elsewhere")
        site = ensure_site(server.workspace.database, server.workspace.organisation, "shop.example", SITE)
        assert own.post(f"/api/sites/{site.id}/syncs").status_code == 404

        page = own.post("/google/login", files={"file": ("c.json", google.client_file())}, follow_redirects=True)
        link = html.unescape(re.search(f'href="({google.url}[^"]+)', page.text)[1])
        address = consented(link)
        assert dict(parse_qsl(link))["redirect_uri"] == f"{server.url}/google/callback"
        assert other.post("/api/google/answer", json={"address": address}).status_code == 422
        assert DOMAIN in own.get(address, follow_redirects=True).text
        assert own.post("/api/google/answer", json={"address": address}).status_code == 422
        assert not other.get("/api/google").json()["signed_in"]

        def ended(count):
            jobs = own.get("/api/jobs").json()["items"]
            return len(jobs) == count and jobs[0]["finished_at"] and jobs[0]

        own.post(f"/sites/{site.id}/sync", data={"days": "5", "rhythm": "0 3 * * 1"})
        assert until(lambda: ended(1))["result"]["keywords"] == 1
        assert own.get(f"/api/sites/{site.id}/clicks").json()["summary"]["clicks"] == 7
        fire(server.workspace.database, f"{site.sync_claim} 0 3 * * 1 UTC", 4e9, None)
        assert until(lambda: ended(2))["state"] == "done"

        token = google.refresh_tokens.pop()
        own.post(f"/api/sites/{site.id}/syncs", json={"days": 9})
        assert "revoked" in until(lambda: ended(3))["error"]
        paths = ["/api/jobs", "/api/schedules", "/api/google", "/api/logs", "/jobs", "/google", "/schedules"]
        answers = [own.get(path) for path in (*paths, f"/sites/{site.id}/clicks")]
        assert all(each.is_success and token not in each.text for each in answers)
        assert "The last sync failed" in answers[-1].text and "Clicks by day" in answers[-1].text
        assert own.delete(f"/api/sites/{site.id}").is_success and not own.get("/api/schedules").json()["total"]
