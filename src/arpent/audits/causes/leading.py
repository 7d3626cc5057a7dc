"""Chooses the few causes with which a summary starts."""

from collections import Counter
from collections.abc import Sequence

from arpent.audits.models.causes import Cause, LeadingCauses

_FIRST = 10
_OF_ONE_RULE = 3
# By rule: the one that tells of the same edit, and says more.
_SAID_BY = {
    "error": "broken-link",
    "redirect": "link-to-redirect",
    "googlebot-blocked": "robots-blocked",
    "noindex": "sitemap-noindex",
    "canonical-mismatch": "sitemap-non-canonical",
    **dict.fromkeys(("title-duplicate", "description-duplicate", "h1-duplicate"), "content-duplicate"),
}


def leading(causes: Sequence[Cause]) -> LeadingCauses:
    """Takes the most harmful, which come first. No rule crowds out the others, and no edit is named twice."""
    to_fix = [cause for cause in causes if not cause.intended]
    turns: dict[str, int] = {}
    seen: Counter[str] = Counter()
    for cause in to_fix:
        if not _is_echo(cause, to_fix):
            turns[cause.id] = max(0, seen[cause.issue] - _OF_ONE_RULE + 1)
            seen[cause.issue] += 1
    first = set(sorted(turns, key=turns.__getitem__)[:_FIRST])
    return LeadingCauses([cause for cause in to_fix if cause.id in first], len(to_fix), len(causes) - len(to_fix))


def _is_echo(cause: Cause, causes: Sequence[Cause]) -> bool:
    if cause.issue == "content-duplicate":
        spellings = {url for other in causes if other.issue == "url-variant" for url in other.examples}
        return len(spellings.intersection(cause.examples)) == cause.pages - 1 > 0
    if cause.issue not in _SAID_BY:
        return False
    others = [other for other in causes if other.issue == _SAID_BY[cause.issue]]
    is_their_object = cause.pages <= len(others) and {other.subject for other in others} >= set(cause.examples)
    has_same_pages = any((other.pages, other.examples) == (cause.pages, cause.examples) for other in others)
    return has_same_pages or (is_their_object and not cause.clicks)
