"""Finds the living page that is closest to a dead address, by its last text, its path and the links to it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from arpent.audits.suggestions.likeness import SignatureIndex, Vocabulary
from arpent.audits.suggestions.wording import page_stems, slug_of
from arpent.core.messages import Message, both, joined
from arpent.keywords.coverage.site_text import SiteText
from arpent.search.meaning.passages import cut
from arpent.search.words import language_code, split_words

if TYPE_CHECKING:
    from arpent.keywords.coverage.meaning import SiteMeaning

# What each sign must reach to be enough alone. One that reaches `_SUPPORT` of that adds to another.
_ALIKE_TEXT, _ALIKE_NAME, _CLOSE_MEANING, _SUPPORT = 0.35, 0.55, 1.25, 0.6
_SAME_SLUG, _SLIP = 1.5, 1.2  # what the end of a path counts for, when it is the same and when it nearly is
_SLIP_RATIO = 0.85
_NEIGHBOURS = 500  # pages of a folder, past which no typing slip is looked for
_SECOND_SIGN = 0.4  # the share that a weaker sign adds
_NO_LETTERS = re.compile(r"[\W\d_]*")
_DIGITS = re.compile(r"\D+")


class DeadPage(NamedTuple):
    url: str
    name: str = ""  # as it was last read, if it ever was
    text: str = ""
    language: str = ""
    anchors: Sequence[str] = ()


class RedirectFinder:
    def __init__(self, site: SiteText, meaning: "SiteMeaning | None") -> None:
        self._site, self._meaning = site, meaning
        self._by_slug: dict[str, list[int]] = {}
        self._by_folder: dict[str, dict[str, int]] = {}
        names = {}
        for number, page in enumerate(site.pages):
            slug = slug_of(page.url)
            self._by_slug.setdefault(slug, []).append(number)
            self._by_folder.setdefault(_folder(page.url), {}).setdefault(slug, number)
            names[number] = self._subject(f"{site.names[number]} {slug}", site.languages[number])
        self._name_words = Vocabulary(names.values())
        self._names = SignatureIndex({number: self._name_words.signature(stems) for number, stems in names.items()})

    def closest(self, dead: DeadPage) -> tuple[str | None, str]:
        """Gives the page's URL, or None if none is close, and the reason."""
        signs: dict[int, dict[str, float]] = {}
        for sign, strengths in self._signs(dead):
            for page, strength in strengths.items():
                # Search engines take a redirect to the home page for an error.
                if strength >= _SUPPORT and urlsplit(self._site.pages[page].url)[2:4] != ("/", ""):
                    signs.setdefault(page, {})[sign] = max(strength, signs.get(page, {}).get(sign, 0))

        def fit(page: int) -> float:
            first, *others = sorted(signs[page].values(), reverse=True)
            return round(first + _SECOND_SIGN * sum(others), 6)

        ranked = sorted(signs, key=lambda page: (-fit(page), page))
        if not ranked or fit(ranked[0]) < 1:
            return None, Message("No living page is close.")
        if len(ranked) > 2 and fit(ranked[2]) == fit(ranked[0]):
            return None, Message("Several pages are as close as each other.")
        best = signs[ranked[0]]
        *stronger, weakest = sorted(best, key=best.__getitem__, reverse=True)
        why = both(joined(stronger), weakest)
        return self._site.pages[ranked[0]].url, Message("It is the closest page by {signs}.", signs=why)

    def _signs(self, dead: DeadPage) -> Iterator[tuple[str, dict[int, float]]]:
        """Gives each sign, with how strongly it points to some pages. 1 is enough."""
        code = language_code(dead.language)
        code, slug = code if code in self._site.wordings else self._site.language, slug_of(dead.url)
        path, anchors = Message("its path"), [text for text, _ in Counter(dead.anchors).most_common(3)]
        if _NO_LETTERS.fullmatch(slug) or urlsplit(dead.url).query:
            slug = ""  # a number or a script's name says nothing of the page
        yield path, self._by_path(dead.url, slug)
        named = (
            (path, slug),
            (Message("its last title"), dead.name),
            *((Message("the text of its links"), a) for a in anchors),
        )
        for sign, text in named:
            alike = self._names.alike(self._name_words.signature(self._subject(text, code)))
            yield sign, {page: likeness / _ALIKE_NAME for page, likeness in alike.items()}
        if dead.text:
            vocabulary, texts = self._texts
            stems = self._site.wordings[code].language.stems_in_order(split_words(dead.text))
            alike = texts.alike(vocabulary.signature(stems))
            yield Message("its last text"), {page: likeness / _ALIKE_TEXT for page, likeness in alike.items()}
        about = next(iter(cut(dead.text)), "") or ". ".join(filter(None, [" ".join(split_words(slug)), *anchors[:1]]))
        if self._meaning and about and self._meaning.encoder.knows(code):
            ((vector, pages),) = self._meaning.nearest_pages([(about, about)])
            near = self._meaning.nearness(vector, pages[:3])
            # Most pages of one site are somewhat close, so a sign starts well above 0.
            yield (
                Message("its meaning"),
                {page: (each.whole / _CLOSE_MEANING) ** 2 for page, each in near.items() if each.whole > 0},
            )

    def _by_path(self, url: str, slug: str) -> dict[int, float]:
        if not slug:
            return {}
        if same := self._by_slug.get(slug):
            folders = {page: set(_folder(self._site.pages[page].url).split("/")) for page in same[:_NEIGHBOURS]}
            own = set(_folder(url).split("/"))
            return {page: _SAME_SLUG + len(own & parts) / len(own | parts) / 2 for page, parts in folders.items()}
        neighbours = self._by_folder.get(_folder(url), {})
        if len(neighbours) > _NEIGHBOURS or len(self._subject(slug, self._site.language)) == 0:
            return {}
        is_misspelt = not all(map(self._texts[0].counts.get, self._subject(slug, self._site.language)))
        near = get_close_matches(slug, neighbours, 2, _SLIP_RATIO) if is_misspelt else []
        return {neighbours[each]: _SLIP for each in near[:1] if _DIGITS.sub("", each) == _DIGITS.sub("", slug)}

    def _subject(self, text: str, code: str) -> list[int]:
        wording = self._site.wordings[code]
        return wording.language.stems_in_order(wording.subject(split_words(text)))

    @cached_property
    def _texts(self) -> tuple[Vocabulary, SignatureIndex]:
        site = self._site
        vocabulary = Vocabulary(page_stems(site, *page) for page in site.sections())
        signatures = {page[0]: vocabulary.signature(page_stems(site, *page)) for page in site.sections()}
        return vocabulary, SignatureIndex(signatures)


def _folder(url: str) -> str:
    return urlsplit(url).path.rstrip("/").rpartition("/")[0]
