"""Text as the words that mapping compares: folded, stemmed, and without linking words."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from Stemmer import Stemmer

# Articles and linking words. Those that change a meaning (`sans`, `not`, `or`) are not among them.
_WORDS = {
    "en": "a an and at by for from in into of on the to with",
    "fr": "a à au aux avec chez d dans de des du en et l la le les par pour sur un une",
    "de": "am an auf bei beim das dem den der des die ein eine einem einen einer eines für fur fuer im in mit und vom "
    "von zu zum zur",
    "es": "a al con de del el en la las los para por un una unas unos y",
    "it": "a ai al alla alle con da dal dei del della delle di e gli i il in la le lo nel nella per su un una uno",
    "pt": "a à ao aos as às com da das de do dos e em na nas no nos o os para por um uma",
    "nl": "aan bij de een en het in met op te van voor",
}

STOP_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}


_APOSTROPHES = re.compile("[’‘ʼ`´′]")
_ELISION = re.compile(r"\b(?:[cdjlmst]|qu|jusqu|lorsqu|un|dell|all|nell|sull|dall)'(?=[aeiouyhàâéèêëîïôùûœæ])|'s\b")
_NOT_ASCII = re.compile("[^\x00-\x7f]+")
_JOINED = re.compile(r"\w+(?:'\w+)+")
_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "'": None})
# Only Latin and Greek letters lose their marks: elsewhere a mark makes another letter.
_ACCENTS = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
_HAN, _HIRAGANA, _KATAKANA = "\u3005\u3400-\u9fff\U00020000-\U0003ffff", "\u3041-\u3096", "\u30a1-\u30fa\u30fc"
_MARKS = "".join(chr(code) for code in range(0x300, 0x2000) if unicodedata.category(chr(code)).startswith("M"))
_LETTER = rf"[^\W_{_HAN}{_HIRAGANA}{_KATAKANA}]"
# Chinese and Japanese have no spaces. A whole run of one script is a word, since part of one misleads: 京都 in 東京都.
_WORD = re.compile(
    rf"[a-z](?:\+\+|#)(?![a-z])|{_LETTER}+(?:[{_MARKS}']+{_LETTER}*)*|[{_HAN}]+|[{_HIRAGANA}]+|[{_KATAKANA}]+"
)
_VOWELS = tuple("aeiouyhàâéèêîôœ")
_SAME_LANGUAGE = {"nb": "no", "nn": "no"}
_REMEMBERED = 2**16  # words; a shop has a new one, its reference, on every page


def split_words(text: str) -> list[str]:
    """Lower-case words, still with their accents: `thé` is not `the`."""
    return [word.rstrip("'") for word in _WORD.findall(_ELISION.sub(" ", _lowered(text)))]


def words_with_apostrophes(text: str) -> list[str]:
    return _JOINED.findall(_lowered(text))


def stemmer_of(language: str) -> Callable[[str], str]:
    """Gives the language's stemmer, or one that leaves words whole if it has none."""
    try:
        stem: Callable[[str], str] = Stemmer(language, 0).stemWord
    except KeyError:
        stem = str
    return stem


class Language:
    """Reduces words to their stems, each as its hash."""

    def __init__(self, code: str) -> None:
        self._stop_words = STOP_WORDS.get(code, frozenset())
        stem = stemmer_of(code)
        # Folding comes first because paths and searchers leave accents out.
        self._stem = lru_cache(_REMEMBERED)(lambda word: hash(stem(folded(word))))

    def page_stems(self, words: Iterable[str]) -> set[int]:
        """Gives the stems of a page's words. A lone letter is kept, since a keyword may need it: `vitamin a`."""
        return {self._stem(word) for word in words if word not in self._stop_words or _is_letter(word)}

    def stems_in_order(self, words: Iterable[str]) -> list[int]:
        stop_words = self._stop_words
        return list(map(self._stem, [word for word in words if word not in stop_words]))

    def keyword_stems(self, words: Sequence[str]) -> set[int]:
        stems = set()
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if word not in self._stop_words or (len(words) > 1 and _names_something(word, following)):
                stems.add(self._stem(word))
        return stems


def language_code(tag: str | None) -> str:
    """Gives a tag's language: `fr` for `fr-CA`. Empty when the tag names no language."""
    match = re.match(r"\s*([a-z]{2,3})(?![a-z])", (tag or "").lower())
    return _SAME_LANGUAGE.get(match[1], match[1]) if match and match[1] != "und" else ""


def _names_something(word: str, following: str) -> bool:
    """Says whether a lone letter is a name, as in `vitamine d`, and no linking word, as in `huile d olive`."""
    return _is_letter(word) and (not following or (word in "dl" and not following.startswith(_VOWELS)))


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def _lowered(text: str) -> str:
    if text.isascii():
        return text.lower().replace("`", "'")
    # NFKC would glue "TM" to a brand, and a soft hyphen would cut a word.
    text = _APOSTROPHES.sub("'", text).replace("™", " ").replace("\xad", "")
    return unicodedata.normalize("NFKC", text).casefold()


def folded_text(text: str) -> str:
    """Gives a text without its case, accents and apostrophes, with one space between its words."""
    plain = text if text.isascii() else _NOT_ASCII.sub(lambda run: _folded_run(run[0]), text)
    return " ".join(plain.lower().replace("'", "").replace("`", "").split())


@lru_cache(maxsize=4096)
def _folded_run(run: str) -> str:
    return folded(_lowered(f"a{run}"))[1:]  # the run may open with the accent of the letter before it


def folded(word: str) -> str:
    if word.isascii():
        return word.replace("'", "")
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).translate(_LETTERS)
