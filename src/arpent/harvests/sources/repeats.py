"""Tells whether a PDF only repeats or translates the pages that are already saved."""

import re
from collections import Counter
from collections.abc import Sequence

from arpent.core.spill_store import Keys, SpillStore
from arpent.harvests.convert.syntax import count_words, without_anchors
from arpent.harvests.models.documents import without_link_targets

_SENTENCE_END = re.compile(r"[.!?:](?=\s)|[。\n]")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_SHORT_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\b[^\W\d_]{2,3}\b")  # or a Japanese or Chinese character
_OPENING = 30  # letters, which tell a sentence whatever its layout
_ENOUGH_SENTENCES = 30
_WORDS_TO_A_SENTENCE = 100
_COMMON_WORDS = 60
_SAMPLE_WORDS = 50_000
_ENOUGH_WORDS = 500


class SavedText:
    def __init__(self, spill: SpillStore) -> None:
        self._sentences: Keys[int] = spill.keys()
        self._short_words = Counter[str]()

    def add(self, markdown: str) -> None:
        self._sentences.update(_sentences_in(markdown))
        if self._short_words.total() < _SAMPLE_WORDS:
            self._short_words.update(_short_words_in(markdown))

    def news_in(self, chapters: Sequence[str]) -> list[bool]:
        """Says of each chapter whether it is worth saving. Of a file that mostly repeats, only what is all new is."""
        known = [[each in self._sentences for each in _sentences_in(chapter)] for chapter in chapters]
        repeated, words = sum(map(sum, known)), sum(map(count_words, chapters))
        is_mostly_figures = repeated * _WORDS_TO_A_SENTENCE < words  # as a data sheet with the usual notices is
        if 2 * repeated <= sum(map(len, known)) or is_mostly_figures:
            return [True] * len(chapters)
        return [len(each) >= _ENOUGH_SENTENCES and 10 * sum(each) < len(each) for each in known]

    def is_other_language(self, chapters: Sequence[str]) -> bool:
        """Compares the shortest words, which differ from one language to another and not from one subject."""
        words = [word for chapter in chapters for word in _short_words_in(chapter)]
        if min(len(words), self._short_words.total()) < _ENOUGH_WORDS:
            return False
        common = dict(self._short_words.most_common(_COMMON_WORDS))
        usual = sum(common.values()) / self._short_words.total()
        return 3 * sum(word in common for word in words) < usual * len(words)


def _sentences_in(markdown: str) -> set[int]:
    pieces = _SENTENCE_END.split(without_anchors(without_link_targets(markdown)))
    letters = (_NOT_A_LETTER.sub("", piece[: 3 * _OPENING]) for piece in pieces if len(piece) >= _OPENING)
    return {hash(each[:_OPENING].casefold()) for each in letters if len(each) >= _OPENING}


def _short_words_in(markdown: str) -> list[str]:
    prose = (
        line
        for line in without_link_targets(markdown).split("\n")
        if line[:1].isalpha() and line.rstrip().endswith((".", "。"))
    )
    return _SHORT_WORD.findall("\n".join(prose).lower())
