"""What a server with no user and no worker refuses, and how it says so."""

import http.client

import pytest
from support.server import Server

from arpent.audits.actions.audit import prepare_audit
from arpent.audits.options import AuditOptions

JSON = {"Content-Type": "application/json"}
SHOP = {"url": "http://shop.example"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    # Behind a proxy no name is looked up, and with no worker nothing is sent to it.
    with Server(tmp_path_factory.mktemp("home"), proxy="http://127.0.0.1:9") as server:
        assert server.http.post("/api/sites", json=SHOP).json()["id"] == 1
        yield server


def refusal(response):
    return response.status_code, response.json()["detail"]


@pytest.mark.parametrize("host", ["rebound.example", "localhost.rebound.example:8000", "x@localhost", "192.0.2.1", ""])
def test_a_foreign_host_is_refused(server, host):
    status, detail = refusal(server.http.get("/api/sites", headers={"Host": host}))
    assert status == 400 and "ARPENT_PUBLIC_URL" in detail
    assert [server.http.get(path, headers={"Host": host}).status_code for path in ("/", "/static/x")] == [400, 400]


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "[::1]:1234"])
def test_loopback_has_several_names(server, host):
    assert server.http.get("/api/me", headers={"Host": host}).json() == {
        "user": None,
        "organisation": None,
        "role": None,
    }


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Referer": "https://other.example/page"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_cross_site_write_is_refused(server, headers):
    assert server.http.delete("/api/sites/1", headers=headers).status_code == 403
    assert server.http.get("/api/sites/1", headers=headers).status_code == 200


def test_a_write_from_our_own_page_passes(server):
    headers = {"Origin": server.url, "Sec-Fetch-Site": "same-origin"}
    assert server.http.post("/api/sites", json=SHOP, headers=headers).status_code == 201


def test_a_proxy_cannot_publish_a_server_that_has_no_login(server):
    status, detail = refusal(server.http.get("/api/sites", headers={"X-Forwarded-For": "192.0.2.1"}))
    assert status == 403 and "arpent admin user add" in detail


@pytest.mark.parametrize("path", ["/", "/api/sites", "/api/nothing", "/nothing", "/static/nothing"])
def test_every_answer_has_the_strict_policy(server, path):
    headers = server.http.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"] and headers["x-content-type-options"] == "nosniff"


def test_a_bug_is_answered_without_its_details(server, monkeypatch):
    monkeypatch.setattr("arpent.audits.actions.rules.list_rules", lambda: {}["a secret"])
    response = server.client().get("/api/rules")
    assert response.status_code == 500 and "secret" not in response.text
    assert "content-security-policy" in response.headers


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(server):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=90)
    headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": "300000000"}
    connection.request("POST", "/api/sites/1/keywords", headers=headers)
    response = connection.getresponse()
    assert response.status == 413 and b"200 MB" in response.read()
    connection.close()


def test_a_body_of_undeclared_length_is_counted(server, monkeypatch):
    monkeypatch.setattr("arpent.core.limits.REQUEST_BYTES", 1000)
    assert server.http.post("/api/sites", content=iter([b" " * 600] * 2), headers=JSON).status_code == 413


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "/sites", b'{"url": ', 422, "not JSON"),
        ("POST", "/sites", b"\xff\xfe\xfd", 400, "body"),
        ("POST", "/sites", b"[" * 100_000, 400, "body"),
        ("POST", "/sites", b"{}", 422, "url: Field required"),
        ("POST", "/sites", b'{"url": ""}', 422, "needs a URL"),
        ("POST", "/sites", b'{"url": "ftp://shop.example"}', 422, "not a web address"),
        ("POST", "/sites", b'{"url": "me:secret@shop.example"}', 422, "password"),
        ("POST", "/sites", b'{"url": "a\\u0000.example"}', 422, "url:"),
        ("POST", "/sites", b'{"url": "\\ud800.example"}', 422, "url:"),
        ("POST", "/sites", b'{"\\ud800": 1}', 422, "valid string"),
        ("POST", "/sites/1/crawls", b'{"max_page": 5}', 422, "max_page:"),
        ("POST", "/sites/1/crawls", b'{"allow_private": true}', 422, "allow_private:"),
        ("POST", "/sites/1/crawls", b'{"max_pages": NaN}', 422, "max_pages:"),
        ("POST", "/sites/1/crawls", b'{"headers": {"A": "b\\r\\nC: d"}}', 422, "line break"),
        ("POST", "/sites/1/schedules", b'{"cron": "often"}', 422, "not a cron"),
        ("POST", "/sites/1/keywords", b"{}", 422, "file: Field required"),
        ("POST", "/docs/resolve", b'{"vendors": []}', 422, "vendors:"),
        ("POST", "/docs/resolve", b'{"vendors": ["a.example"], "out": "folder"}', 422, "out:"),
        ("POST", "/docs/resolve", b'{"vendors": ["a.example"], "lang": "?"}', 422, "not a language code"),
        ("POST", "/docs/resolve", b'{"vendors": [" "]}', 422, "not a vendor"),
        ("GET", "/sites/1/pages?issue=colour", None, 422, "no issue"),
        ("GET", "/sites/1/pages?limit=0", None, 422, "limit:"),
        ("GET", "/sites/1/pages?sort=colour", None, 422, "'issues'"),
        ("GET", "/sites/1/changes", None, 404, "no crawl"),
        ("DELETE", "/sites/1/keywords?keyword=%00", None, 404, "no keyword"),
        ("GET", "/sites/one", None, 422, "site_id:"),
        *(("GET", f"/{kind}/{10**30}", None, 404, "There is no") for kind in ("sites", "jobs", "docs/products")),
        ("PATCH", "/sites", None, 405, "method"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_told_its_cause(server, method, path, body, status, cause):
    found, detail = refusal(server.http.request(method, f"/api{path}", content=body, headers=JSON))
    assert found == status and cause in detail, detail
    assert "--" not in detail and "`arpent " not in detail


def test_a_refused_option_is_named_as_its_field(server, monkeypatch):
    monkeypatch.setattr("arpent.http.browser.chromium.find_spec", lambda name: None)
    status, detail = refusal(server.http.post("/api/sites/1/crawls", json={"render": True}))
    assert status == 422 and detail.startswith("`render` needs a browser")


def test_json_sent_as_a_form_is_told_so(server):
    assert "Content-Type" in refusal(server.http.post("/api/sites", data=SHOP))[1]


def test_a_site_has_one_active_crawl_until_it_is_cancelled(server):
    job = server.http.post("/api/sites/1/crawls").json()
    assert server.http.post("/api/sites/1/crawls").status_code == 409
    waiting = server.http.get("/api/jobs?state=queued").json()
    assert (waiting["items"], waiting["total"], waiting["workers"]) == ([job], 1, 0)
    assert server.http.post(f"/api/jobs/{job['id']}/cancel").json()["state"] == "cancelled"
    assert server.http.post("/api/sites/1/crawls").status_code == 202


def test_a_private_site_is_refused_by_the_setting_s_name(server, site):
    status, detail = refusal(server.http.post("/api/sites", json={"url": site.url}))
    assert status == 422 and "ARPENT_ALLOWED_HOSTS" in detail and "ARPENT_ALLOW_PRIVATE" in detail
    known, _ = prepare_audit(server.workspace, site.url, AuditOptions())  # as the command line does
    assert refusal(server.http.post(f"/api/sites/{known.id}/crawls")) == (status, detail)
    assert server.http.delete(f"/api/sites/{known.id}").status_code == 204
