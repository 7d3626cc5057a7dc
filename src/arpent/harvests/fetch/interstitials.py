"""Whether a browser could make more of a page than a plain request did."""

import re

from arpent.core.responses import Reply

_SMALL = 100_000  # bytes
_ACTS = re.compile(rb"""<script|equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_RETURNS = re.compile(rb"location\s*\.\s*(?:reload|replace|assign)\s*\(|location(?:\.href)?\s*=[^=]")


def acts_by_itself(reply: Reply) -> bool:
    """A refusal with no script and no refresh is the same in a browser."""
    return reply.is_html and ("refresh" in reply.headers or _ACTS.search(reply.body) is not None)


def sets_cookie_and_returns(reply: Reply) -> bool:
    """What an interstitial with no firewall's mark does."""
    body = reply.body
    return len(body) < _SMALL and b"document.cookie" in body and reply.is_html and _RETURNS.search(body) is not None
