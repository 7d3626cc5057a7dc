"""A real server on loopback, in this process. A process can have one worker at a time."""

import threading
from contextlib import ExitStack
from unittest.mock import patch

import httpx

from arpent.accounts.actions.accounts import add_organisation, add_token, add_user, list_organisations
from arpent.accounts.models import Role
from arpent.db.workspace import Workspace, open_workspace
from arpent.jobs.actions.jobs import run_worker
from arpent.ui.server.app import create_app
from arpent.ui.server.listening import address_of, http_server, listening

PASSWORD = "a long enough password"

_included = {}


def _include_once(app, router):
    """FastAPI would work out the parameters and the answer of every route again for each application."""
    if id(router) in _included:
        app.router.routes.append(_included[id(router)])
    else:
        app.router.include_router(router)
        _included[id(router)] = app.router.routes[-1]


class Server(ExitStack):
    """`with Server(home, worker=True, allow_private=True) as server:`, where the other keywords are settings.

    It has a `url`, an `app`, the default organisation's `workspace`, and `http`, a client with no login.
    """

    def __init__(self, home, *, worker=False, **settings):
        super().__init__()
        self._worker, self._settings = worker, {"home": home, "database_url": ""} | settings

    def __enter__(self):
        with ExitStack() as stack:
            self.workspace = stack.enter_context(open_workspace("default", **self._settings))
            listener = stack.enter_context(listening(self.workspace, "127.0.0.1", 0))
            with patch("fastapi.FastAPI.include_router", _include_once):
                self.url, self.app = address_of(listener), create_app(self.workspace)
            if self._worker:
                stack.enter_context(run_worker(self.workspace))
            running = http_server(self.app)
            thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, running, "should_exit", True)
            self.push(stack.pop_all())
        self.http = self.client()
        return self

    def client(self, **options):
        return self.enter_context(httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=90, **options))

    def workspace_of(self, organisation):
        """The organisation is made if it is new."""
        known = {each.name: each for each in list_organisations(self.workspace)}
        found = known.get(organisation) or add_organisation(self.workspace, organisation)
        return Workspace(self.workspace.settings, self.workspace.database, found.id)

    def member(self, name, organisation="default", role=Role.OWNER):
        """Adds a user with `PASSWORD`, which ends local mode, and gives a client that has the user's token."""
        add_user(self.workspace_of(organisation), name, PASSWORD, role)
        return self.client(headers={"Authorization": f"Bearer {add_token(self.workspace, name)[1]}"})
