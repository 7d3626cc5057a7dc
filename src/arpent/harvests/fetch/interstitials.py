"""Whether a browser could make more of a page than a plain request did."""

import re

from arpent.core.responses import Response

_SMALL = 100_000  # bytes
_ACTS = re.compile(rb"""<script|equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_RETURNS = re.compile(rb"location\s*\.\s*(?:reload|replace|assign)\s*\(|location(?:\.href)?\s*=[^=]")


def acts_by_itself(response: Response) -> bool:
    """A refusal with no script and no refresh is the same in a browser."""
    return response.is_html and ("refresh" in response.headers or _ACTS.search(response.body) is not None)


def sets_cookie_and_returns(response: Response) -> bool:
    """What an interstitial with no firewall's mark does."""
    body = response.body
    return len(body) < _SMALL and b"document.cookie" in body and response.is_html and _RETURNS.search(body) is not None
