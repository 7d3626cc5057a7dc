"""Tells the words of a keyword that name its subject from those that only ask for it, or that fit the whole site."""

from collections import Counter
from collections.abc import Iterable, Sequence

from arpent.search.words import Language, folded

_MODIFIERS = {
    "en": "are best can do does how i is me my near should top what when where which who why you your",
    "fr": "ce combien comment est faire faut il je ma meilleur meilleure meilleures meilleurs mes mon où peut pourquoi "
    "quand que quel quelle quelles quels qui quoi sa ses son top",
    "de": "beste bester bestes ich ist kann man mein meine wann warum was welche welcher wie wo",
    "es": "como cómo cuál cuándo dónde es mejor mejores mi puedo que qué",
    "it": "che come cosa dove migliore migliori perché quale quando",
    "pt": "como melhor melhores onde qual quando que",
    "nl": "beste hoe ik is mijn waar waarom wat welke",
}
_FEWEST_TITLES = 4  # that a word must stand in, since any word is in most of two or three


class Wording:
    """The words to set aside in one language of one site."""

    def __init__(self, code: str) -> None:
        self.language = Language(code)
        self._modifiers = frozenset(_MODIFIERS.get(code, "").split())
        self._modifiers |= {folded(word) for word in self._modifiers if len(word) > 2}  # `ou` is not `où`
        self._in_titles: Counter[int] = Counter()
        self._titles = 0

    def add_title(self, stems: Iterable[int]) -> None:
        self._in_titles.update(stems)
        self._titles += 1

    def is_site_wide(self, stem: int) -> bool:
        """Tells whether it stands in most of the site's titles, as the site's name or its trade does."""
        return self._in_titles[stem] >= _FEWEST_TITLES and 2 * self._in_titles[stem] > self._titles

    def without_modifiers(self, words: Sequence[str]) -> Sequence[str]:
        """Drops `how` and `best`. Words are kept if nothing else would remain."""
        kept = [word for at, word in enumerate(words) if not self._is_modifier(word, is_last=at == len(words) - 1)]
        return kept if len(kept) < len(words) and self.language.keyword_stems(kept) else words

    def subject(self, words: Sequence[str]) -> Sequence[str]:
        """Drops the modifiers, and then the words of the whole site."""
        words = self.without_modifiers(words)
        kept = [word for word in words if not any(map(self.is_site_wide, self.language.page_stems([word])))]
        return kept if len(kept) < len(words) and self.language.keyword_stems(kept) else words

    def _is_modifier(self, word: str, *, is_last: bool) -> bool:
        # At the end it is most often a thing: `tank top`, `watering can`, `barre de son`.
        return word in self._modifiers and (not is_last or word in ("me", "faire"))
