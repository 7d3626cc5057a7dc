"""The socket, and the HTTP server on it."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from arpent.accounts.actions.logins import has_users
from arpent.core.errors import InputError
from arpent.core.urls import is_loopback
from arpent.db.workspace import Workspace

_STOP_SECONDS = 5


@contextmanager
def listening(workspace: Workspace, host: str, port: int) -> Iterator[socket.socket]:
    """Opens the server's socket. Port 0 is any free one."""
    if not 0 <= port <= 65535:
        raise InputError("--port must be between 0 and 65535.")
    exposure = "ARPENT_PUBLIC_URL" if is_loopback(host) else f"--host {host}"
    if (workspace.settings.public_url or not is_loopback(host)) and not has_users(workspace):
        raise InputError(
            f"No user is defined, so arpent serves on loopback only, and refuses {exposure}. "
            "Add a user first: arpent admin user add NAME"
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        cause = getattr(error.__context__ or error, "strerror", None) or error  # the first error lacks the address
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from None
    with listener:
        yield listener


def address_of(listener: socket.socket) -> str:
    """Gives the URL at which a browser on this machine finds it."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def http_server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_STOP_SECONDS,
    )
    return uvicorn.Server(config)
