"""Text as the terms that a search compares. Both databases get the same ones, whatever their own parsers do."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from operator import itemgetter

from arpent.core import limits
from arpent.search.models import Phrase
from arpent.search.words import STOP_WORDS, folded, stemmer_of

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: no space tells where a word ends, so each character is a term.
_UNSPACED = (
    "\u0e01-\u0edf\u1000-\u109f\u1780-\u17dd\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
)
_LETTERS = rf"(?:[^\W_{_UNSPACED}]++|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff]++)++"  # with Indic vowel signs
WORD = re.compile(rf"\b[A-Za-z](?:\+\+|#)(?!\w)|{_LETTERS}(?:(?:[_-]++|(?<=\d)\.(?=\d)){_LETTERS})*+|[{_UNSPACED}]+")
_ASCII_WORD = re.compile(
    r"\b[A-Za-z](?:\+\+|#)(?!\w)|[^\W_]++(?:(?:[_-]++|(?<=\d)\.(?=\d))[^\W_]++)*+", re.ASCII
)  # quicker
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_JOINT = re.compile("[_.-]+")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SIGNS = str.maketrans({"+": "plus", "#": "sharp"})
_TERM_LENGTH = 80
_NAME_WORDS = 4
_ASKING = {
    "en": "about am are as be been being can could did do does doing he her his how i if is it its just me might must "
    "my need our please s she should so some t that their them there these they this those us want was way we were "
    "what when where which who why will would you your",
    "fr": "c ce ces cet cette comment dois doit elle est faire faut il ils j je ma mes mon nos notre nous on ont où "
    "peut peux pourquoi puis qu quand que quel quelle quelles quels qui quoi s sa se ses si son sont t vos votre "
    "vous y",
    "de": "ich ist kann man mein meine sind wann warum was welche wie wo",
    "es": "cómo como cuál cuándo dónde es mi puedo que qué se",
}


class Terms:
    """Turns text of one language into terms. It is not to be shared between threads."""

    def __init__(self, language: str) -> None:
        self.stop_words = STOP_WORDS.get(language, frozenset()) | set(_ASKING.get(language, "").split())
        self._stem = stemmer_of(language)
        self.of_word = lru_cache(100_000)(self._of_word)

    def of_text(self, text: str) -> list[str]:
        """Gives a text's terms. Whole identifiers come last, so that words in a row stay side by side."""
        words = list(map(self.of_word, words_in(text)))
        return [*chain.from_iterable(map(itemgetter(0), words)), *filter(None, map(itemgetter(1), words))]

    def of_name(self, text: str) -> list[str]:
        """One term for all of a short heading, which only a query of the same words has."""
        words = words_in(text)
        parts = [part for word in words for part in self.of_word(word)[0]]
        return ["_".join(["", *parts])[:_TERM_LENGTH]] if 0 < len(words) <= _NAME_WORDS else []

    def _of_word(self, word: str) -> tuple[Phrase, str]:
        """Its parts and, for an identifier such as `select_related`, `--dry-run` or `ForeignKey`, the whole."""
        if _IS_UNSPACED.match(word):
            return tuple(word), ""
        if word.isalpha() and word[1:].islower():
            return (self._term(word),), ""
        joined = _JOINT.split(word.translate(_SIGNS))
        parts = tuple(self._term(part) for each in joined for part in _HUMP.split(each))
        return parts, "_".join(map(self._term, joined))[:_TERM_LENGTH] if len(parts) > 1 else ""

    def _term(self, word: str) -> str:
        word = folded(word.casefold())[:_TERM_LENGTH]
        return self._stem(word) or word


def words_in(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return WORD.findall(unicodedata.normalize("NFKC", text))


def phrases_of(query: str, languages: Sequence[Terms]) -> list[Phrase]:
    """Gives the phrases of which a section may match any. Stop words count only in a query that has nothing else."""
    words, kept = words_in(query[: limits.QUERY_LENGTH]), _without_stop_words(query, languages)
    phrases = dict.fromkeys(phrase for terms in languages for phrase in _phrases(kept, terms))
    phrases |= dict.fromkeys((name,) for terms in languages for name in terms.of_name(" ".join(words)))
    return sorted(phrases, key=len)[: limits.QUERY_PHRASES]


def telling_words(query: str, languages: Sequence[Terms]) -> dict[str, list[Phrase]]:
    """Gives the query's words that are searched for, each with the phrases that stand for it."""
    words = filter(None, _without_stop_words(query, languages))
    return {word: sorted({each for terms in languages for each in _phrases([word], terms)}) for word in words}


def _without_stop_words(query: str, languages: Sequence[Terms]) -> list[str | None]:
    words = words_in(query[: limits.QUERY_LENGTH])
    stop_words = {word for terms in (*languages, Terms("en")) for word in terms.stop_words}
    # In capitals it is a keyword, such as SQL's WITH.
    telling = [w.lower() not in stop_words or (len(w) > 1 and w.isupper() and not query.isupper()) for w in words]
    return [word if tells or not any(telling) else None for word, tells in zip(words, telling, strict=True)]


def _phrases(words: list[str | None], terms: Terms) -> Iterator[Phrase]:
    for word in filter(None, words):
        parts, whole = terms.of_word(word)
        if whole:
            yield (whole,)
        yield from pairwise(parts) if len(parts) > 2 and not whole else [parts]
    for first, second in pairwise(words):
        if first and second:
            yield terms.of_word(first)[0][-1], terms.of_word(second)[0][0]
