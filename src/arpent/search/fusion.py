"""One order for the sections that words, meaning and names have found."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from arpent.search.models import Place

_MEANING = 0.6  # its share of a score
_WORDS_ALONE = 0.8  # what the best match by words is worth, for a section that has no vector to add to it
_SUPPORT = 0.5  # the share of its score that a page's next section lends to its best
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
    pages = defaultdict[tuple[int, int], list[Place]](list)
    for place in sorted(scores, key=lambda place: (-scores[place], place)):
        pages[place.page].append(place)
    for places in pages.values():
        # A page with several good sections is about the subject.
        support = sum(scores[place] * _SUPPORT**at for at, place in enumerate(places[:4])) / (scores[places[0]] or 1)
        # Its second section counts for half, its third for a third: one long page must not fill the list.
        for rank, place in enumerate(places, 1):
            scores[place] *= support / rank
    first = sorted(definitions, key=lambda place: (definitions[place], scores[place]), reverse=True)[:_DEFINITIONS]
    return list(dict.fromkeys((*first, *sorted(scores, key=lambda place: (-scores[place], place)))))


def _shares(scores: Mapping[Place, float]) -> dict[Place, float]:
    best = max(scores.values(), default=0) or 1
    return {place: score / best for place, score in scores.items()}
