"""Scores pages for a query by BM25, over their name, path, headings and own text."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from math import log
from typing import NamedTuple

from arpent.keywords.coverage.site_text import Section, SiteText
from arpent.keywords.mapping.text_matches import path_words
from arpent.search.words import split_words

# What a word counts for in each place, against 1 in the text of a page of usual length.
_IN_NAME, _SHARED_BY_NAME, _IN_PATH, _IN_HEADING = 4, 8, 3, 3
_SATURATION, _LENGTH_EFFECT, _USUAL_LENGTH = 2.0, 0.75, 600  # BM25's k1 and b, and a page's words
_PAIR_SHARE = 0.15  # of the score, for words that stand side by side as they do in the query
_PAIR_SATURATION = 0.5
_PRESENCE_SHARE = 0.45  # of a word's weight, for being on the page at all
_PRESENCE_FADING = 0.35  # with the page's length, since a long one has many words by chance
_USUAL_IN_PAGES, _USUAL_IN_NAMES, _FEWEST_NAMES = 0.4, 0.02, 3
_CHAMPIONS = 24  # pages that are scored for each term, so that a query's cost does not grow with the site
# Added to a word's weight where a page says what it is about. Counts saturate, so they cannot tell the page on a
# subject from one that often mentions it.
_NAMED, _ANNOUNCED = 0.2, 0.1
_LEAD_LENGTH = 300  # characters
_SHORTEST_PART, _SHORTEST_REST, _LONGEST_COMPOUND = 4, 3, 40  # letters
_STEPS = 255 / (1 + _NAMED)  # so that a weight fits in a byte
_STRESSED_MENTIONS = 3  # times those two, which is the share by which a mention then counts for more
_MENTIONS_FADING = 0.5  # with the page's length
_FEW_MENTIONS = 2  # added to the most that any page has, since the one page to name a word in passing is not about it


class Score(NamedTuple):
    words: float  # how fully the page has the query's words, from 0 to about 1
    focus: float  # how often it uses them, where 1 is as often as the page that uses each most


class Query(NamedTuple):
    stems: tuple[int, ...]
    pairs: tuple[int, ...]


class _Postings:
    """The pages that have a term, in order, with its weight in each and its mentions, counted in halves."""

    __slots__ = ("champions", "mentions", "most_mentions", "pages", "weights")

    def __init__(self) -> None:
        self.pages, self.weights = array("i"), bytearray()
        self.mentions, self.most_mentions = bytearray(), 0
        self.champions: Sequence[int] = ()

    def add(self, page: int, weight: float, mentions: float) -> None:
        self.pages.append(page)
        self.weights.append(int(_STEPS * weight))
        self.mentions.append(halves := min(round(2 * mentions), 255))
        if halves > self.most_mentions:
            self.most_mentions = halves

    def places(self, pages: Collection[int]) -> Iterable[tuple[int, int]]:
        """Gives the place in the arrays of each of these pages that has the term, and the page."""
        own, last = self.pages, len(self.pages) - 1
        if last < len(pages):
            return [(at, page) for at, page in enumerate(own) if page in pages]
        return [(at, page) for page in pages if own[at := bisect_left(own, page, 0, last)] == page]

    def best_pages(self) -> Sequence[int]:
        if len(self.pages) <= _CHAMPIONS:
            return self.pages
        if not self.champions:
            places = nlargest(_CHAMPIONS, range(len(self.pages)), key=self.weights.__getitem__)
            self.champions = array("i", map(self.pages.__getitem__, places))
        return self.champions


class WordIndex:
    """The pages of one language. It holds only the terms of the queries that it is made for."""

    def __init__(self, site: SiteText, code: str, texts: Iterable[str]) -> None:
        self._site, self._wording = site, site.wordings[code]
        self._language, self._pages = self._wording.language, 0
        self._wanted = {term for query in map(self.query, texts) for term in (*query.stems, *query.pairs)}
        self._postings: dict[int, _Postings] = {}
        self._in_names: Counter[int] = Counter()
        self._in_home_name = self._language.page_stems(split_words(f"{site.pages[0].title} {site.pages[0].h1}"))
        for number, sections in site.sections(at for at, each in enumerate(site.languages) if each == code):
            self._add(number, sections)

    def query(self, text: str) -> Query:
        words = self._wording.subject(split_words(text))
        pairs = _pairs(self._language.stems_in_order(words))
        return Query(tuple(self._language.keyword_stems(words)), tuple(set(pairs)))

    def rarity(self, stem: int) -> float:
        pages = len(self._postings[stem].pages) if stem in self._postings else 0
        return log(1 + (self._pages - pages + 0.5) / (max(pages, 1) + 0.5))

    def is_usual(self, word: str) -> bool:
        """Tells whether a word is the site's brand or trade: in much of its text, and in its name or its pages'."""
        for stem in self._language.page_stems([word]) & self._postings.keys():
            is_in_names = self._in_names[stem] >= max(_FEWEST_NAMES, _USUAL_IN_NAMES * self._pages)
            is_common = len(self._postings[stem].pages) >= max(_FEWEST_NAMES, _USUAL_IN_PAGES * self._pages)
            if is_common and (is_in_names or stem in self._in_home_name):
                return True
        return False

    def unknown_share(self, query: Query) -> float:
        """Gives the share of a query, by rarity, that is in no page at all."""
        whole = sum(map(self.rarity, query.stems))
        return sum(self.rarity(stem) for stem in query.stems if stem not in self._postings) / whole if whole else 1

    def scores(self, query: Query, also: Collection[int] = ()) -> dict[int, Score]:
        """Scores the pages that are best for any of its terms, and those in `also`."""
        rarities = list(map(self.rarity, query.stems))
        whole = sum(rarities) / (1 - _PAIR_SHARE * bool(query.pairs))
        shares = [(stem, rarity / whole) for stem, rarity in zip(query.stems, rarities, strict=True)]
        shares += [(pair, _PAIR_SHARE / len(query.pairs)) for pair in query.pairs]
        known = [(self._postings[term], share) for term, share in shares if term in self._postings]
        words = dict.fromkeys(set(also).union(*(postings.best_pages() for postings, _ in known)), 0.0)
        focus = dict(words)
        for postings, share in known:
            for_weight, for_mention = share / _STEPS, share / (postings.most_mentions + 2 * _FEW_MENTIONS)
            weights, mentions = postings.weights, postings.mentions
            for at, page in postings.places(words):
                words[page] += for_weight * weights[at]
                focus[page] += for_mention * mentions[at]
        return dict(zip(words, map(Score, words.values(), focus.values()), strict=True))

    def _add(self, number: int, sections: Sequence[Section]) -> None:
        site, page = self._site, self._site.pages[number]
        self._pages += 1
        words = split_words(" ".join([page.description, *(section.text for section in sections)]))
        stems, lone_letters = self._language.stems_in_order(words), self._language.page_stems(set(words) & {*"adly"})
        norm = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * max(len(stems) / _USUAL_LENGTH, 0.5)
        pairs = _pairs(stems)
        found = Counter(filter(self._wanted.__contains__, (*stems, *pairs, *lone_letters)))
        counts = {term: count / norm for term, count in found.items()}
        name, title = split_words(site.names[number]), split_words(site.own_title(page))
        path = path_words(site.mappable(number))
        self._in_names.update(self._language.page_stems(name) & self._wanted)
        for lines, weight in (
            ([name, title], _IN_NAME + _SHARED_BY_NAME / max(len(name), 1)),
            ([path], _IN_PATH),
            ([split_words(section.heading) for section in sections], _IN_HEADING),
        ):
            near = [pair for line in lines for pair in _pairs(self._language.stems_in_order(line))]
            pairs += near
            for term in self._wanted.intersection([*near, *self._language.page_stems(w for ws in lines for w in ws)]):
                counts[term] = counts.get(term, 0) + weight
        presence = _PRESENCE_SHARE / max(norm, 1) ** _PRESENCE_FADING
        are_pairs = counts.keys() & pairs
        # A part counts only if the page also has it as a word, which keeps most chance matches out.
        named = self._language.page_stems([*name, *title, *path, *_parts({*name, *title, *path[-1:]})])
        lead = sections[0].text[:_LEAD_LENGTH].partition("\n")[0] if sections else ""
        announced = self._language.page_stems(split_words(f"{site.own_description(page)} {lead}"))
        for term, count in counts.items():
            if (postings := self._postings.get(term)) is None:
                postings = self._postings[term] = _Postings()
            stress = _NAMED if term in named else _ANNOUNCED if term in announced else 0
            if term in are_pairs:
                share = count / (count + _PAIR_SATURATION)
            else:
                share = presence + (1 - presence) * count / (count + _SATURATION) + stress
            postings.add(number, share, found[term] * (1 + _STRESSED_MENTIONS * stress) / norm**_MENTIONS_FADING)


def _parts(words: Iterable[str]) -> Iterator[str]:
    """Gives the starts and ends of words that may be two in one, such as `lunchbox` or `Fahrradkette`."""
    for word in words:
        if len(word) <= _LONGEST_COMPOUND:
            for length in range(_SHORTEST_PART, len(word) - _SHORTEST_REST + 1):
                yield from (word[:length], word[-length:])


def _pairs(stems: Sequence[int]) -> list[int]:
    """Gives a term for each two neighbours, whatever their order."""
    return [first ^ second for first, second in pairwise(stems)]
