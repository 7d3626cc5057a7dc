"""Who links to whom, as counts and examples. The links themselves are never held: they would not fit."""

from array import array
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, count, repeat

from arpent.audits.context.page_index import PageIndex, some_pages
from arpent.core.urls import site_key, url_key
from arpent.sites.facts import Facts

# Given positions, each of those that has links, with the keys of the pages that it links to.
ReadLinks = Callable[[Sequence[int]], Iterable[tuple[int, Iterable[int]]]]

_HELD = 5  # of the targets at fault, for each page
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
        self._broken: list[tuple[int, ...] | None] = []
        self._to_moved: list[tuple[int, ...] | None] = []
        self._shared: dict[tuple[int, ...], tuple[int, ...]] = {}
        self._read_links: ReadLinks = lambda positions: ()
        self._ahead: dict[int, Iterable[int]] = {}

    def note(self, page: Facts) -> None:
        if page.final_url != page.url:
            key = self._index.key(page)
            self._redirects[key] = url_key(page.final_url)
            # A link that goes through a login or out to a partner is meant to.
            lasting = page.redirects and not page.redirects[0].is_temporary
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
                self._broken[position] = self._few(broken)
            if moved := targets & self._moved:
                self._to_moved[position] = self._few(moved)
            for key in targets & redirecting:
                if positions.get(self._redirects[key], position) != position:
                    targets.add(self._redirects[key])
            if position in self._nofollow_pages:
                self._nofollow_counts.update(targets)
            for target in map(positions.__getitem__, targets):
                if not counts[target]:
                    first_linker[target] = position
                counts[target] += 1

    def measure_depths(self, read_links: ReadLinks, homes: Iterable[str], *, saw_every_page: bool) -> None:
        """Counts clicks from the home page, breadth first so that links are read once. A redirect costs no click.

        It stops at the first level that has a page that was not read, through which a shorter path may lie.
        """
        positions, unreached = self._index.positions, len(self._index.urls)
        depths = self._depths = array("i", [-1]) * unreached
        linked: Iterable[Iterable[int]] = [map(url_key, homes)]
        for depth in count():
            level, has_gap = array("i"), False
            for key in chain.from_iterable(linked):
                if (position := positions.get(key)) is None:
                    has_gap = depth > 0 and not saw_every_page
                elif depths[position] < 0:
                    for at in (position, positions.get(self._redirects.get(key, key), position)):
                        if depths[at] < 0:
                            depths[at] = depth
                            level.append(at)
            unreached -= len(level)
            if has_gap or not (level and unreached):
                return
            linked = (keys for _, keys in read_links(array("i", sorted(level))))

    def depth(self, page: Facts) -> int:
        """Clicks from the home page; 0 also when no path is known."""
        return max(self._depths[self._index.position(page)], 0) if self._depths else 0

    def figures(self) -> Iterator[tuple[int | None, int | None]]:
        """Gives each page's depth and the number of pages that link to it, where they are known."""
        if not self._depths:
            return repeat((None, None), len(self._counts))
        return ((None if depth < 0 else depth, pages) for depth, pages in zip(self._depths, self._counts, strict=True))

    def final_key(self, key: int) -> int:
        """Gives the key of the address at which an address's redirects end."""
        return self._redirects.get(key, key)

    def linking_to(self, page: Facts) -> str | None:
        """The other pages that link to it, or to an address that redirects to it."""
        position = self._index.position(page)
        pages = self._counts[position]
        return some_pages(pages, self._index.urls[self._first_linker[position]]) if pages else None

    def is_never_followed(self, page: Facts) -> bool:
        return self._nofollow_counts.get(self._index.key(page), 0) >= self._counts[self._index.position(page)] > 0

    def broken(self, page: Facts) -> tuple[int, ...]:
        """The positions of the pages in error that it links to."""
        return self._targets(page, self._broken, self._index.errors)

    def moved(self, page: Facts) -> tuple[int, ...]:
        """The same, of addresses that have moved for good within the site."""
        return self._targets(page, self._to_moved, self._moved)

    def _few(self, keys: set[int]) -> tuple[int, ...] | None:
        """Gives their positions, or None if they are too many to hold. A fault in a menu gives every page the same."""
        if len(keys) > _HELD:
            return None
        found = tuple(sorted(map(self._index.positions.__getitem__, keys)))
        return self._shared.setdefault(found, found)

    def _targets(self, page: Facts, held: Sequence[tuple[int, ...] | None], among: Container[int]) -> tuple[int, ...]:
        position, positions = self._index.position(page), self._index.positions
        if (found := held[position]) is not None:
            return found
        if position not in self._ahead:  # pages are judged in order
            self._ahead = dict(self._read_links(range(position, min(position + _READ_AHEAD, len(held)))))
        linked = (positions[key] for key in self._ahead.get(position, ()) if key in among)
        return tuple(sorted(at for at in linked if at < len(held)))
