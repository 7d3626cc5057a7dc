"""Compares texts by their most telling words: those that a text repeats, and that few others have."""

from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import nlargest
from math import hypot, log

Signature = dict[int, float]  # weights by stem, of length 1

_STEMS = 30  # of a signature
_PAGES_PER_STEM = 50  # that are compared, so that a search does not grow with the site


class Vocabulary:
    """Counts the texts that have each stem."""

    def __init__(self, texts: Iterable[Iterable[int]]) -> None:
        self.counts: Counter[int] = Counter()
        self.texts = 0
        for stems in texts:
            self.counts.update(set(stems))
            self.texts += 1

    def signature(self, stems: Iterable[int]) -> Signature:
        weights = {
            stem: (1 + log(count)) * log(1 + self.texts / max(self.counts[stem], 1))
            for stem, count in Counter(stems).items()
        }
        kept = nlargest(_STEMS, weights, weights.__getitem__)
        length = hypot(*map(weights.__getitem__, kept)) or 1
        return {stem: weights[stem] / length for stem in kept}


def likeness(first: Signature, second: Signature) -> float:
    """Gives their cosine, from 0 to 1."""
    return sum(weight * second[stem] for stem, weight in first.items() if stem in second)


class SignatureIndex:
    def __init__(self, signatures: Mapping[int, Signature]) -> None:
        self._signatures = signatures
        pages: dict[int, list[int]] = {}
        for page, signature in signatures.items():
            for stem in signature:
                pages.setdefault(stem, []).append(page)
        self._pages = {
            stem: nlargest(_PAGES_PER_STEM, some, lambda page: signatures[page][stem])  # noqa: B023
            for stem, some in pages.items()
        }

    def alike(self, signature: Signature) -> dict[int, float]:
        pages = {page for stem in signature for page in self._pages.get(stem, ())}
        return {page: likeness(signature, self._signatures[page]) for page in pages}
