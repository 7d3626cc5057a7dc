"""One order for the sections that words, meaning and names have found."""

from collections import Counter
from collections.abc import Collection, Mapping

from arpent.search.models import Place

_MEANING = 0.6  # its share of a score
_WORDS_ALONE = 0.8  # what the best match by words is worth, for a section that has no vector to add to it
_PAGE = 0.0
_DEFINITIONS = 5  # that come first, since a name such as `close` may have dozens


def ranked(
    by_words: Mapping[Place, float],
    by_meaning: Mapping[Place, float],
    unembedded: Collection[Place],
    definitions: Mapping[Place, tuple[int, ...]],
) -> list[Place]:
    """Orders sections, best first. Each kind of score counts as a share of the best of its kind."""
    scores = dict.fromkeys((*by_words, *by_meaning, *definitions), 0.0)
    for place, share in _shares(by_words).items():
        scores[place] += share * (_WORDS_ALONE if place in unembedded else 1 - _MEANING)
    for place, share in _shares(by_meaning).items():
        scores[place] += share * _MEANING
    # A page's second section counts for half, its third for a third: one long page must not fill the list.
    listed = Counter[tuple[int, int]]()
    for place in sorted(scores, key=lambda place: -scores[place]):
        listed[place.page] += 1
        scores[place] /= listed[place.page]
    first = sorted(definitions, key=lambda place: (definitions[place], scores[place]), reverse=True)[:_DEFINITIONS]
    return list(dict.fromkeys((*first, *sorted(scores, key=lambda place: (-scores[place], place)))))


def _shares(scores: Mapping[Place, float]) -> dict[Place, float]:
    best = max(scores.values(), default=0) or 1
    return {place: score / best for place, score in scores.items()}
