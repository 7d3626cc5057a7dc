"""Who is calling, and the session cookie that says so."""

from ipaddress import IPv6Address, ip_address, ip_network
from typing import Annotated

from fastapi import Depends, Request, Response

from arpent.accounts.actions.logins import end_session, start_session
from arpent.accounts.models import User
from arpent.core import limits
from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.db.workspace import Workspace


class NotAuthenticatedError(Exception):
    """The caller has to log in, or to show a token."""


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace | None = request.state.workspace
    if workspace is None:
        raise NotAuthenticatedError
    return workspace


async def _user(request: Request) -> User | None:
    user: User | None = request.state.user
    return user


async def _logged_in_user(request: Request) -> User:
    if (user := await _user(request)) is None:
        raise NotFoundError(Message("There is no user yet, so there is no account."))
    return user


async def _origin(request: Request) -> str:
    public_url: str | None = request.app.state.workspace.settings.public_url
    return (public_url or str(request.base_url)).rstrip("/")


CurrentOrigin = Annotated[str, Depends(_origin)]  # at which the caller reaches this server
CurrentWorkspace = Annotated[Workspace, Depends(_workspace)]
CurrentUser = Annotated[User | None, Depends(_user)]  # None with no login, and for a stranger on an open path
LoggedInUser = Annotated[User, Depends(_logged_in_user)]


COOKIE = "arpent_session"


def log_in(request: Request, response: Response, name: str, password: str) -> None:
    """Starts a session, or raises `LoginError`. It blocks, as `log_out` does, so its route must not be `async`."""
    workspace: Workspace = request.app.state.workspace
    secret = start_session(workspace, name, password, _network(request))
    if earlier := request.cookies.get(COOKIE):
        end_session(workspace, earlier)
    response.set_cookie(COOKIE, secret, limits.SESSION_SECONDS, secure=is_secure(request), httponly=True)


def log_out(request: Request, response: Response) -> None:
    if secret := request.cookies.get(COOKIE):
        end_session(request.app.state.workspace, secret)
    response.delete_cookie(COOKIE, secure=is_secure(request), httponly=True)


def is_secure(request: Request) -> bool:
    public_url = request.app.state.workspace.settings.public_url or ""
    return request.scope["scheme"] == "https" or public_url.startswith("https:")


def _network(request: Request) -> str:
    """Gives the address that failed logins are counted against. One subscriber has a whole /64 of IPv6."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


CallerAddress = Annotated[str, Depends(_network)]
