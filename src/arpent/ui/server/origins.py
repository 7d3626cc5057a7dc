"""Whether a request is meant for this server, and comes from its own pages."""

import socket

from fastapi import Request

from arpent.core.urls import authority_of, host_of, is_loopback, normalise, origin_of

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
        """Any site can point its own name at this address, and would then read the answers as its own."""
        header = request.headers.get("host", "")
        url = None if set(header) & set("@/\\?#") else normalise(f"http://{header}/")
        reached_at = (request.scope.get("server") or [None])[0]
        return url is None or (host_of(url) not in self._names and host_of(url) != reached_at)

    def is_cross_site_write(self, request: Request) -> bool:
        """A browser says where a write comes from. A client that does not say has no visitor's cookie to misuse."""
        if request.method in _READS:
            return False
        if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return True
        if (source := request.headers.get("origin", request.headers.get("referer"))) is None:
            return False
        url = normalise(source)
        return url is None or (origin_of(url) != self._public and authority_of(url) != request.headers["host"].lower())
