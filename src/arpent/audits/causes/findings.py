"""The pages that have each issue and each object at fault, gathered while a crawl is judged, in bounded memory."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, compress, count

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Evidence
from arpent.audits.rules.rule import Rule
from arpent.core.references import Position, ResourceKind
from arpent.core.urls import url_key
from arpent.html.links import Link
from arpent.html.resources import Use
from arpent.sites.facts import Facts

# Past these, a new object's pages join what is left of its rule. One that is on many pages is met early.
_OBJECTS_OF_A_RULE = 10_000
_OBJECTS = 100_000

_SHOWN_IN_PLACE = (ResourceKind.IMAGE, ResourceKind.MEDIA, ResourceKind.FRAME)
_BITS = [tuple(bool(byte >> bit & 1) for bit in range(8)) for byte in range(256)]


class PageSet:
    """Pages by their rank, added in order. Once that takes less room, it holds a bit for each page of the crawl."""

    __slots__ = ("_held", "_size", "count")

    def __init__(self, size: int) -> None:
        self._held: array[int] | bytearray = array("i")
        self._size, self.count = size, 0

    def add(self, rank: int) -> None:
        self.count += 1
        if isinstance(self._held, bytearray):
            self._held[rank >> 3] |= 1 << (rank & 7)
            return
        self._held.append(rank)
        if self.count * 32 > self._size > 50_000:
            ranks, self._held, self.count = self._held, bytearray(self._size // 8 + 1), 0
            for each in ranks:
                self.add(each)

    def __iter__(self) -> Iterator[int]:
        if isinstance(self._held, bytearray):
            return compress(count(), chain.from_iterable(map(_BITS.__getitem__, self._held)))
        return iter(self._held)


@dataclass(slots=True)
class Subject:
    """An object at fault, or a text that pages share."""

    name: str
    detail: str  # what is wrong with it, in a word
    pages: PageSet
    places: tuple[str, ...] = ()  # where a sample of those pages name it

    @property
    def place(self) -> str:
        """The part of the page in which nearly all of them name it, if there is one."""
        place = max(self.places, key=self.places.count, default="")
        return place if 4 * self.places.count(place) >= 3 * len(self.places) else ""


@dataclass(slots=True)
class RuleFindings:
    rule: Rule
    plain: PageSet  # the pages that have a finding with no subject
    pages: int = 0
    subjects: dict[int, Subject] = field(default_factory=dict)


class Findings:
    def __init__(self, site: SiteContext) -> None:
        self.by_rule: dict[str, RuleFindings] = {}
        self._site, self._size, self._room = site, len(site.index.urls), _OBJECTS
        self._placed: tuple[Facts, dict[str, str]] | None = None

    def add(self, rule: Rule, rank: int, page: Facts, evidence: str) -> None:
        if (found := self.by_rule.get(rule.issue.id)) is None:
            found = self.by_rule[rule.issue.id] = RuleFindings(rule, PageSet(self._size))
        found.pages += 1
        if rule.group and (text := rule.group(page.known, self._site)):
            is_named = self._add_to(found, url_key(text), rank, text, "")
        else:
            is_named = isinstance(evidence, Evidence) and self._add_objects(found, rank, evidence)
            if isinstance(evidence, Evidence):
                self._sample_places(found, page, evidence)
        if not is_named:
            found.plain.add(rank)

    def _add_objects(self, found: RuleFindings, rank: int, evidence: Evidence) -> bool:
        """Adds the page to each of its objects, and tells whether those are all that it has."""
        is_whole = bool(evidence.objects)
        if evidence.objects and all(map(found.subjects.__contains__, evidence.objects)):
            for key in evidence.objects:
                found.subjects[key].pages.add(rank)
            return True
        names = {url_key(name): (name, detail) for name, detail in evidence.names.items()}
        for key in evidence.objects or names:
            is_whole &= self._add_to(found, key, rank, *(names.get(key) or self._page_at(key)))
        return is_whole

    def _sample_places(self, found: RuleFindings, page: Facts, evidence: Evidence) -> None:
        """Notes where the page names its objects, if it is their first page, second, fourth, eighth, and so on."""
        for subject in filter(None, map(found.subjects.get, evidence.objects or map(url_key, evidence.names))):
            if subject.pages.count.bit_count() == 1:
                subject.places += (self._places_in(page).get(subject.name, ""),)

    def _places_in(self, page: Facts) -> dict[str, str]:
        """Gives the place of each address that the page names. One that is also in a menu counts as the menu's."""
        if self._placed is None or self._placed[0] is not page:
            in_order = sorted(self._addresses_in(page), key=lambda each: each[1] != Position.CONTENT)
            self._placed = page, dict(in_order)
        return self._placed[1]

    def _addresses_in(self, page: Facts) -> Iterator[tuple[str, str]]:
        for links in self._site.references.groups(page, Link):
            for link in links.items:
                names = link.url, link.malformed, link.fragment and f"{link.url}#{link.fragment}"
                yield from ((name, links.position.value) for name in names if name)
        for uses in self._site.references.groups(page, Use):
            yield from ((use.url, uses.position.value) for use in uses.items if use.kind in _SHOWN_IN_PLACE)

    def _page_at(self, key: int) -> tuple[str, str]:
        index = self._site.index
        return index.urls[index.positions[key]] if key in index.positions else "", ""

    def _add_to(self, found: RuleFindings, key: int, rank: int, name: str, detail: str) -> bool:
        if (subject := found.subjects.get(key)) is None:
            if not (name and self._room) or len(found.subjects) == _OBJECTS_OF_A_RULE:
                return False
            self._room -= 1
            detail = detail or self._site.index.errors.get(key, "")
            subject = found.subjects[key] = Subject(name, detail, PageSet(self._size))
        subject.pages.add(rank)
        return True
