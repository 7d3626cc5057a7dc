"""Owners, editors and viewers, and tokens that expire. `test_every_route` tries each role on each route."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.server import PASSWORD, Server

from arpent.accounts.actions import accounts, logins, team
from arpent.accounts.models import Role
from arpent.core import limits
from arpent.core.clock import in_days
from arpent.core.errors import InputError
from arpent.ui.server.roles import role_needed
from arpent.ui.web.controls import without_refused


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("roles")) as server:
        yield server


def logged_in(server, name, password=PASSWORD):
    browser = server.client()
    assert browser.post("/login", data={"name": name, "password": password}).status_code == 303
    return browser


def test_a_route_that_nobody_listed_is_for_owners():
    assert role_needed("/api/backups", changes=False) == role_needed("/backups/{id}", changes=True) == Role.OWNER
    assert role_needed("/sites/{site_id}/publish", changes=True) == Role.OWNER


def test_a_refused_control_goes_and_a_refused_link_leaves_its_text():
    html = """<a href="/no?x=1">page</a><a class="button" href="/no">Add</a><a href="/yes">Read</a>
        <form id="f" method="post" action="/no"><button>Delete</button></form><input form="f">
        <details><summary>Remove it</summary><form method="post" action="/no"></form></details>"""
    left = without_refused(html, "", lambda method, path: path == "/yes")
    assert left.partition("<body>")[2].split() == ["page<a", 'href="/yes">Read</a>', "</body></html>"]


def test_a_new_role_and_a_removal_reach_sessions_and_tokens_at_once(server):
    owner = server.member("chief", "changes")
    made = owner.post("/api/users", json={"name": "Staff", "password": PASSWORD}).json()
    browser, path = logged_in(server, "staff"), f"/api/users/{made['id']}"
    token = browser.post("/api/account/tokens", json={"password": PASSWORD}).json()["token"]
    program = server.client(headers={"Authorization": f"Bearer {token}"})

    def answers():
        return {client.post("/api/sites").status_code for client in (browser, program)}

    assert (made["role"], answers()) == ("viewer", {403})
    assert browser.get("/").headers["location"] == "/docs" and browser.get("/nothing").status_code == 404
    assert owner.patch(path, json={"role": "editor", "password": "short"}).status_code == 422 and answers() == {403}
    assert owner.patch(path, json={"role": "editor"}).json()["role"] == "editor" and answers() == {422}
    assert owner.delete(path).status_code == 204 and answers() == {401}


def test_the_last_owner_stays(server):
    owner = server.member("alone", "last")
    path = f"/api/users/{owner.get('/api/users').json()['items'][0]['id']}"
    for refused in (owner.delete(path), owner.patch(path, json={"role": "editor"})):
        assert refused.status_code == 422 and "only owner" in refused.json()["detail"]
    server.member("second", "last", Role.EDITOR)
    with pytest.raises(InputError, match="only owner"):
        accounts.remove_user(server.workspace, "alone")
    with pytest.raises(InputError, match="must be an owner"):
        server.member("first", "empty", Role.VIEWER)


def test_owners_who_step_down_together_leave_one(workspace):
    users = [accounts.add_user(workspace, f"owner{n}", PASSWORD) for n in range(6)]
    with ThreadPoolExecutor(6) as threads:
        tries = [threads.submit(team.change_member, workspace, user.id, Role.VIEWER) for user in users]
    assert sum(isinstance(each.exception(), InputError) for each in tries) == 1
    assert [user.role for user in team.list_members(workspace)].count(Role.OWNER) == 1


def test_a_token_expires(workspace, monkeypatch):
    accounts.add_user(workspace, "owner", PASSWORD)
    short, long = accounts.add_token(workspace, "owner", days=7)[1], accounts.add_token(workspace, "owner")[1]
    for days, is_valid in ((6, True), (7, False)):
        monkeypatch.setattr("arpent.accounts.store.now", lambda days=days: in_days(days))
        assert bool(logins.token_user(workspace, short)) == is_valid and logins.token_user(workspace, long)
    with pytest.raises(InputError, match="between 1 and"):
        accounts.add_token(workspace, "owner", days=0)


def test_a_user_manages_only_their_own_tokens_and_password(server):
    owner, reader = server.member("boss", "own"), server.member("reader", "own", Role.VIEWER)
    [theirs], [own] = (client.get("/api/account/tokens").json()["items"] for client in (owner, reader))
    assert reader.delete(f"/api/account/tokens/{theirs['id']}").status_code == 404

    here, elsewhere, new = logged_in(server, "reader"), logged_in(server, "reader"), "another long password"
    typed = {"password": PASSWORD, "new_password": new, "again": new}
    for wrong in ({"password": "wrong"}, {"again": "other"}):
        assert here.post("/account/password", data=typed | wrong).status_code == 422
    assert here.post("/account/password", data=typed).status_code == 303
    assert [client.get("/api/me").status_code for client in (here, elsewhere, reader)] == [200, 401, 200]
    assert reader.delete(f"/api/account/tokens/{own['id']}").status_code == 204
    assert reader.get("/api/me").status_code == 401

    guesses = [here.post("/api/account/tokens", json={"password": "guess"}) for _ in range(limits.LOGIN_ATTEMPTS + 1)]
    assert [each.status_code for each in guesses] == [422] * limits.LOGIN_ATTEMPTS + [429]
