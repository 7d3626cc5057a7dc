"""Serving under a sub-path. Routes and templates write `/jobs`, and the prefix comes off and goes on here alone."""

import re
from collections.abc import Iterable

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from arpent.core.errors import InputError

# A quote in a page's text is always escaped, so this finds only attributes.
_ADDRESS = re.compile(r'(\s(?:href|src|action|formaction|data-source)=")(?=/(?!/))')
_COOKIE_PATH = re.compile(r"; Path=(/[^;]*)")


def with_prefix(html: str, prefix: str) -> str:
    """Puts the prefix before each of a page's addresses on this server."""
    return _ADDRESS.sub(rf"\g<1>{prefix}", html) if prefix else html


def check_prefix(prefix: str, routes: Iterable[str]) -> None:
    """Refuses a prefix that starts like a route, since nothing would tell whether a proxy has taken it off."""
    if prefix and (first := prefix.split("/")[1]) in {route.split("/")[1] for route in routes}:
        raise InputError(f"ARPENT_PUBLIC_URL cannot have a path that starts with /{first}, which arpent uses itself.")


class SubPathMiddleware:
    """Takes the prefix off a request, unless the proxy did, and puts it on redirects and cookies."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app, self._prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if f"{scope['path']}/".startswith(f"{self._prefix}/"):
            scope["path"] = scope["path"].removeprefix(self._prefix) or "/"

        async def send_with_prefix(event: Event) -> None:
            if event["type"] == "http.response.start":
                headers = MutableHeaders(scope=event)
                cookies = headers.getlist("set-cookie")
                del headers["set-cookie"]
                for cookie in cookies:
                    headers.append("set-cookie", _COOKIE_PATH.sub(self._cookie_path, cookie))
                if "location" in headers:
                    headers["location"] = self._location(Request(scope), headers["location"])
            await send(event)

        await self._app(scope, receive, send_with_prefix)

    def _cookie_path(self, found: re.Match[str]) -> str:
        return f"; Path={self._prefix}{found[1].rstrip('/')}"

    def _location(self, request: Request, address: str) -> str:
        own = str(request.base_url)  # the router writes a whole URL when it drops a final slash
        if address.startswith(own) and not f"/{address.removeprefix(own)}/".startswith(f"{self._prefix}/"):
            address = "/" + address.removeprefix(own)
        return self._prefix + address if address.startswith("/") else address
