"""Alerts, against a real SMTP server and a real HTTP server, and JUnit."""

import base64
import email
import email.policy
import hmac
import json
import socket
import ssl
from contextlib import contextmanager
from xml.etree.ElementTree import parse

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from sqlalchemy import update
from support.jobs import ended, fire_overdue, miss_ticks, until
from support.server import Server
from support.web import Answer, authority, redirect

from arpent.alerts import store
from arpent.alerts.findings import refresh_alert
from arpent.alerts.models import Alert, AlertKind
from arpent.alerts.sending import send_next
from arpent.db.schema.alerts import alert_deliveries
from arpent.db.workspace import open_workspace
from arpent.jobs.actions.jobs import run_worker
from arpent.ui.advice import translate


@pytest.fixture
def mail_port(home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("ARPENT_SMTP_URL", f"smtp://127.0.0.1:{port}")
    monkeypatch.setenv("ARPENT_MAIL_FROM", "Audits <audits@agency.test>")
    return port


@contextmanager
def mail_server(port, **options):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    controller = Controller(
        inbox := Inbox(), "127.0.0.1", port, ready_timeout=60, server_hostname="mail.test", **options
    )
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()


@pytest.fixture
def hook(web):
    hook = web.direct()
    hook["/T0/s3cret"] = "ok"
    hook.address = f"{hook.url}/T0/s3cret"
    return hook


def states(arpent):
    return [each["state"] for each in arpent("alerts", "log", "--json").json]


def test_a_scheduled_audit_alerts_only_on_a_new_error_or_a_site_not_seen(arpent, site, hook, mail_port, monkeypatch):
    monkeypatch.setattr("arpent.jobs.worker._ALERT_SECONDS", 0.05)
    monkeypatch.setattr("arpent.core.limits.QUICK_RETRY_DELAYS", ())
    site.page("/", ["/a", "/dead"])
    site.page("/a")
    arpent("audit", site.url)
    arpent("schedule", site.url, "0 3 29 2 *")
    secret = arpent("alerts", "add", hook.address, "--json").json["secret"]
    arpent("alerts", "add", "owner@shop.test", "--site", site.url, "--lang", "fr")

    with mail_server(mail_port) as inbox, open_workspace() as workspace, run_worker(workspace, 1, translate=translate):

        def tick():
            miss_ticks(workspace.database)
            fire_overdue(workspace.database)
            ended(arpent, until(lambda: [j for j in arpent("jobs", "--json").json if j["id"] not in seen])[0]["id"])
            seen.add(len(seen) + 1)
            until(lambda: set(states(arpent)) <= {"delivered"})

        seen = set()
        tick()
        assert (inbox, hook.requests, states(arpent)) == ([], [], [])
        del site["/a"]
        tick()
        site.gate = Answer("down", 503)
        tick()

    assert [mail["Subject"].removeprefix(f"[arpent] {site.name}") for mail in inbox] == [
        " a de nouvelles erreurs",
        " n’a pas pu être audité",
    ]
    assert f"{site.url}/a" in inbox[0].get_content() and "/dead" not in inbox[0].get_content()
    assert [json.loads(each.body)["alerts"][0]["kind"] for each in hook.requests] == ["new_errors", "not_seen"]
    sent = hook.requests[0]
    signed = f"{sent.headers['webhook-id']}.{sent.headers['webhook-timestamp']}.".encode() + sent.body
    signature = base64.b64encode(hmac.digest(base64.b64decode(secret[6:]), signed, "sha256")).decode()
    assert sent.headers["webhook-signature"] == f"v1,{signature}" and "has new errors" in json.loads(sent.body)["text"]
    shown = arpent("alerts", "list", "--json").out + arpent("alerts", "log", "--json").out
    assert "s3cret" not in shown and secret not in shown


def test_servers_that_are_down_lose_no_alert_and_a_sites_text_stays_text(arpent, workspace, hook, mail_port):
    def send_all():
        while send_next(workspace.database, workspace.settings.model_copy(update=settings), translate):
            pass

    settings = {"smtp_url": f"smtp://127.0.0.1:{mail_port}", "mail_from": "a@agency.test"}
    arpent("alerts", "add", "owner@shop.test"), arpent("alerts", "add", hook.address)
    for job in (1, 2, 2):
        alert = Alert(AlertKind.NOT_SEEN, "x", f"<!channel> {job}\r\nBcc: other@shop.test")
        store.enqueue_alert(workspace.database, workspace.organisation, alert, job, 1)
    hook.gate = redirect("/elsewhere")
    send_all()
    assert states(arpent) == ["retrying"] * 4 and len(hook.requests) == 1
    assert {"HTTP 301" in each["error"] for each in arpent("alerts", "log", "--json").json} == {True, False}
    hook.gate = None
    with mail_server(mail_port) as inbox:
        send_all()
        assert inbox == []
        workspace.database.execute(update(alert_deliveries).values(due_at=0))
        send_all()
    assert states(arpent) == ["delivered"] * 4
    assert [(mail["Subject"], mail["Bcc"]) for mail in inbox] == [("[arpent] 2 alerts", None)]
    assert json.loads(hook.requests[-1].body)["text"].startswith("&lt;!channel&gt; 1 Bcc")


def test_a_password_goes_only_over_tls(arpent, mail_port, web, monkeypatch):
    def check(server, session, envelope, mechanism, login):
        logins.append(login.password)
        return AuthResult(success=True)

    logins, context = [], ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority().issue_cert("127.0.0.1").configure_cert(context)
    monkeypatch.setenv("ARPENT_SMTP_URL", f"smtp://me:p%40ss@127.0.0.1:{mail_port}")
    arpent("alerts", "add", "owner@shop.test")
    with mail_server(mail_port, authenticator=check, auth_require_tls=False):
        assert "offers no encryption" in arpent("alerts", "test", 1).err
    with mail_server(mail_port, authenticator=check, tls_context=context) as inbox:
        assert arpent("alerts", "test", 1).code == 1 and logins == []
        monkeypatch.setenv("SSL_CERT_FILE", web.environment()["SSL_CERT_FILE"])
        assert (arpent("alerts", "test", 1).code, logins, len(inbox)) == (0, [b"p@ss"], 1)


def test_a_bad_channel_or_setting_is_refused_with_its_cause(arpent, monkeypatch):
    assert "ARPENT_SMTP_URL" in arpent("alerts", "add", "owner@shop.test").err
    for to in ("a@b.test,c@d.test", "a@b.test\nBcc: c@d.test", "ftp://a.test", "https://me:hunter2@a.test/x", ""):
        assert "Give one e-mail address" in arpent("alerts", "add", to).err
    monkeypatch.setenv("ARPENT_SMTP_URL", "smtp://me:hunter2/x@mail.test")
    refused = arpent("alerts", "add", "owner@shop.test")
    assert "must look like" in refused.err and "hunter2" not in refused.err
    assert arpent("alerts", "list", "--json").json == [] and arpent("alerts", "remove", 7).code == 2


def test_the_app_keeps_a_webhook_within_the_guard(home, hook):
    with Server(home) as server:
        assert "private address" in server.http.post("/api/alerts/channels", json={"to": hook.address}).text
        # As when a name that was public comes to lead inside.
        values = {"kind": "webhook", "address": hook.address, "label": "x", "secret": "whsec_", "lang": "en"}
        id = store.insert_channel(server.workspace.database, 1, allow_private=False, **values)
        assert "private address" in server.http.post(f"/api/alerts/channels/{id}/test").json()["error"]
        assert "Sera retentée" in server.http.get("/alerts", headers={"Accept-Language": "fr"}).text
    assert hook.requests == []


@pytest.mark.parametrize(
    ("verdict", "reason", "kept", "alerts"),
    [("ok", "", 0, False), ("partial", "page_cap", 9, False), ("partial", "errors", 9, True), ("waf_403", "", 9, True)],
)
def test_a_refresh_alerts_when_it_could_not_read_its_pages(verdict, reason, kept, alerts):
    result = {"verdict": verdict, "verdict_reason": reason, "pages_kept": kept, "message": "Why."}
    assert bool(refresh_alert("Acme", result, None)) == alerts


def test_junit_holds_the_gates_result(arpent, site, tmp_path, quick_retries):
    def run(*options):
        code = arpent("audit", site.url, "--junit", tmp_path / "gate.xml", *options).code
        root = parse(tmp_path / "gate.xml").getroot()
        failed = {case.get("name"): case[0].text for case in root.iter("testcase") if case.find("failure") is not None}
        assert int(root.get("failures")) == len(failed)
        return code, failed

    site.page("/", ["/a"])
    site.page("/a", ["/dead?a=<b>&c"])
    code, failed = run()
    assert code == 1 and f"{site.url}/a " in failed["broken-link"]
    assert run("--fail-on", "new") == (0, {})
    site.page("/", ["/a", "/gone"])
    assert run("--fail-on", "new")[1]["broken-link"].splitlines()[1:] == [f"{site.url}/"]
    site.gate = Answer("down", 503)
    assert run() == (1, {"site-seen": None})
    assert arpent("audit", site.url, "--junit", tmp_path / "none" / "gate.xml").code == 2
