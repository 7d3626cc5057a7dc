"""Tells the language of a page that declares none, or whose template declares English whatever the text."""

import re
from collections import Counter

from arpent.search.words import language_code

_SAMPLE = 6000  # characters
_LEAST_WORDS = 8
_SCRIPT_SHARE = 0.25
# Frequent words that the other languages here, and code, seldom have.
_TELLING = {
    "en": "the and of to is that with for are this you be it",
    "fr": "le les des est une et pour dans qui sur vous du pas avec sont cette au",
    "de": "der die das und ist nicht mit sie ein eine für werden auf wird von zu",
    "es": "el los las y una es por puede al más pero su",
    "it": "il di che è della per gli sono non delle può nel",
    "pt": "não uma você são é em ao pode dos ou um seu",
    "nl": "het een van voor niet zijn wordt op met je dat",
}
_LANGUAGE_OF = {word: language for language, words in _TELLING.items() for word in words.split()}
_WORD = re.compile(r"(?<![\w./-])[^\W\d_]+(?![\w/-])")
# Japanese comes before Chinese, since it has Han characters too.
_SCRIPTS = {
    language: re.compile(f"[{letters}]")
    for language, letters in (
        ("ja", "\u3041-\u30fa"),
        ("ko", "\uac00-\ud7a3"),
        ("zh", "\u3400-\u9fff"),
        ("ru", "\u0400-\u04ff"),
        ("el", "\u0370-\u03ff"),
        ("ar", "\u0600-\u06ff"),
        ("he", "\u0590-\u05ff"),
        ("hi", "\u0900-\u097f"),
        ("th", "\u0e01-\u0e7f"),
    )
}


def language_of_text(text: str, declared: str | None) -> str:
    """Gives a language's code. It is English when neither the page nor its text tells another."""
    if (code := language_code(declared)) not in ("", "en"):
        return code
    if text.isascii() and code:
        return code
    sample = text[:_SAMPLE]
    words = _WORD.findall(sample.lower())
    for language, script in _SCRIPTS.items():
        if len(script.findall(sample)) > max(_LEAST_WORDS, _SCRIPT_SHARE * len(words)):
            return language
    counts = Counter(filter(None, map(_LANGUAGE_OF.get, words)))
    language, count = max(counts.items(), key=lambda pair: pair[1], default=("en", 0))
    return language if count >= _LEAST_WORDS else "en"
