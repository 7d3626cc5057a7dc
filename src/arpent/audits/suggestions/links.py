"""Finds pages whose text names another page's subject, and does not link to it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappush, heappushpop
from typing import TYPE_CHECKING, NamedTuple

from arpent.audits.models.suggestions import SuggestedLink
from arpent.audits.suggestions.likeness import Signature, Vocabulary, likeness
from arpent.audits.suggestions.wording import page_stems, slug_of
from arpent.core.messages import Message, sentences
from arpent.keywords.coverage.site_text import Section, SiteText
from arpent.search.terms import Terms
from arpent.search.words import split_words

if TYPE_CHECKING:
    from arpent.keywords.coverage.meaning import SiteMeaning

Phrase = tuple[int, ...]

_PER_TARGET, _PER_ASKED_TARGET, _PER_SOURCE = 3, 20, 5
_CANDIDATES = 40  # sources that are kept for each target
_LONGEST_PHRASE = 8  # words
_KEYWORD, _NAME, _PART_OF_NAME = 3, 2, 1  # how surely a phrase means the page
_RARE_SHARE, _RARE_PAGES = 0.05, 5  # a lone word in more pages than both is no anchor
_RELATED_BY_WORDS, _RELATED_BY_MEANING = 0.12, 1.0  # in likeness, and in closeness
_SURE_DISCOUNT = 0.4  # of those, for a keyword or a whole name of several words
_EDGES = re.compile(r"^\W+|[^\w+#]+$")
_NAME_PARTS = re.compile(r"[:,(]|\s[|–—-]+\s")


class PageLinks(NamedTuple):
    """The links in a page's content."""

    targets: Collection[int]  # page numbers
    anchors: Sequence[str]


class _Mention(NamedTuple):
    sureness: int
    length: int
    times: int
    source: int  # negated, so that the shortest URL comes first
    anchor: str


class LinkFinder:
    """`keywords` and `orphans` are by page number."""

    def __init__(
        self,
        site: SiteText,
        keywords: Mapping[int, Sequence[str]],
        orphans: Collection[int],
        meaning: "SiteMeaning | None",
    ) -> None:
        self._site, self._keywords, self._orphans, self._meaning = site, keywords, orphans, meaning
        self._vocabulary = Vocabulary(page_stems(site, number, sections) for number, sections in site.sections())
        self._signatures: dict[int, Signature] = {}
        self._stems_of = lru_cache(2**16)(
            lambda code, text: tuple(site.wordings[code].language.stems_in_order(split_words(text)))
        )

    def suggest(self, links_of: Callable[[int], PageLinks], to: int | None = None) -> list[SuggestedLink]:
        phrases, mentions, links_in = self._phrases(to), dict[int, list[_Mention]](), Counter[int]()
        starts = {phrase[:length] for _, phrase in phrases for length in range(1, len(phrase) + 1)}
        for source, sections in self._site.sections():
            self._signatures[source] = self._vocabulary.signature(page_stems(self._site, source, sections))
            links = links_of(source)
            links_in.update(links.targets)
            for target, mention in self._mentions(source, sections, phrases, starts, links).items():
                kept = mentions.setdefault(target, [])
                (heappush if len(kept) < _CANDIDATES else heappushpop)(kept, mention)

        def need(target: int) -> tuple[bool, bool, int, int]:
            return target not in self._orphans, target not in self._keywords, links_in[target], target

        found, added, taken = [], Counter[int](), set[tuple[int, str]]()
        for target in sorted(mentions, key=need):
            free = (each for each in self._related(target, mentions[target]) if added[-each.source] < _PER_SOURCE)
            free = (each for each in free if (each.source, each.anchor.lower()) not in taken)
            for _, mention in zip(range(_PER_TARGET if to is None else _PER_ASKED_TARGET), free, strict=False):
                added[-mention.source] += 1
                taken.add((mention.source, mention.anchor.lower()))
                urls = self._site.pages[-mention.source].url, self._site.pages[target].url
                found.append(SuggestedLink(*urls, mention.anchor, self._reason(target, mention)))
        return found

    def _phrases(self, only: int | None) -> dict[tuple[str, Phrase], tuple[int, int]]:
        """Gives the page that each phrase of a language means, and how surely. One that fits two pages means none."""
        claims: dict[tuple[str, Phrase], tuple[int, int | None]] = {}
        small = {code: set(self._stems_of(code, " ".join(Terms(code).stop_words))) for code in self._site.wordings}
        for page, code in enumerate(self._site.languages):
            for sureness, phrase in self._names(page, code):
                best, holder = claims.get((code, phrase), (0, None))
                if sureness >= best and self._is_telling(phrase) and not small[code].issuperset(phrase):
                    claims[code, phrase] = sureness, page if sureness > best or holder == page else None
        return {key: (page, sure) for key, (sure, page) in claims.items() if page is not None and only in (None, page)}

    def _names(self, page: int, code: str) -> Iterator[tuple[int, Phrase]]:
        wording, name = self._site.wordings[code], self._site.names[page]

        def phrases(text: str) -> set[Phrase]:
            words = split_words(text)
            forms = words, wording.without_modifiers(words), wording.subject(words)
            return {tuple(wording.language.stems_in_order(form)) for form in forms}

        for keyword in self._keywords.get(page, ()):
            yield from ((_KEYWORD, phrase) for phrase in phrases(keyword))
        if page not in self._site.lists or page in self._keywords:
            for text in (name, _NAME_PARTS.split(name)[0], slug_of(self._site.pages[page].url)):
                yield from ((_NAME, phrase) for phrase in phrases(text))
            for words in map(split_words, _NAME_PARTS.split(name)):
                for run in (words[at : at + size] for size in (2, 3) for at in range(len(words) - size + 1)):
                    phrase = tuple(wording.language.stems_in_order(wording.subject(run)))
                    if len(phrase) == len(run) and any(map(self._is_rare, phrase)):
                        yield _PART_OF_NAME, phrase

    def _is_telling(self, phrase: Phrase) -> bool:
        return 1 < len(phrase) <= _LONGEST_PHRASE or (len(phrase) == 1 and self._is_rare(phrase[0]))

    def _is_rare(self, stem: int) -> bool:
        return self._vocabulary.counts[stem] <= max(_RARE_PAGES, _RARE_SHARE * self._vocabulary.texts)

    def _mentions(
        self,
        source: int,
        sections: Iterable[Section],
        phrases: Mapping[tuple[str, Phrase], tuple[int, int]],
        starts: Collection[Phrase],
        links: PageLinks,
    ) -> dict[int, _Mention]:
        code, best, counts = self._site.languages[source], dict[int, _Mention](), Counter[int]()
        linked = "\n".join(links.anchors).lower()
        for line in (line for section in sections for line in section.text.split("\n")):
            for phrase, anchor in self._runs(code, line.split(), starts):
                target, sureness = phrases.get((code, phrase), (source, 0))
                if target != source and target not in links.targets and anchor.lower() not in linked:
                    counts[target] += 1
                    if target not in best or (sureness, len(phrase)) > best[target][:2]:
                        best[target] = _Mention(sureness, len(phrase), 0, -source, anchor)
        return {target: mention._replace(times=counts[target]) for target, mention in best.items()}

    def _runs(self, code: str, tokens: Sequence[str], starts: Collection[Phrase]) -> Iterator[tuple[Phrase, str]]:
        """Gives each run of words that begins a phrase, as it is written. Punctuation ends a run."""
        stems = [self._stems_of(code, token) for token in tokens]
        for start in (at for at, first in enumerate(stems) if first in starts):
            phrase: Phrase = ()
            for end in range(start, min(start + 2 * _LONGEST_PHRASE, len(tokens))):
                if (phrase := phrase + stems[end]) not in starts or (end > start and not tokens[end][0].isalnum()):
                    break
                if stems[end]:
                    yield phrase, _EDGES.sub("", " ".join(tokens[start : end + 1]))
                if not tokens[end][-1].isalnum():
                    break

    def _related(self, target: int, mentions: Iterable[_Mention]) -> list[_Mention]:
        """Keeps the mentions whose page is on a subject near the target's, and puts the best first."""
        ranked = []
        for mention in mentions:
            source, is_sure = -mention.source, mention.sureness >= _NAME and mention.length > 1
            relation = likeness(self._signatures[source], self._signatures[target]) / _RELATED_BY_WORDS
            if self._meaning and source in self._meaning and target in self._meaning:
                relation = (relation + self._meaning.between(source, target) / _RELATED_BY_MEANING) / 2
            if relation >= (_SURE_DISCOUNT if is_sure else 1) and source not in self._site.lists:
                ranked.append((is_sure, round(relation, 6), mention))
        return [mention for *_, mention in sorted(ranked, reverse=True)]

    def _reason(self, target: int, mention: _Mention) -> str:
        why = ""
        if target in self._orphans:
            why = Message("No page links to the target.")
        elif target in self._keywords:
            why = Message("The target is meant to rank for “{keyword}”.", keyword=self._keywords[target][0])
        return sentences(why, Message("The source is on a related subject, and names the target's with no link."))
