"""Finds the page whose path, H1 and title best hold each keyword.

The keywords form a trie of words, and each page walks only the branches that its own words spell. So the work for
a page is bounded by its own words, however many keywords there are and however many pages share those words.
"""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from urllib.parse import unquote

from arpent.core.messages import Message
from arpent.core.urls import path_of
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.wording import Wording
from arpent.keywords.models.keywords import MappablePage
from arpent.search.words import STOP_WORDS, folded, language_code, split_words, words_with_apostrophes

NEEDED_SCORE = 50

_EXTENSION = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp)$", re.IGNORECASE)
_PATH, _H1, _TITLE = 1, 2, 4
_FIELDS: dict[int, tuple[str, int]] = {_PATH: (Message("path"), 40), _H1: ("H1", 30), _TITLE: (Message("title"), 30)}
_SCORES = [sum(points for bit, (_, points) in _FIELDS.items() if fields & bit) for fields in range(8)]
# A title alone is not enough, but the reason for having no target names that page: it is most often the one to assign.
_WORTH_NAMING = [score >= NEEDED_SCORE or bool(fields & _TITLE) for fields, score in enumerate(_SCORES)]
_NAMES = [tuple(name for bit, (name, _) in _FIELDS.items() if fields & bit) for fields in range(8)]


def path_words(page: MappablePage) -> list[str]:
    """The words of the decoded path. `/huile-dolive` holds `olive` when the page itself writes `d'olive`."""
    words = split_words(_EXTENSION.sub("", unquote(path_of(page.url))))
    for joined in words_with_apostrophes(f"{page.title or ''} {page.h1 or ''}"):
        if folded(joined) in map(folded, words):
            words += split_words(joined)
    return words


def site_language(read_pages: Callable[[], Iterable[MappablePage]]) -> str:
    """Gives the language of pages that declare none: the commonest declared, else the one that the titles suggest."""
    declared = Counter(code for page in read_pages() if (code := language_code(page.lang)))
    if declared:
        return min(declared, key=lambda code: (-declared[code], code))
    words = Counter(word for page in read_pages() for word in split_words(f"{page.title or ''} {page.h1 or ''}"))
    return max(STOP_WORDS, key=lambda code: sum(words[word] for word in STOP_WORDS[code]))


@dataclass(frozen=True, slots=True)
class TextMatch:
    score: int
    fields: tuple[str, ...]
    page: MappablePage  # that holds the words
    target: MappablePage


class _Trie:
    """The keywords' stems. Nodes are numbers, from 0: as objects, garbage collection took a fifth of the time."""

    def __init__(self) -> None:
        self.branches: dict[int, dict[int, int]] = {0: {}}
        # For each node, of the best page so far that holds every word down to it.
        self.fields = [0]
        self.ranks = [0]

    def insert(self, stems: Iterable[int]) -> int:
        node = 0
        for stem in stems:
            node = self.branches.setdefault(node, {}).setdefault(stem, len(self.fields))
            if node == len(self.fields):
                self.fields.append(0)
                self.ranks.append(0)
        return node

    def offer(self, rank: int, stems: dict[int, int]) -> None:
        pending = [(self.branches[0], _PATH | _H1 | _TITLE)]
        while pending:
            branches, above = pending.pop()
            for stem in branches.keys() & stems.keys():
                fields = above & stems[stem]
                if _WORTH_NAMING[fields]:
                    node = branches[stem]
                    if _SCORES[fields] > _SCORES[self.fields[node]]:
                        self.fields[node], self.ranks[node] = fields, rank
                    if below := self.branches.get(node):
                        pending.append((below, fields))


class TextMatcher:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._candidates = _candidates(inventory)
        self._languages: dict[str, _Pages] = {}
        default = cache(lambda: site_language(lambda: map(inventory.__getitem__, self._candidates)))
        for rank, url in enumerate(self._candidates):
            page = inventory[url]
            code = language_code(page.lang) or default()
            if code not in self._languages:
                self._languages[code] = _Pages(Wording(code))
            self._languages[code].add(rank, page)

    def match(self, keywords: Sequence[str]) -> Iterator[TextMatch | None]:
        best = [(0, 0)] * len(keywords)
        for pages in self._languages.values():
            best = [max(pair, key=_sort_key) for pair in zip(best, pages.search(keywords), strict=True)]
        for fields, rank in best:
            page = self._inventory[self._candidates[rank]] if fields else None
            target = self._inventory.destination(page)
            yield TextMatch(_SCORES[fields], _NAMES[fields], page, target) if page and target else None


def _candidates(inventory: Inventory) -> list[str]:
    """The pages that lead to a target. In this order, the first page to reach a score wins the tie."""
    targets: list[str] = []
    stand_ins: dict[str, list[str]] = {}
    for page in inventory.values():
        if (target := inventory.destination(page)) is page:
            targets.append(page.url)
        elif target:
            stand_ins.setdefault(target.url, []).append(page.url)
    return [url for target in sorted(sorted(targets), key=len) for url in (target, *sorted(stand_ins.get(target, ())))]


class _Pages:
    """The pages of one language, each as its stems and the fields that hold them, end to end in arrays."""

    def __init__(self, wording: Wording) -> None:
        self._wording, self._language = wording, wording.language
        self._ranks, self._bounds = array("i"), array("i", [0])
        self._stems, self._fields = array("q"), bytearray()

    def add(self, rank: int, page: MappablePage) -> None:
        path, h1, title = map(
            self._language.page_stems, (path_words(page), split_words(page.h1 or ""), split_words(page.title or ""))
        )
        self._wording.add_title(title)
        useful = title | (path & h1)
        self._stems.extend(useful)
        self._fields.extend([_PATH * (stem in path) + _H1 * (stem in h1) + _TITLE * (stem in title) for stem in useful])
        self._ranks.append(rank)
        self._bounds.append(len(self._stems))

    def search(self, keywords: Sequence[str]) -> Iterator[tuple[int, int]]:
        """For each keyword, the fields that hold it in its best page (0 if there is none), and that page's rank."""
        trie = _Trie()
        wholes, subjects = self._stemmed(keywords)
        frequency = Counter(filter(set(chain.from_iterable(wholes)).__contains__, self._stems))

        def insert(stems: Sequence[int]) -> int:
            """Puts the rarest first, so that few pages enter a branch. With a stem that no page has, it is the root."""
            return trie.insert(sorted(stems, key=frequency.__getitem__)) if all(map(frequency.get, stems)) else 0

        ends = list(map(insert, wholes))
        short_ends = {at: insert(stems) for at, stems in subjects.items()}
        for rank, (start, end) in zip(self._ranks, pairwise(self._bounds), strict=True):
            trie.offer(rank, dict(zip(self._stems[start:end], self._fields[start:end], strict=True)))
        for at, node in enumerate(ends):
            short = short_ends.get(at, 0)
            is_better = _SCORES[trie.fields[short]] > _SCORES[trie.fields[node]]
            if is_better and _SCORES[trie.fields[node]] >= NEEDED_SCORE and trie.ranks[short] != trie.ranks[node]:
                is_better = self._names_only(trie.ranks[short], wholes[at])
            if is_better and self._has_all(trie.ranks[short], filter(self._wording.is_site_wide, wholes[at])):
                node = short
            yield trie.fields[node], trie.ranks[node]

    def _stemmed(self, keywords: Sequence[str]) -> tuple[list[tuple[int, ...]], dict[int, tuple[int, ...]]]:
        """Gives each keyword's stems and, by the keyword's place, those of its subject where they are fewer."""
        wholes, subjects = list[tuple[int, ...]](), {}
        for words in map(split_words, keywords):
            if (subject := self._wording.subject(words)) is not words:
                subjects[len(wholes)] = tuple(self._language.keyword_stems(subject))
            wholes.append(tuple(self._language.keyword_stems(words)))
        return wholes, subjects

    def _has_all(self, rank: int, stems: Iterable[int]) -> bool:
        """Tells whether a page has them. In a shop that is mostly for `femme`, the other pages are not."""
        at = bisect_left(self._ranks, rank)
        return set(stems).issubset(self._stems[self._bounds[at] : self._bounds[at + 1]])

    def _names_only(self, rank: int, stems: Sequence[int]) -> bool:
        """Tells whether a page's H1 has no other subject: "Descaling a kettle" is no answer to `best kettle`."""
        at = bisect_left(self._ranks, rank)
        heading = (self._stems[n] for n in range(self._bounds[at], self._bounds[at + 1]) if self._fields[n] & _H1)
        return all(stem in stems or self._wording.is_site_wide(stem) for stem in heading)


def _sort_key(found: tuple[int, int]) -> tuple[int, int]:
    fields, rank = found
    return _SCORES[fields], -rank
