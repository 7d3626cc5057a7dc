"""Groups gaps by subject, so that each group is one page to write."""

from collections.abc import Callable, Iterable, Iterator, Sequence

_CANDIDATES = 12  # subjects that are tried for each word, so that the cost does not grow with the square of the gaps
_SAME_SUBJECT, _ANOTHER_SUBJECT = 1.25, 0.75  # in closeness

Closeness = Callable[[int, int], float]  # of two gaps, by their places


def group_gaps(gaps: Sequence[Iterable[int]], closeness: Closeness | None = None) -> Iterator[int]:
    """Gives, for each gap's stems, the place of the gap that names its subject. The first of a group names it."""
    subjects: dict[int, frozenset[int]] = {}
    by_stem: dict[int, list[int]] = {}
    for place, stems in enumerate(map(frozenset, gaps)):
        candidates = sorted({other for stem in stems for other in by_stem.get(stem, ())})
        overlaps = ((other, _overlap(stems, subjects[other])) for other in candidates)
        same = (other for other, overlap in overlaps if _is_same(overlap, closeness and closeness(place, other)))
        if (subject := next(same, place)) == place:
            subjects[place] = stems
            for stem in stems:
                if len(named := by_stem.setdefault(stem, [])) < _CANDIDATES:
                    named.append(place)
        yield subject


def _overlap(first: frozenset[int], second: frozenset[int]) -> bool:
    """Tells whether one has all the words of the other and few more, or they share most of their words."""
    shared, either = len(first & second), len(first | second)
    return 2 * shared >= either if first <= second or second <= first else 2 * shared > either


def _is_same(overlap: bool, closeness: float | None) -> bool:
    return overlap if closeness is None else closeness >= (_ANOTHER_SUBJECT if overlap else _SAME_SUBJECT)
