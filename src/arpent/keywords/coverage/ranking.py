"""Ranks a site's pages for short texts, by words and meaning together.

Two questions are kept apart: whether a page covers a subject, as one passage may, and which page is most about it.
Scores are fused, and not ranks, since a rank cannot say that even the first page is no fit.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from typing import TYPE_CHECKING, NamedTuple

from arpent.core.paging import CHUNK, chunks
from arpent.keywords.coverage.site_text import SiteText
from arpent.keywords.coverage.word_index import Score, WordIndex
from arpent.keywords.mapping.wording import Wording
from arpent.search.words import split_words

if TYPE_CHECKING:
    from arpent.keywords.coverage.meaning import Nearness, SiteMeaning

_SHORTLIST = 6  # pages by words, and as many by meaning
_MEANING_SHARE = 0.3
_WHOLE_SHARE = 0.3  # of the meaning, for the page's name and opening beside its nearest passage
_UNKNOWN_WORDS = 0.15  # taken off a score if no page has any word of the query, and in proportion for some
_FOCUS_WEIGHT, _OVERALL_WEIGHT = 0.65, 1.25  # beside 1 for having the words
_LIST_WEIGHT = 0.8  # of an archive or an index, which names subjects that other pages treat
# What a page needs to cover a subject. A model finds two texts close for one shared word, as with `espresso martini`
# and "Espresso", so meaning is enough alone only where the page has next to no word of the query.
_ENOUGH_WORDS, _ENOUGH_FUSED, _ENOUGH_MEANING = 0.36, 0.42, 0.85
_SHARED_WORD_COST = 2.0


class Match(NamedTuple):
    page: int
    fit: float  # 1 or more if the page covers the subject
    relevance: float  # how much of the page is about it
    part: int | None = None  # its nearest passage, if it was matched by meaning


class Ranker:
    def __init__(self, site: SiteText, texts: Sequence[str], meaning: "SiteMeaning | None") -> None:
        self._site, self._texts, self._meaning = site, texts, meaning
        self.indexes = {code: WordIndex(site, code, texts) for code in site.wordings}

    @property
    def main_wording(self) -> Wording:
        return next(iter(self._site.wordings.values()))

    def matches(self) -> Iterator[list[Match]]:
        """Gives the best pages for each text, best first."""
        for texts in chunks(self._texts, CHUNK):
            if self._meaning is None:
                yield from (self._ranked(self._by_words(self._word_scores(text, ())[0])) for text in texts)
                continue
            nearest = self._meaning.nearest_pages([(text, self.subject(text)) for text in texts])
            for text, (vector, near) in zip(texts, nearest, strict=True):
                scores, unknown = self._word_scores(text, near[:_SHORTLIST])
                matches = {match.page: match for match in self._by_words(scores)}
                background = self._meaning.background(vector)
                for page, found in self._meaning.nearness(vector, {*matches, *near[:_SHORTLIST]}).items():
                    fit = _fit(scores[page].words, unknown, found, background)
                    relevance = _relevance(scores[page]) + _OVERALL_WEIGHT * (found.overall - background)
                    matches[page] = Match(page, fit, relevance, found.part)
                yield self._ranked(matches.values())

    def subject(self, text: str) -> str:
        """Drops the words that every passage of the site is near to, and that would make any of them seem close."""
        wording, index, words = self.main_wording, next(iter(self.indexes.values())), split_words(text)
        subject = wording.subject(words)
        kept = [word for word in subject if not index.is_usual(word)]
        kept = kept if wording.language.keyword_stems(kept) else list(subject)
        return text if kept == words else " ".join(kept)

    def _word_scores(self, text: str, also: Sequence[int]) -> tuple[dict[int, Score], float]:
        """Gives the pages' scores, and the share of the text that the site has in no language."""
        scores, unknown = dict[int, Score](), 1.0
        for code, index in self.indexes.items():
            query = index.query(text)
            scores |= index.scores(query, [page for page in also if self._site.languages[page] == code])
            unknown = min(unknown, index.unknown_share(query))
        return scores, unknown

    def _by_words(self, scores: dict[int, Score]) -> list[Match]:
        best = nlargest(_SHORTLIST, sorted(scores), lambda page: _relevance(scores[page]))
        return [Match(page, scores[page].words / _ENOUGH_WORDS, _relevance(scores[page])) for page in best]

    def _ranked(self, matches: Iterable[Match]) -> list[Match]:
        lists = self._site.lists
        weighed = (
            each._replace(fit=each.fit * _LIST_WEIGHT, relevance=each.relevance * _LIST_WEIGHT)
            if each.page in lists
            else each
            for each in matches
        )
        return sorted(weighed, key=lambda match: (match.fit < 1, -round(match.relevance, 6), match.page))


def _relevance(score: Score) -> float:
    return score.words + _FOCUS_WEIGHT * score.focus


def _fit(words: float, unknown: float, found: "Nearness", background: float) -> float:
    closeness = (1 - _WHOLE_SHARE) * found.closeness + _WHOLE_SHARE * found.whole
    fused = _MEANING_SHARE * closeness + (1 - _MEANING_SHARE) * words - _UNKNOWN_WORDS * unknown
    # With no word to go by, a brand's name is enough to seem close, so the site's usual closeness does not count.
    alone = closeness - background - _SHARED_WORD_COST * words
    return max(fused / _ENOUGH_FUSED, alone / _ENOUGH_MEANING)
