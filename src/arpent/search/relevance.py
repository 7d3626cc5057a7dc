"""What a section is worth whatever the query, and the part of it that is shown."""

import re
from collections.abc import Sequence

from arpent.core.text import one_line
from arpent.core.urls import path_of
from arpent.search.models import Phrase
from arpent.search.terms import WORD, Terms

_HISTORY = re.compile(r"/(?:releases?|release[-_]?notes|change[-_]?logs?|whats[-_]?new)(?:[/.]|-\d|$)", re.IGNORECASE)
_SNIPPET = 240  # characters
_LEAD = 60


def is_history(url: str) -> bool:
    """Says whether a page holds release notes."""
    return bool(_HISTORY.search(path_of(url)))


def weight_of(history: bool, linked_share: float) -> float:
    """Weighs a section. Release notes and tables of contents name every subject, and explain none."""
    return (0.7 if history else 1.0) * (1 - linked_share**2 / 2)


def snippet_of(text: str, phrases: Sequence[Phrase], terms: Terms) -> str:
    """The stretch that holds most of the query's terms."""
    text, wanted = one_line(text), {term for phrase in phrases for term in phrase}
    places = []
    for word in WORD.finditer(text):
        parts, whole = terms.of_word(word[0])
        is_unspaced = "".join(parts) == word[0] and len(parts) == len(word[0])
        places += [(word.start() + at * is_unspaced, term) for at, term in enumerate((*parts, whole)) if term in wanted]

    def variety(first: int) -> int:
        return len({term for at, term in places[first : first + _SNIPPET] if at < places[first][0] + _SNIPPET - _LEAD})

    at = places[max(range(len(places)), key=variety)][0] if places else 0
    start = 0 if at <= _LEAD else text.find(" ", at - _LEAD, at) + 1 or at - _LEAD
    end = start + _SNIPPET
    if end < len(text) and (space := text.rfind(" ", end - _LEAD, end)) > 0:
        end = space
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
