"""Where a response sends a browser next: by its status, a `Refresh` header or a meta refresh."""

import re
from dataclasses import replace

from arpent.core.responses import DelayedRefresh, Hop, Response
from arpent.core.urls import normalise

_STATUSES = (301, 302, 303, 307, 308)
_HINT = re.compile(rb"""equiv\s*=\s*["']?\s*refresh""", re.IGNORECASE)
_HINT_BYTES = 64 * 1024
_REFRESH = re.compile(
    r"""\s*(\d{1,9})(?:\.[\d.]*)?(?:\s*[;,]\s*|\s+)(?:url\s*=\s*)?+(?:'([^']*)|"([^"]*)|(.+))""", re.I | re.S
)


def redirect_of(response: Response, longest_delay: int = 0) -> tuple[str, Hop] | None:
    """Gives the next address and the hop to it. A refresh counts if it waits for `longest_delay` seconds at most."""
    url = response.final_url
    if response.status in _STATUSES:
        location = response.headers.get("location", "").partition("\n")[0]
        target = normalise(location, url) if location else None
        return (target, Hop(url, response.status)) if target else None
    if not response.ok:
        return None
    content, base = response.headers.get("refresh"), url
    if content is None and _may_refresh(response):
        content, base = _meta_refresh(response)
    match = _REFRESH.match(content or "")
    if match is None or (delay := int(match[1])) > longest_delay:
        return None
    target = normalise(match[2] or match[3] or match[4] or "", base)
    return (target, (DelayedRefresh if delay else Hop)(url, response.status)) if target and target != url else None


def _may_refresh(response: Response) -> bool:
    start = response.body[:_HINT_BYTES]
    # The plain searches are ten times quicker than the pattern, and rule out nearly every page.
    return (b"efresh" in start or b"EFRESH" in start) and _HINT.search(start) is not None and response.is_html


def _meta_refresh(response: Response) -> tuple[str | None, str]:
    from arpent.html.elements import attribute, parse_as_browser

    # With scripting on, as in a browser, a refresh inside <noscript> is not an element.
    tree = parse_as_browser(replace(response, body=response.body[:_HINT_BYTES]).text())
    meta, base = tree.select_one('meta[http-equiv="refresh" i]'), tree.select_one("base[href]")
    base_url = normalise(attribute(base, "href"), response.final_url) if base is not None else None
    return None if meta is None else meta.attr("content"), base_url or response.final_url
