"""Streams a site's links, each with how its target answered."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from arpent.audits.links.references import Group
from arpent.audits.models.crawls import Crawl
from arpent.audits.models.links import SiteLink
from arpent.audits.models.views import LinkIn
from arpent.audits.store.crawls import current_crawls
from arpent.audits.store.history import links_at
from arpent.audits.store.links import Source, Target, keys_leading_to, read_sources, read_targets, sound_keys
from arpent.audits.store.pages import pages_by_key
from arpent.audits.store.references import PAGES_AT_ONCE, StoredGroups
from arpent.core.paging import CHUNK, Paged, Window, chunks
from arpent.core.references import Position
from arpent.core.urls import site_key, url_key
from arpent.db.database import Database
from arpent.html.links import Link

_TARGETS_HELD = 50_000
_NOT_ASKED = Target("", None, None, None, None)


class LinkSelection(NamedTuple):
    page: int | None = None  # the key of the one page whose links are wanted
    targets: Collection[int] | None = None  # the keys of the addresses that they must lead to
    are_pages: bool = False  # all of those are on the site


class _Found(NamedTuple):
    source: str
    position: Position | None
    link: Link


class LinkListing:
    def __init__(self, database: Database, crawls: Sequence[Crawl], wanted: LinkSelection) -> None:
        """`crawls` are those that the site's pages come from, oldest first."""
        self._database, self._crawls, self._wanted = database, crawls, wanted

    def read(self) -> Iterator[SiteLink]:
        found = (each for crawl, sources in self._sources() for page in self._links(crawl, sources) for each in page)
        return self._answered(found)

    def stretch(self, window: Window) -> Paged[SiteLink]:
        """Counts the links outside the window, without looking up their targets or, if it can, reading them."""
        found: list[_Found] = []
        total = 0
        for crawl, sources in self._sources():
            counts = [source.link_count for source in sources if source.link_count is not None]
            is_counted = self._wanted.targets is None and len(counts) == len(sources)
            if is_counted and not (window.offset < total + sum(counts) and total < window.end):
                total += sum(counts)
                continue
            for page in self._links(crawl, sources):
                found += page[max(window.offset - total, 0) : max(window.end - total, 0)]
                total += len(page)
        return Paged(list(self._answered(found)), total)

    def _sources(self) -> Iterator[tuple[Crawl, list[Source]]]:
        page, targets, are_pages = self._wanted
        for crawl in reversed(self._crawls) if targets is None or targets else ():
            sources = read_sources(self._database, crawl, page=page, linking_to=targets if are_pages else None)
            yield from ((crawl, chunk) for chunk in chunks(sources, PAGES_AT_ONCE))

    def _links(self, crawl: Crawl, sources: Sequence[Source]) -> Iterator[list[_Found]]:
        """Gives the wanted links of each page."""
        targets = self._wanted.targets
        with self._database.read() as connection:
            stored = StoredGroups(connection, crawl.id, [source.position for source in sources], Link)
        bare = dict(links_at(self._database, crawl.id, [each.position for each in sources if each.link_count is None]))
        for position, url, _ in sources:
            groups = stored.get(position, ())
            found = [
                _Found(url, group.position, link)
                for group in groups
                for link in (group.items if targets is None else _leading_to(group, targets))
            ]
            if position in bare:
                told = {url_key(link.url) for group in groups for link in group.items}
                keys = [key for key in bare[position] if key not in told and (targets is None or key in targets)]
                known = read_targets(self._database, self._crawls[-1], keys)
                found += [_Found(url, None, Link(known[key].url)) for key in keys if key in known]
            yield found

    def _answered(self, found: Iterable[_Found]) -> Iterator[SiteLink]:
        """On a site with more targets than can be held, only those that are not plain pages are looked up."""
        known: dict[str, Target] = {}
        sound: Sequence[int] | None = None
        for chunk in chunks(found, CHUNK):
            if len(known) > _TARGETS_HELD:
                known.clear()
                sound = sound_keys(self._database, self._crawls[-1]) if sound is None else sound
            keys = {url: url_key(url) for url in set(map(_address, chunk)) if url not in known}
            for url in [url for url, key in keys.items() if _is_among(key, sound)] if sound else ():
                if "%" not in url:  # or its page may be spelled in another way
                    known[url] = Target(url, 200, url, 200, None)
                    del keys[url]
            read = read_targets(self._database, self._crawls[-1], keys.values())
            known |= {url: read.get(key, _NOT_ASKED) for url, key in keys.items()}
            yield from (_row(each, known[_address(each)]) for each in chunk)


def linking_pages(database: Database, site_id: int, url: str, limit: int) -> list[LinkIn]:
    """Gives the first other pages that link to an address, directly or through a redirect."""
    crawls, key, first = current_crawls(database, site_id), url_key(url), dict[int, SiteLink]()
    if not crawls:
        return []
    wanted = LinkSelection(targets=keys_leading_to(database, crawls[-1], {key})[0], are_pages=True)
    for link in LinkListing(database, crawls, wanted).read():
        if link.source != url:
            first.setdefault(url_key(link.source), link)
        if len(first) == limit:
            break
    found = ((page, first[url_key(page.url)]) for page in pages_by_key(database, site_id, list(first)))
    return [
        LinkIn(
            page.id,
            page.url,
            page.title,
            link.anchor,
            link.position,
            None if url_key(link.target) == key else link.target,
        )
        for page, link in found
    ]


def _leading_to(group: Group[Link], targets: Collection[int]) -> list[Link]:
    return group.once(_leading_to, lambda: [link for link in group.items if url_key(link.url) in targets])


def _is_among(key: int, ordered: Sequence[int]) -> bool:
    at = bisect_left(ordered, key)
    return at < len(ordered) and ordered[at] == key


def _address(found: _Found) -> str:
    return found.link.url or found.link.malformed or found.source


def _row(found: _Found, target: Target) -> SiteLink:
    source, position, link = found
    is_internal = site_key(link.url) == site_key(source) if link.url else not link.malformed
    anchor, rel = (link.anchor, link.rel) if position else (None, None)
    return SiteLink(source, _address(found), anchor, rel, position, *target[1:], link.fragment or None, is_internal)
