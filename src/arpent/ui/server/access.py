"""What every request passes before any route, and before its body is read. `roles` says who may use what."""

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from arpent.accounts.actions.logins import has_users, session_user, token_user, workspace_of
from arpent.accounts.models import Role
from arpent.audits.models.brands import SHARED_PATH
from arpent.core import limits
from arpent.core.errors import ArpentError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.urls import is_loopback
from arpent.db.workspace import Workspace
from arpent.ui.server.caller import COOKIE, NotAuthenticatedError
from arpent.ui.server.errors import error_response
from arpent.ui.server.origins import Origins, security_headers
from arpent.ui.server.roles import OPEN_PATHS

_FORWARDING = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_FOREIGN_HOST = Message("This server does not answer to that name. To allow it, set ARPENT_PUBLIC_URL to its address.")
_ROLE_LACKING = {
    Role.EDITOR: Message("Your role only lets you read. Ask an owner to make you an editor."),
    Role.OWNER: Message("Only an owner may do this."),
}
_ENVELOPE_BYTES = 64 * 1024  # a form's other fields, around its file


class AccessMiddleware:
    def __init__(self, app: ASGIApp, workspace: Workspace, host: str) -> None:
        self._app, self._workspace = app, workspace
        self._origins = Origins(host, workspace.settings.public_url)
        # Once false it stays so: removing the last user must not open a server that others can reach.
        self._is_local = is_loopback(host) and not workspace.settings.public_url and not has_users(workspace)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        request.state.workspace = request.state.user = None

        async def send_with_headers(event: Event) -> None:
            if event["type"] == "http.response.start":
                headers = MutableHeaders(scope=event)
                for name, value in security_headers(request).items():
                    headers.setdefault(name, value)
            await send(event)

        try:
            await self._admit(request)
            receive = _limited(request, receive)
        except (HTTPException, NotAuthenticatedError, ArpentError) as refusal:
            response = await run_in_threadpool(error_response, request, refusal)
            await response(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    async def _admit(self, request: Request) -> None:
        if self._origins.is_foreign_host(request):
            raise HTTPException(400, _FOREIGN_HOST)
        if self._origins.is_cross_site_write(request):
            raise HTTPException(403, Message("This request came from another site, so nothing was changed."))
        if request.scope["path"].startswith("/static/"):
            return
        await run_in_threadpool(self._identify, request)
        if request.scope["path"].startswith(SHARED_PATH):  # its secret is all that it needs
            return
        if request.state.workspace is None and request.scope["path"] not in OPEN_PATHS:
            raise NotAuthenticatedError
        _check_role(request)

    def _identify(self, request: Request) -> None:
        if self._is_local and has_users(self._workspace):
            self._is_local = False
        if self._is_local:
            if any(name in request.headers for name in _FORWARDING):
                way_out = CommandHint("Add a user: arpent admin user add NAME")
                raise HTTPException(403, sentences(Message("Behind a proxy, arpent needs logins."), way_out))
            request.state.workspace = self._workspace
            return
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            user = token_user(self._workspace, token.strip())
        else:
            user = session_user(self._workspace, request.cookies[COOKIE]) if COOKIE in request.cookies else None
        if user:
            request.state.user, request.state.workspace = user, workspace_of(self._workspace, user)


def _check_role(request: Request) -> None:
    user = request.state.user
    if user is None or user.role == Role.OWNER:
        return
    needed = request.app.state.roles.needed(request.method, request.scope["path"])
    if needed is None:
        raise HTTPException(404)
    if not user.role.covers(needed):
        raise HTTPException(403, _ROLE_LACKING[needed])


def _limited(request: Request, receive: Receive) -> Receive:
    """Refuses a body by its declared length now, and by its real length as it arrives."""
    if request.state.workspace and request.headers.get("content-type", "").lower().startswith("multipart/"):
        left, stated = limits.IMPORT_BYTES + _ENVELOPE_BYTES, limits.IMPORT_BYTES
    else:
        left = stated = limits.REQUEST_BYTES
    size = f"{stated / 1_000_000:g}"
    too_large = HTTPException(413, Message("What was sent is over {size} MB, which is the limit. Split it.", size=size))
    if int(request.headers.get("content-length", 0)) > left:
        raise too_large

    async def receive_counted() -> Event:
        nonlocal left
        event = await receive()
        left -= len(event.get("body", b""))
        if left < 0:
            raise too_large
        return event

    return receive_counted
