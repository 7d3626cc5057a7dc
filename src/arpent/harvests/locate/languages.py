"""Which language of a site to keep, as far as its addresses tell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

from arpent.core.spill_store import IN_MEMORY, Keys, SpillStore, count_shared
from arpent.core.urls import origin_of, path_of

_REGION = r"[-_](?:[a-z]{2}|han[st](?:-[a-z]{2})?|419)"
_CLEAR = "en|fr|de|es|pt|ja|jp|ko|kr|zh|cn|ru|nl|tr|sv|uk|vi|fi|nb|hu"
# Also IT, identity, human resources, C#, Perl and so on, unless they mirror other pages.
_AMBIGUOUS = (
    "it|id|hr|cs|pl|no|ca|da|sk|sl|et|ms|hi|el|fa|ar|he|th|ro|bg|lt|lv|sr|bn|tw|br|sw|ka|hy|az|kk|uz|ur|ta|sq|mk|af|tl"
    "|fil"
)
_SEGMENT = re.compile(rf"((?:/[^/]+){{0,3}}?)/((?:{_CLEAR}|{_AMBIGUOUS})(?:{_REGION})?)(?=/|$)", re.IGNORECASE)
_SUFFIX = re.compile(
    rf"\.((?:{_CLEAR}|{_AMBIGUOUS})(?:{_REGION})?)(?=\.html?$)|(?<=\.html)\.({_CLEAR})$", re.IGNORECASE
)
_IS_AMBIGUOUS = re.compile(_AMBIGUOUS)
_COUNTRY_FOR_LANGUAGE = {"jp": "ja", "kr": "ko", "cn": "zh", "tw": "zh", "br": "pt", "nb": "no"}
_USUAL_REGION = {"en": "us", "ja": "jp", "ko": "kr", "zh": "cn", "pt": "br", "sv": "se", "da": "dk"}
_SECTION = 3  # pages; fewer are a landing page or a link in a menu of languages


def language_of(tag: str | None) -> str:
    language = re.split("[-_]", (tag or "").strip().lower())[0]
    return _COUNTRY_FOR_LANGUAGE.get(language, language)


def is_clear_locale(locale: str) -> bool:
    """Says whether a folder of that name can only be a language."""
    return not _IS_AMBIGUOUS.fullmatch(locale)


def split_locale(path: str) -> tuple[str, str]:
    """The locale that a path names, in lower case, and the path without it."""
    if found := _SEGMENT.match(path):
        return found[2].lower().replace("_", "-"), found[1] + (path[found.end() :] or "/")
    if found := _SUFFIX.search(path):
        return (found[1] or found[2]).lower().replace("_", "-"), path[: found.start()] + path[found.end() :]
    return "", path


def translations_of(url: str, wanted: str) -> list[str]:
    """Where the same page would be in another language, if its address names its own."""
    found = _SEGMENT.match(path_of(url))
    if not found:
        return []
    language = language_of(wanted)
    regional = wanted.lower() if wanted.lower() != language else f"{language}-{_USUAL_REGION.get(language, language)}"
    forms = [f"/{regional}", f"/{language}"] if len(found[2]) > 2 else [f"/{language}", f"/{regional}"]
    rest = url.removeprefix(origin_of(url))[found.end() :]
    return [origin_of(url) + (found[1] + form + rest or "/") for form in (*forms, "")]


class Languages:
    """The choice among a root's locales: the one that is wanted, else English, else the site's own."""

    def __init__(
        self,
        entry: str,
        entry_lang: str | None,
        known: Iterable[str],
        wanted: str | None,
        spill: SpillStore = IN_MEMORY,
    ) -> None:
        own = split_locale(path_of(entry))[0]
        paths: defaultdict[str, Keys[str]] = defaultdict(spill.keys)
        for url in chain([entry], known):
            locale, path = split_locale(path_of(url))
            paths[locale].add(path.rstrip("/"))
        self._mirrors = {locale for locale in paths if _mirrors_another(locale, paths)}
        if language_of(entry_lang) == language_of(own):
            self._mirrors.add(own)
        sizes = {locale: len(found) for locale, found in paths.items() if not locale or self._is_locale(locale)}
        least = min(_SECTION, max(sizes.values(), default=0))
        sections = sorted(
            (each for each in sizes if sizes[each] >= least), key=lambda each: (each != own, -sizes[each])
        )
        plain = language_of(entry_lang) or "en" if not own else ""
        matches = (
            *(locale for locale in sections if locale and locale == (wanted or "").lower().replace("_", "-")),
            *(locale for locale in sections if wanted and (language_of(locale) or plain) == language_of(wanted)),
            *(locale for locale in sections if locale == own and (language_of(locale) or plain) == "en"),
            *(locale for locale in ("en", "en-us", *sections) if locale in sections and language_of(locale) == "en"),
        )
        # A menu of languages links once to each, so the entry's own stands unless it is only a landing page.
        self.locale = next(iter(matches), sections[0] if sections and least == _SECTION else own)
        if own and (language_of(wanted) or "en") == language_of(own) and language_of(self.locale) != language_of(own):
            self.locale = own
        self.language = language_of(self.locale) or plain
        self._translated = paths[self.locale] if self.locale else set()
        self._has_only_landing = not self.locale and sizes.get("", 0) < _SECTION

    def keeps(self, url: str) -> bool:
        locale, path = split_locale(path_of(url))
        if not locale or not (locale == self.locale or self._is_locale(locale)):
            return self.language == "en" or path.rstrip("/") not in self._translated
        return locale == self.locale or (self._has_only_landing and language_of(locale) == self.language)

    def _is_locale(self, locale: str) -> bool:
        return locale in self._mirrors or not _IS_AMBIGUOUS.fullmatch(locale)


def _mirrors_another(locale: str, paths: Mapping[str, Keys[str]]) -> bool:
    own = paths[locale]
    if len(own) == 1:
        return any(other and other != locale and not _IS_AMBIGUOUS.fullmatch(other) for other in paths)
    return any(other != locale and count_shared(own, found) * 2 > len(own) for other, found in paths.items())


def stray_languages(counts: dict[str, int], chosen: str) -> list[str]:
    """Of the languages that the saved pages declare, those to drop. Translations need not show in addresses."""
    most = max(counts.values(), default=0)
    ranked = (chosen, "en", *sorted(counts, key=lambda language: -counts[language]))
    kept = next((language for language in ranked if counts.get(language, 0) * 4 >= most), "")
    return [language for language in counts if language != kept]
