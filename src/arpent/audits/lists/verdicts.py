"""Says whether a listed URL answers as it should."""

import re

from arpent.audits.models.checks import CheckedUrl
from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import fold_escapes, normalise
from arpent.sites.facts import Wall

_DOMAIN = re.compile(r"(?:[\w-]+\.)+[\w-]+(?::\d+)?(?:[/?]|$)")
_WALLS: dict[Wall | None, str] = {
    Wall.LOGIN: Message("It asks for a login, so the page was not seen."),
    Wall.CHALLENGE: Message("A firewall answered in place of the page."),
    Wall.MAINTENANCE: Message("A maintenance notice answered in place of the page."),
}


def address_in(cell: str, base: str | None) -> str | None:
    """Reads a URL, an address with no scheme, or a path from the root of `base`."""
    if _DOMAIN.match(cell):
        is_plain = base is not None and base.startswith(f"http://{cell.partition('/')[0]}/")
        return normalise(f"{'http' if is_plain else 'https'}://{cell}")
    return normalise(cell, base) if base and cell.startswith("/") else normalise(cell)


def verdict(response: Response, expected: str | None, wall: Wall | None, *, indexable: bool) -> CheckedUrl:
    hops = response.redirects
    reason = _fault(response, wall) or (_missed_target(response, expected) if expected else None)
    first_status = hops[0].status if hops else response.status
    return CheckedUrl(
        response.url,
        first_status,
        response.status,
        response.final_url,
        len(hops),
        expected,
        indexable,
        not reason,
        reason,
    )


def _fault(response: Response, wall: Wall | None) -> str | None:
    if response.status == 200 and not response.failure:
        return _WALLS.get(wall)
    if response.redirects and response.final_url != response.url:
        return Message("It leads to {url}, which fails: {cause}.", url=response.final_url, cause=response.outcome)
    return Message("It fails: {cause}.", cause=response.outcome)


def _missed_target(response: Response, expected: str) -> str | None:
    hops, wanted = response.redirects, fold_escapes(expected)
    if fold_escapes(response.final_url) != wanted:
        if not hops:
            return Message("It answers 200, and does not redirect.")
        if any(fold_escapes(hop.url) == wanted for hop in hops):
            return Message("The expected target itself redirects, to {url}.", url=response.final_url)
        return Message("It ends at {url}, which is not the expected target.", url=response.final_url)
    for hop in hops:
        if hop.is_temporary:
            return Message("The redirect of {url} is temporary (HTTP {status}).", url=hop.url, status=str(hop.status))
    return None
