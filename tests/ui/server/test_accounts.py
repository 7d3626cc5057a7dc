"""`arpent admin`, and the logins that it makes possible."""

import asyncio
import io
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.audits import assert_refused
from support.server import PASSWORD

from arpent.accounts.actions import accounts, logins
from arpent.core import limits
from arpent.core.errors import InputError, LoginError, TooManyAttemptsError
from arpent.db.workspace import open_workspace
from arpent.sites.actions import add_site

HERE, THERE = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def admin(arpent, monkeypatch):
    def run(*arguments, typed=PASSWORD):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{typed}\n".encode())))
        return arpent("admin", *arguments)

    return run


def attempt(workspace, name, password, address=HERE):
    try:
        return logins.session_user(workspace, logins.start_session(workspace, name, password, address)).name
    except LoginError as refusal:
        return type(refusal)


def test_an_account_from_start_to_end(admin, workspace):
    assert admin("org", "add", "Acme").code == admin("user", "add", "Editor", "--org", "Acme").code == 0
    assert [(each["name"], each["organisation"]) for each in admin("user", "list", "--json").json] == [
        ("editor", "acme")
    ]
    token = admin("token", "add", "editor", "--label", "CI").out.strip()
    session = logins.start_session(workspace, " EDITOR ", PASSWORD, HERE)
    assert logins.token_user(workspace, token) == logins.session_user(workspace, session) is not None
    assert logins.token_user(workspace, session) is logins.session_user(workspace, token) is None

    admin("user", "password", "editor", typed="un caf\u00e9 serr\u00e9")
    assert logins.session_user(workspace, session) is None and attempt(workspace, "editor", PASSWORD) is LoginError
    assert attempt(workspace, "editor", "un cafe\u0301 serre\u0301") == "editor"

    (listed,) = admin("token", "list", "--json").json
    assert admin("token", "remove", listed["id"]).code == 0 and logins.token_user(workspace, token) is None
    token = admin("token", "add", "editor", "--json").json["token"]
    assert_refused(admin("org", "remove", "acme"), "1 user", "--yes")
    assert admin("org", "remove", "acme", "--yes").code == 0 and logins.token_user(workspace, token) is None
    assert admin("org", "list", "--json").json == [{"name": "default", "users": 0, "sites": 0, "products": 0}]


def test_bad_input_names_its_cause(admin):
    admin("user", "add", "editor")
    assert_refused(admin("user", "add", "EDITOR"), "already")
    assert_refused(admin("user", "add", "two words"), "cannot be a name")
    assert_refused(admin("user", "add", "reader", typed="short"), "8 to")
    assert_refused(admin("user", "add", "reader", "--org", "nowhere"), "no organisation")
    assert_refused(admin("user", "remove", "reader"), "no user")
    assert_refused(admin("org", "add", "default"), "already")
    assert_refused(admin("org", "remove", "default", "--yes"), "cannot be removed")
    assert_refused(admin("token", "remove", 10**30), "no token")
    assert "last user" in admin("user", "remove", "editor").err


def test_no_secret_is_stored(home):
    with open_workspace() as workspace:
        accounts.add_user(workspace, "editor", PASSWORD)
        secrets = [
            accounts.add_token(workspace, "editor")[1],
            logins.start_session(workspace, "editor", PASSWORD, HERE),
        ]
        attempt(workspace, PASSWORD, "typed in the wrong field")
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    assert b"$argon2id$" in stored and not any(secret.encode() in stored for secret in [PASSWORD, *secrets])


def test_guesses_are_limited_even_when_sent_together(workspace, monkeypatch):
    accounts.add_user(workspace, "editor", PASSWORD)
    with ThreadPoolExecutor(8) as threads:
        outcomes = list(threads.map(lambda n: attempt(workspace, "editor", f"\0\ud800{n}"), range(16)))
    checked = outcomes.count(LoginError)
    assert checked <= limits.LOGIN_ATTEMPTS
    for _ in range(limits.LOGIN_ATTEMPTS - checked):
        assert attempt(workspace, "editor", "wrong") is LoginError
    assert attempt(workspace, "editor", PASSWORD) is TooManyAttemptsError
    assert attempt(workspace, "editor", PASSWORD, THERE) == "editor"
    monkeypatch.setattr(limits, "LOGIN_MINUTES", 0)
    assert attempt(workspace, "editor", PASSWORD) == "editor"


def test_many_names_from_one_address_and_one_name_from_many_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "LOGIN_ATTEMPTS_FROM_ADDRESS", 2)
    monkeypatch.setattr(limits, "LOGIN_ATTEMPTS_ON_NAME", 2)
    expected = [LoginError, LoginError, TooManyAttemptsError]
    with open_workspace() as workspace:
        accounts.add_user(workspace, "editor", PASSWORD)
        assert [attempt(workspace, f"user\0{n}", "wrong") for n in range(3)] == expected
        assert [attempt(workspace, "editor", "wrong", f"198.51.100.{n}") for n in range(3)] == expected
        accounts.change_password(workspace, "editor", PASSWORD)
        assert attempt(workspace, "editor", PASSWORD, THERE) == "editor"


def test_a_session_expires(monkeypatch):
    monkeypatch.setattr(limits, "SESSION_SECONDS", -1)
    with open_workspace() as workspace:
        accounts.add_user(workspace, "editor", PASSWORD)
        assert logins.session_user(workspace, logins.start_session(workspace, "editor", PASSWORD, HERE)) is None


def test_a_name_that_resolves_to_a_private_address_needs_a_setting(monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda host, port, *_, **__: [(2, 1, 6, "", ("127.0.0.1", port))])
    monkeypatch.setattr("arpent.core.background.run", asyncio.run)  # uvloop has a lookup of its own
    with open_workspace() as workspace, pytest.raises(InputError, match="ARPENT_ALLOWED_HOSTS"):
        add_site(workspace, "intranet.example")
    for setting in ({"allowed_hosts": "intranet.example"}, {"allow_private": True}):
        with open_workspace(**setting) as workspace:
            assert add_site(workspace, "intranet.example").key == "intranet.example"


def test_roles_and_lifetimes_from_the_command_line(admin):
    admin("user", "add", "first")
    admin("user", "add", "second", "--role", "viewer")
    assert [each["role"] for each in admin("user", "list", "--json").json] == ["owner", "viewer"]
    assert_refused(admin("user", "role", "first", "editor"), "only owner")
    assert admin("user", "role", "second", "owner").code == admin("user", "role", "first", "editor").code == 0
    expires_at = admin("token", "add", "first", "--days", 30, "--json").json["expires_at"]
    assert expires_at and [each["expires_at"] for each in admin("token", "list", "--json").json] == [expires_at]
