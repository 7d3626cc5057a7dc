"""The links and the resources of the page that is being judged, and what is known of their targets."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, compress, islice
from typing import Any, NamedTuple, Protocol

from arpent.audits.context.page_index import PageIndex
from arpent.audits.links.references import Group, Item
from arpent.audits.resources.answers import Answer
from arpent.core.urls import url_key
from arpent.html.fragments import PackedIds
from arpent.html.links import Link
from arpent.html.resources import Use
from arpent.sites.facts import Facts

Faults = dict[str, str]  # each address that is at fault, with a word on why

_IDS_HELD = 5000  # pages
_CLEARED_HELD = 30_000  # values, for each test
_UNKNOWN = Answer(None)


class Loaded(NamedTuple):
    use: Use
    answer: Answer
    is_blocked: bool  # for Googlebot
    is_own: bool


ResourceFault = Callable[[Loaded, Any], str | None]  # given the context of the site


class ReferenceReader(Protocol):
    """Reads what a crawl has stored. Pages go by their ranks."""

    def groups(self, rank: int, kind: type[Item]) -> Sequence[Group[Item]]:
        """Gives a page's links or resources. It is quickest when pages are asked for in order."""

    def coming(self, kind: type[Item]) -> Iterable[Group[Item]]:
        """Gives, once, those of the pages that were read ahead, so that one query can serve them all."""

    def ids(self, ranks: Collection[int]) -> Mapping[int, bytes]:
        """Gives the packed ids of those pages whose ids are all known."""

    def answers(self, keys: Collection[int]) -> Mapping[int, tuple[Answer | None, bool, bool]]:
        """Gives each resource's answer, whether Googlebot is kept from it, and whether it is the site's own."""


class References:
    def __init__(self, index: PageIndex, reader: ReferenceReader | None) -> None:
        self._index, self._reader = index, reader
        self._last: dict[type, tuple[str, Sequence[Group[Any]]]] = {}
        self._ids: dict[int, bytes | None] = {}
        self._cleared: defaultdict[object, set[Any]] = defaultdict(set)

    def groups(self, page: Facts, kind: type[Item]) -> Sequence[Group[Item]]:
        url, groups = self._last.get(kind, ("", ()))
        if url is not page.url and self._reader:
            groups = self._reader.groups(self._index.position(page), kind)
            self._last[kind] = page.url, groups
        return groups

    def link_faults(self, page: Facts, find: Callable[[Group[Link], Any], Faults], site: Any) -> Faults:
        """Gathers what `find` gives for each group. It must not depend on the page, since a menu is searched once."""
        faults: Faults = {}
        for group in self.groups(page, Link):
            faults |= group.once(find, find, group, site)
        return faults

    def cleared(self, test: object) -> set[Any]:
        """Gives the set in which a test keeps the values that it has passed, since pages repeat each other's links."""
        if len(cleared := self._cleared[test]) > _CLEARED_HELD:
            cleared.clear()
        return cleared

    def links_where(self, group: Group[Link], field: str, test: Callable[[str, Any], object], site: Any) -> list[Link]:
        """Gives the links for whose field `test` is true."""
        values, cleared = group.column(field), self.cleared(test)
        if cleared.issuperset(values):
            return []
        new = set(values) - cleared
        found = {value for value in new if value and test(value, site)}
        cleared |= new - found
        return list(compress(group.items, map(found.__contains__, values))) if found else []

    def resource_faults(self, page: Facts, fault: ResourceFault, site: Any) -> Faults:
        """Gives the resources for which `fault` has a word, which may be empty. The same goes for it."""
        faults: Faults = {}
        for group in self.groups(page, Use):
            faults |= group.once(fault, self._faults_in, group, fault, site)
        return faults

    def _faults_in(self, group: Group[Use], fault: ResourceFault, site: Any) -> Faults:
        loaded = group.once(_loaded, _loaded, group, self._reader)
        return {each.use.url: word for each in loaded if (word := fault(each, site)) is not None}

    def ids(self, keys: Iterable[int]) -> dict[int, PackedIds]:
        """Gives the ids of those of these pages whose ids are all known."""
        positions = self._index.positions
        ranks = {key: positions[key] for key in keys if key in positions}
        if self._reader and not all(map(self._ids.__contains__, ranks.values())):
            if len(self._ids) > _IDS_HELD:
                self._ids.clear()
            urls = (compress(each.column("url"), each.column("fragment")) for each in self._reader.coming(Link))
            coming = islice(chain.from_iterable(urls), 10 * _IDS_HELD)
            likely = (positions[key] for key in map(url_key, set(coming)) if key in positions)
            unread = {*ranks.values(), *islice(likely, _IDS_HELD)} - self._ids.keys()
            self._ids |= {**dict.fromkeys(unread), **self._reader.ids(unread)}
        return {key: PackedIds(ids) for key, rank in ranks.items() if (ids := self._ids.get(rank)) is not None}


def _loaded(group: Group[Use], reader: ReferenceReader | None) -> list[Loaded]:
    keys = [url_key(use.url) for use in group.items]
    known = reader.answers(keys) if reader else {}
    found = ((use, *known.get(key, (None, False, False))) for use, key in zip(group.items, keys, strict=True))
    return [Loaded(use, answer or _UNKNOWN, is_blocked, is_own) for use, answer, is_blocked, is_own in found]
