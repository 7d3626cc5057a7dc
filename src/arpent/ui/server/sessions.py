"""The session cookie. Both functions block, so their routes must not be `async`."""

from ipaddress import IPv6Address, ip_address, ip_network

from fastapi import Request, Response

from arpent.accounts.actions.logins import end_session, start_session
from arpent.core import limits
from arpent.db.workspace import Workspace

COOKIE = "arpent_session"


def log_in(request: Request, response: Response, name: str, password: str) -> None:
    """Raises `LoginError`, or its kind `TooManyAttemptsError`."""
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
    """One subscriber has a whole /64 of IPv6."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)
