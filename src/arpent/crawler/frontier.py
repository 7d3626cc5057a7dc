"""The URLs that a crawl has found: each once, in the order found, up to a cap."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, MutableMapping, Sequence
from typing import NamedTuple

from arpent.core.spill_store import IN_MEMORY, Keys, Queue, SpillStore
from arpent.core.urls import belongs_to_cdn, url_key

_NUMBERED_WORD = re.compile(r"[^\W_]*\d[^\W_]*")
_DIGIT = re.compile(r"\d")
_QUERY_VALUE = re.compile(r"=[^&;]*")
_DEEP_PATH = 8
_FLOOD_LEAST, _FLOOD_MOST = 1000, 10_000  # new links on one page; between the two, a flood is what would fill the cap
_ENDLESS_LEAST, _ENDLESS_SHARES = 1000, 4  # places that a shape takes before it may count as endless
_FIRST_ASIDE = -(2**30)  # links that are set aside are stored with ranks below zero


class Place(NamedTuple):
    """A URL that a crawl has found."""

    found: int  # its rank among those found
    url: str
    listed: bool  # by a sitemap or a manifest
    position: int | None = None  # its rank among those to visit; None while it is held back


class Frontier:
    """A calendar, a session id or a growing path yields URLs without end, all of one shape.

    So that they cannot use up the cap, the linked URLs of a shape are held back once it has had its share.
    When nothing else is left to visit, `release` doubles the share.

    One page may also flood the crawl with links of any shape. These are set aside until all else has been visited,
    unless another page links to them too. They take turns with a shape that seems to have no end.
    """

    def __init__(
        self,
        cap: int,
        wants: Callable[[str], bool] = lambda url: True,
        spill: SpillStore = IN_MEMORY,
        follow: Callable[[str], None] | None = None,
        keys: Keys[int] | None = None,
    ) -> None:
        """`follow` takes the place of `add` for a link that was set aside, when its turn comes.

        `keys` is an empty set, for a crawl that looks up too many links for them to overflow to disk.
        """
        self.cap, self.wants = cap, wants
        self.admitted = 0
        self.truncated = False
        self.keys: Keys[int] = spill.keys() if keys is None else keys
        self.spill = spill
        self._share = max(20, cap // 20)
        self._pending: Queue[Place] = spill.queue()
        self._held: dict[str, Queue[Place]] = {}
        self._held_count = 0
        self._aside: Queue[str] = spill.queue()
        self._aside_keys: Keys[int] = spill.keys()  # of all that ever were
        self._follow = follow
        self._shapes: MutableMapping[str, int] = spill.mapping()
        self._changed: MutableMapping[int, Place] = spill.mapping()

    @property
    def room(self) -> int:
        return self.cap - self.admitted

    def add(self, url: str, *, listed: bool = False, always: bool = False) -> None:
        key = url_key(url)
        if key in self.keys or belongs_to_cdn(url) or not (always or self.wants(url)):
            return
        shape = None if listed or not self.room else _shape(url)
        hold = shape is not None and self._has_had_its_share(shape)
        if not self.room or (hold and self._held_count >= self.cap):
            self.truncated = True
            return
        place = Place(self.admitted + self._held_count, url, listed)
        self.keys.add(key)
        if hold and shape is not None:
            self._hold(place, shape)
            self._changed[place.found] = place
        else:
            self._admit(place, shape)

    def add_links(self, urls: Iterable[str]) -> None:
        """Adds all the new links of one page."""
        wanted = list(filter(self.wants, urls))
        if not self.set_aside_flood(wanted):
            for url in wanted:
                self.add(url, always=True)

    def set_aside_flood(self, urls: Sequence[str]) -> bool:
        """Sets aside the new links of one page if they are a flood, and says whether they are."""
        if len(urls) <= min(max(self.room, _FLOOD_LEAST), _FLOOD_MOST):
            return False
        for url in _rarest_first(urls):
            if url_key(url) in self._aside_keys:
                continue
            if len(self._aside_keys) >= self.cap:
                self.truncated = True
                break
            place = Place(_FIRST_ASIDE + len(self._aside_keys), url, listed=False)
            self._set_aside(url)
            self._changed[place.found] = place
        return True

    def next(self) -> Place | None:
        return self._pending.popleft() if self._pending else None

    def release(self) -> bool:
        """Admit some of what was held back, and say whether there is anything to visit again."""
        if endless := max(map(self._places_if_endless, self._held), default=0):
            self._release_aside(min(endless, self.room // 2), gradually=False)
        # By what is stored, so that a crawl that was resumed releases the same.
        for shape, held in sorted(self._held.items(), key=lambda entry: next(iter(entry[1])).found):
            while held and self.room:
                self._held_count -= 1
                self._admit(held.popleft(), shape)
                if self._has_had_its_share(shape):
                    break
        self._held = {shape: held for shape, held in self._held.items() if held}
        self.truncated |= bool(self._held) and not self.room
        if not self._pending:
            self._release_aside(self._share, gradually=True)
        return bool(self._pending)

    def changes(self) -> Collection[Place]:
        """The places that are new or newly admitted since the last call, to be stored."""
        changed, self._changed = self._changed, self.spill.mapping()
        return changed.values()

    def restore(self, places: Iterable[Place], visited: int, *, truncated: bool) -> None:
        """Go on from stored places, given in the order found, of which the first `visited` positions are done."""
        self._pending.extend(place for _, place in self.spill.in_order(self._restored(places, visited)))
        self.truncated = truncated

    def _restored(self, places: Iterable[Place], visited: int) -> Iterator[tuple[str, Place]]:
        """Notes each place, and gives those that are still to visit, each after a text that sorts as its position."""
        for place in places:
            if place.found < 0:
                self._set_aside(place.url)
                continue
            self.keys.add(url_key(place.url))
            if place.position is None:
                self._hold(place, _shape(place.url))
                continue
            self.admitted += 1
            if not place.listed:
                self._count(_shape(place.url))
            if place.position >= visited:
                yield f"{place.position:010}", place

    def _set_aside(self, url: str) -> None:
        self._aside.append(url)
        self._aside_keys.add(url_key(url))

    def _release_aside(self, places: int, *, gradually: bool) -> None:
        """Admits some of them, so that the pages which those lead to come before the next.

        `gradually` stops once a shape has doubled, so that the pages behind a menu come before the flood.
        """
        enough, follow, taken = self.admitted + places, self._follow or self.add, Counter[str]()
        while self._aside and self.admitted < enough and not (self.truncated and not self.room):
            url, before = self._aside.popleft(), self.admitted
            follow(url)
            shape = _shape(url)
            taken[shape] += self.admitted - before
            if gradually and taken[shape] and 2 * taken[shape] > self._shapes.get(shape, 0) and self._is_next(shape):
                return

    def _is_next(self, shape: str) -> bool:
        return bool(self._aside) and _shape(next(iter(self._aside))) == shape

    def _places_if_endless(self, shape: str) -> int:
        """The places that a shape has had, if they are many and more come: a few at a time, or too many to fit."""
        had, waiting = self._shapes.get(shape, 0), len(self._held[shape])
        is_many = had >= max(_ENDLESS_LEAST, _ENDLESS_SHARES * self._share)
        return had if is_many and not self._share <= waiting <= self.room else 0

    def _has_had_its_share(self, shape: str) -> bool:
        shares, rest = divmod(self._shapes.get(shape, 0), self._share)
        return rest == 0 and shares.bit_count() == 1

    def _hold(self, place: Place, shape: str) -> None:
        self._held.setdefault(shape, self.spill.queue()).append(place)
        self._held_count += 1

    def _admit(self, place: Place, shape: str | None) -> None:
        place = Place(place.found, place.url, place.listed, self.admitted)
        self.admitted += 1
        self._pending.append(place)
        self._changed[place.found] = place
        if shape is not None:
            self._count(shape)

    def _count(self, shape: str) -> None:
        self._shapes[shape] = self._shapes.get(shape, 0) + 1


def _rarest_first(urls: Sequence[str]) -> list[str]:
    """Puts crowded shapes last, and takes shapes and folders in turn, so that the page's own menu comes early."""
    shapes, folders = Counter[str](), Counter[str]()
    shape_of = {url: _shape(url) for url in urls}
    totals = Counter(shape_of.values())
    ranks = {}
    for url, shape in shape_of.items():
        folder = shape.rpartition("/")[0]
        shapes[shape] += 1
        folders[folder] += shapes[shape] == 1
        ranks[url] = totals[shape] > _FLOOD_LEAST, shapes[shape], folders[folder]
    return sorted(ranks, key=ranks.__getitem__)


def _shape(url: str) -> str:
    path, _, query = url[url.index("/", 8) :].partition("?")
    if query or ";" in path:
        names = _QUERY_VALUE.sub("", query or path.partition(";")[2]).split("&")
        return "?" + _NUMBERED_WORD.sub("#", min(names))
    segments = path.strip("/").split("/")
    if len(segments) >= _DEEP_PATH or len(set(segments)) < len(segments):
        return "growing"
    return "/".join("#" if _DIGIT.search(segment) else segment for segment in segments)
