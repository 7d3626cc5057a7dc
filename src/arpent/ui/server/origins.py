"""What keeps other sites out: the check of where a request comes from, and the headers of every answer."""

import socket

from fastapi import Request

from arpent.core.urls import authority_of, host_of, is_loopback, normalise, origin_of
from arpent.ui.server.caller import is_secure

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_READS = ("GET", "HEAD", "OPTIONS")


class Origins:
    def __init__(self, host: str, public_url: str | None) -> None:
        public = public_url and normalise(public_url)
        self._public = public and origin_of(public)
        self._names = {*_LOOPBACK, host.lower()}
        if public:
            self._names.add(host_of(public))
        if not is_loopback(host):
            self._names.add(socket.gethostname().lower())

    def is_foreign_host(self, request: Request) -> bool:
        """Tells a name that is not this server's. Any site can point its own here, and would then read the answers."""
        header = request.headers.get("host", "")
        url = None if set(header) & set("@/\\?#") else normalise(f"http://{header}/")
        reached_at = (request.scope.get("server") or [None])[0]
        return url is None or (host_of(url) not in self._names and host_of(url) != reached_at)

    def is_cross_site_write(self, request: Request) -> bool:
        """Tells a write that a browser says is from elsewhere. A client that does not say has no cookie to misuse."""
        if request.method in _READS:
            return False
        if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return True
        if (source := request.headers.get("origin", request.headers.get("referer"))) is None:
            return False
        url = normalise(source)
        return url is None or (origin_of(url) != self._public and authority_of(url) != request.headers["host"].lower())


_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_ALWAYS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",  # with `no-referrer`, a browser would give our own forms `Origin: null`
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def security_headers(request: Request) -> dict[str, str]:
    headers = _ALWAYS | {"Cache-Control": "no-cache" if request.scope["path"].startswith("/static/") else "no-store"}
    if is_secure(request):
        headers["Strict-Transport-Security"] = "max-age=31536000"
    return headers
