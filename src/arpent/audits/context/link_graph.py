"""Who links to whom, as counts and examples. The links themselves are never held: they would not fit."""

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Sequence

from arpent.audits.context.page_index import PageIndex, some_pages
from arpent.core.urls import site_key, url_key
from arpent.sites.facts import TEMPORARY, Facts

# Given positions, each of those that has links, with the keys of the pages that it links to.
ReadLinks = Callable[[Sequence[int]], Iterable[tuple[int, Iterable[int]]]]

NAMED = 5
_READ_AHEAD = 200  # pages


class LinkGraph:
    """Counts the links between pages. Note every page, and then connect them."""

    def __init__(self, index: PageIndex) -> None:
        self._index = index
        self._redirects: dict[int, int] = {}
        self._moved: set[int] = set()
        self._nofollow_pages: set[int] = set()
        self._nofollow_counts: Counter[int] = Counter()
        self._counts = array("i")
        self._first_linker = array("i")
        self._depths = array("i")
        self._broken: list[tuple[int, ...]] = []
        self._to_moved: list[tuple[int, ...]] = []
        self._shared: dict[tuple[int, ...], tuple[int, ...]] = {}
        self._read_links: ReadLinks = lambda positions: ()
        self._ahead: dict[int, Iterable[int]] = {}

    def note(self, page: Facts) -> None:
        if page.final_url != page.url:
            key = self._index.key(page)
            self._redirects[key] = url_key(page.final_url)
            # A link that goes through a login or out to a partner is meant to.
            lasting = page.redirects and page.redirects[0].status not in TEMPORARY
            if lasting and not page.is_error and site_key(page.final_url) == site_key(page.url):
                self._moved.add(key)
        elif page.nofollow():
            self._nofollow_pages.add(self._index.position(page))
        elif page.notes.nofollow:
            self._nofollow_counts.update(page.notes.nofollow)

    def connect(self, read_links: ReadLinks) -> None:
        positions, size = self._index.positions, len(self._index.urls)
        known, redirecting, failing = positions.keys(), set(self._redirects), set(self._index.errors)
        self._counts, self._first_linker = array("i", [0]) * size, array("i", [0]) * size
        self._broken, self._to_moved = [()] * size, [()] * size
        counts, first_linker, self._read_links = self._counts, self._first_linker, read_links
        for position, keys in read_links(range(size)):
            targets = known & keys
            if broken := targets & failing:
                self._broken[position] = self._sample(broken)
            if moved := targets & self._moved:
                self._to_moved[position] = self._sample(moved)
            for key in targets & redirecting:
                if positions.get(self._redirects[key], position) != position:
                    targets.add(self._redirects[key])
            if position in self._nofollow_pages:
                self._nofollow_counts.update(targets)
            for target in map(positions.__getitem__, targets):
                if not counts[target]:
                    first_linker[target] = position
                counts[target] += 1

    def measure_depths(self, read_links: ReadLinks, homes: Iterable[str]) -> None:
        """Counts clicks from the home page, breadth first so that links are read once. A redirect costs no click."""
        positions = self._index.positions
        self._depths = array("i", [0]) * len(self._index.urls)
        unreached = set(positions)
        found, depth = unreached.intersection(map(url_key, homes)), 0
        while found:
            unreached -= found
            found |= unreached.intersection(map(self._redirects.get, found))
            unreached -= found
            level = sorted(map(positions.__getitem__, found))
            for position in level:
                self._depths[position] = depth
            found, depth = set(), depth + 1
            for _, keys in read_links(level) if unreached else ():
                found |= unreached.intersection(keys)

    def depth(self, page: Facts) -> int:
        """Clicks from the home page; 0 also when no path is known."""
        return self._depths[self._index.position(page)] if self._depths else 0

    def linking_to(self, page: Facts) -> str | None:
        """The other pages that link to it, or to an address that redirects to it."""
        position = self._index.position(page)
        count = self._counts[position]
        return some_pages(count, self._index.urls[self._first_linker[position]]) if count else None

    def is_never_followed(self, page: Facts) -> bool:
        return self._nofollow_counts.get(self._index.key(page), 0) >= self._counts[self._index.position(page)] > 0

    def broken(self, page: Facts) -> tuple[Collection[int], list[str]]:
        """The keys of the pages in error that it links to, and the addresses of the first."""
        return self._named(page, self._broken, self._index.errors)

    def moved(self, page: Facts) -> tuple[Collection[int], list[str]]:
        """The same, of addresses that have moved for good within the site."""
        return self._named(page, self._to_moved, self._moved)

    def _sample(self, keys: set[int]) -> tuple[int, ...]:
        """Gives a count and the first positions. A fault in a menu gives every page the same one."""
        sample = (len(keys), *sorted(map(self._index.positions.__getitem__, keys))[:NAMED])
        return self._shared.setdefault(sample, sample)

    def _named(
        self, page: Facts, samples: Sequence[tuple[int, ...]], among: Container[int]
    ) -> tuple[Collection[int], list[str]]:
        position = self._index.position(page)
        if not (sample := samples[position]):
            return (), []
        urls = [self._index.urls[at] for at in sample[1:]]
        if sample[0] == len(urls):
            return [url_key(url) for url in urls], urls
        if position not in self._ahead:  # pages are judged in order
            self._ahead = dict(self._read_links(range(position, min(position + _READ_AHEAD, len(samples)))))
        positions = self._index.positions
        return [key for key in self._ahead.get(position, ()) if key in among and positions[key] < len(samples)], urls
