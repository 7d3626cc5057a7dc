"""Where a user's secrets go, and where they must not."""

import random
import sqlite3
import stat
from contextlib import closing

import pytest
import trustme
from support.audits import assert_refused, rows_of
from support.manuals import Vendor, chapters, resolve, saved
from support.server import Server
from support.web import Answer, redirect, urlset

from arpent.audits.options import AuditOptions
from arpent.db.database import Database, sqlite_file
from arpent.db.migrate import migrate
from arpent.db.schema.jobs import jobs
from arpent.db.workspace import open_workspace
from arpent.jobs.actions.jobs import cancel_job, queue_audit
from arpent.jobs.store.jobs import close_job

pytestmark = pytest.mark.usefixtures("quick_retries")

HEADER = "--header", "X-Key: sesame"


def heard(*sites):
    return "\n".join(f"{seen.path}\n{seen.headers}" for site in sites for seen in site.requests)


def files_holding(secret, *folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if secret in str(path) or secret.encode() in path.read_bytes()]


@pytest.mark.parametrize("arguments", [("a.test", *HEADER), ("me:sesame@a.test",), ("a.test/?token=sesame",)])
def test_secrets_go_over_plain_http_only_if_that_was_typed(arpent, proxied, arguments):
    site = proxied.host("a.test", tls=False)
    site.page("/")
    refused = arpent("audit", *arguments)
    assert (refused.code, site.requests) == (1, []) and "type http://" in refused.out + refused.err
    typed = arpent("audit", f"http://{arguments[0]}", *arguments[1:])
    assert typed.code == 0 and ("sesame" in heard(site) or "Basic bWU6c2VzYW1l" in heard(site))
    assert "sesame" not in refused.out + refused.err + typed.out + typed.err


def test_a_user_agent_is_no_secret(arpent, proxied):
    site = proxied.host("a.test", tls=False)
    site.page("/")
    assert arpent("audit", "a.test", "--user-agent", "mine").code == 0
    assert {seen.headers["User-Agent"] for seen in site.requests} == {"mine"}


@pytest.mark.parametrize("rendered", [False, True])
def test_no_link_sitemap_or_redirect_takes_a_header_or_a_cookie_to_plain_http(arpent, proxied, request, rendered):
    if rendered:
        request.getfixturevalue("browser")
    site, plain = proxied.host("a.test"), proxied.host("www.a.test", tls=False)
    site.page(
        "/",
        [plain.page("/linked"), "/moved", "/next"],
        body="<script>document.cookie='own=sesame;domain=a.test'</script>",
    )
    site["/"] = Answer(site["/"], headers={"Set-Cookie": "session=sesame; Domain=a.test"})
    site.page("/next")
    site.update({"/moved": redirect(plain.page("/landing")), "/sitemap.xml": urlset([plain.page("/listed")])})
    result = arpent("audit", "a.test", *HEADER, *["--render"] * rendered)
    assert {"/linked", "/listed", "/landing"} <= set(plain.paths) and "sesame" not in heard(plain)
    assert "session=sesame" in heard(site) and "not sent to http://www.a.test" in result.err


def test_a_site_that_only_answered_over_http_gets_no_header_from_the_api(arpent, proxied, home):
    site = proxied.host("a.test", tls=False)
    site.page("/")
    arpent("audit", "a.test")
    with Server(home, allow_private=True) as server:
        for typed, queued in (("a.test", "a.test/"), ("http://a.test", "http://a.test/")):
            site_id = server.http.post("/api/sites", json={"url": typed}).json()["id"]
            job = server.http.post(f"/api/sites/{site_id}/crawls", json={"headers": {"X-Key": "sesame"}}).json()
            with server.workspace.database.read() as connection:
                assert connection.execute(jobs.select().where(jobs.c.id == job["id"])).one().request["site"] == queued
            cancel_job(server.workspace, job["id"])


@pytest.mark.parametrize("command", [("audit",), ("docs", "resolve", "--no-agent", "--out", "out")])
def test_a_bad_certificate_is_reported_and_never_leads_to_http(arpent, proxied, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    trustme.CA().cert_pem.write_to_path("other.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "other.pem"))
    proxied.host("a.test").page("/")
    plain = proxied.host("www.a.test", tls=False)
    plain.page("/")
    result = arpent(*command, "a.test")
    assert (result.code, plain.requests) == (1, [])
    assert "certificate of a.test is not trusted" in " ".join((result.out + result.err).split())


def test_a_token_opens_a_manual_and_is_kept_nowhere(arpent, proxied, home, tmp_path):
    vendor = Vendor(proxied, "keyed")
    host = vendor.host("docs")
    vendor.manual(host, "/guide/")

    def gate(request):
        if request.path == "/guide?token=sesame":
            return redirect("/guide/?token=sesame")
        if request.path == "/guide/?token=sesame":
            return Answer(host["/guide/"], headers={"Set-Cookie": "in=1"})
        is_open = "in=1" in request.headers.get("Cookie", "") or not request.path.startswith("/guide")
        return None if is_open else Answer("No entry", 401)

    host.gate = gate
    typed = f"https://me:sesame@{host.name}/guide?token=sesame"
    result = arpent("docs", "resolve", typed, "--no-agent", "--out", tmp_path / "out", "--json")
    assert (result.json["verdict"], result.json["pages"]) == ("ok", 7)
    assert "sesame" not in result.out + result.err and files_holding("sesame", tmp_path) == []


def test_an_audit_stores_no_token_and_a_schedule_takes_none(arpent, site, home):
    site.page("/")
    assert arpent("audit", f"{site.url}/?token=sesame").code == 0
    assert "/?token=sesame" in site.paths and list(rows_of(arpent, site)) == ["/"]
    assert_refused(arpent("schedule", f"{site.url}/?token=sesame", "@daily"), "cannot hold")
    assert files_holding("sesame", home) == []


def test_bad_input_is_refused_without_its_secret(arpent, site, monkeypatch):
    results = [arpent("audit", site.url, "--header", "Authorization Basic me:sesame")]
    monkeypatch.setenv("ARPENT_DATABASE_URL", "postgresql://me:open@sesame@127.0.0.1:9/name")
    results.append(arpent("sites"))
    assert [(each.code, "sesame" in each.err, "Basic" in each.err) for each in results] == [(2, False, False)] * 2


def test_the_home_is_private_even_if_it_was_not(arpent, home):
    def open_to_others():
        return sorted(path.name for path in (home, *home.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o077)

    with open_workspace():
        assert (home / "arpent.sqlite3-wal").exists() and open_to_others() == []
        (home / "demo").mkdir()
        for path in (home / "demo" / "page.md", home / "mine.txt"):
            path.touch()
        for path in (home, *home.rglob("*")):
            path.chmod(0o755)
        arpent("sites")
        assert open_to_others() == ["mine.txt"]


def test_an_ended_jobs_secret_is_gone_from_the_files_while_they_are_open(home):
    chance = random.Random(1)
    with open_workspace() as workspace:
        database, queued = workspace.database, []
        for number in range(80):
            options = AuditOptions(headers={"X-Key": "sesame" * chance.choice([1, 20, 100, 3000])})
            queued.append(queue_audit(workspace, f"s{number}.test", options, allow_private=False).id)
        assert files_holding("sesame", home)
        chance.shuffle(queued)
        for job_id in queued[:40]:
            cancel_job(workspace, job_id)
        for job_id in queued[40:]:
            close_job(database, job_id)
        assert files_holding("sesame", home) == []


def test_an_upgrade_wipes_what_was_erased_before_it(home):
    with closing(Database(home)) as database:
        migrate(database, "0009")
    with closing(sqlite3.connect(sqlite_file(home), isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete = FAST")
        connection.execute("CREATE TABLE erased AS SELECT ?", ["sesame" * 100_000])
        connection.execute("DROP TABLE erased")
    assert files_holding("sesame", home)
    with open_workspace():
        assert files_holding("sesame", home) == []


def test_a_key_that_names_a_page_is_no_token(arpent, proxied, tmp_path):
    vendor = Vendor(proxied, "keyed")
    urls = vendor.write(vendor.host("docs"), chapters("/guide/view?key=getting-started-with-"))
    [result] = resolve(arpent, tmp_path / "out", urls[0])
    assert result["product"] == urls[0] and urls[0] in saved(result)
