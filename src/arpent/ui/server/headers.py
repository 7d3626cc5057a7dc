"""The headers of every answer. A route that sets one of them keeps its own."""

from fastapi import Request

from arpent.ui.server.sessions import is_secure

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


def own_headers(request: Request) -> dict[str, str]:
    headers = _ALWAYS | {"Cache-Control": "no-cache" if request.scope["path"].startswith("/static/") else "no-store"}
    if is_secure(request):
        headers["Strict-Transport-Security"] = "max-age=31536000"
    return headers
