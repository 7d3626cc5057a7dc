"""Two sites compared by path, such as a live site and its staging copy. What is only the host's name is set aside."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from arpent.audits.changes.comparing import in_order
from arpent.audits.changes.page import ComparisonBasis, compare_page, differences, state_of
from arpent.audits.changes.pairing import ABSENT, Pair, Pairing, Side, basis_of, drop_missed, read_pairs
from arpent.audits.extractors.custom import rewrite_extracted
from arpent.audits.models.changes import Comparison, PageChange, Snapshot
from arpent.audits.models.crawls import Crawl, SitemapState
from arpent.audits.rules.registry import needing
from arpent.audits.rules.rule import Need
from arpent.audits.store.history import links_at, read_snapshots
from arpent.audits.store.keywords import read_stakes
from arpent.audits.store.references import PAGES_AT_ONCE, StoredGroups
from arpent.core.paging import chunks
from arpent.core.sites import Site
from arpent.core.urls import authority_of, on_origin, origin_of, site_key, url_key
from arpent.db.database import Database
from arpent.html.links import Link

_TEXTS = ("title", "meta_description", "h1")
_BY_LENGTH = {"title": ("title-long", "title-short"), "meta_description": ("description-long", "description-short")}


class Hosts:
    """Puts the pages of two sites on the first one's host."""

    def __init__(self, first: str, second: str) -> None:
        """Takes the address of each home page."""
        self._origin = origin_of(first)
        self._origins = {self._origin, origin_of(second)}
        self._twins = {site_key(second): site_key(first)}
        names = sorted({name for url in (first, second) for name in (authority_of(url), site_key(url))}, key=len)
        either = "|".join(map(re.escape, reversed(names)))
        self._name = re.compile(rf"(?<![\w.-])(?:https?://)?(?:{either})(?![\w-]|\.\w|:\d)", re.IGNORECASE)

    def url(self, url: str) -> str:
        """Moves a URL of either site. One on a twin, such as plain HTTP or `www.`, stays on the same twin."""
        if origin_of(url) in self._origins:
            return on_origin(self._origin, url)
        key = site_key(url)
        return url.replace(key, self._twins[key], 1) if key in self._twins else url

    def text(self, text: str) -> str:
        return self._name.sub(self._origin, text)

    def page(self, page: Snapshot) -> Snapshot:
        facts = page.facts
        texts: dict[str, Any] = {name: self.text(text) for name in _TEXTS if (text := getattr(facts, name))}
        urls: dict[str, Any] = {
            name: self.url(url) for name in ("url", "final_url", "canonical") if (url := getattr(facts, name))
        }
        moved = rewrite_extracted(facts._replace(**texts, **urls), self.text)
        return Snapshot(page.position, moved, dict.fromkeys(page.issues))  # a finding's objects hold the host too


def compare_hosts(database: Database, site: Site, before: Crawl, after: Crawl, hosts: Hosts) -> Comparison:
    """Compares the site's crawl with the other site's. Keywords and clicks are those of `site`."""
    pairing = _pair_by_path(database, before, after, hosts)
    keywords, clicks = read_stakes(database, site.id) if pairing.pairs else ({}, {})

    unjudged = () if pairing.basis.sitemaps else needing([Need.SITEMAP])

    def changes(pairs: Sequence[Pair]) -> Iterator[PageChange | None]:
        for was, now in read_pairs(database, before, after, pairs):
            url = was.facts.url if was else ""
            moved = _moved(was, now, hosts, unjudged) if was and now else (was, now)
            change = compare_page(*moved, pairing.basis, tuple(keywords.get(url, ())), clicks.get(url))
            yield _as_written(change, was, now, pairing.basis) if change and was and now else change

    return in_order(before, after, pairing, changes)


def _pair_by_path(database: Database, before: Crawl, after: Crawl, hosts: Hosts) -> Pairing:
    listing: set[int] = set()  # the crawls whose sitemaps list any of their own pages
    places: dict[
        int, tuple[int, int, int, bool]
    ] = {}  # by its moved key: a page's own key, position, state and listing
    for page in read_snapshots(database, before):
        moved = hosts.page(page)
        listing.update([before.id] * page.facts.in_sitemap)
        places[url_key(moved.facts.url)] = (
            url_key(page.facts.url),
            page.position,
            state_of(moved),
            page.facts.in_sitemap,
        )
    first, second, pairs = Side(before), Side(after), []
    for page in read_snapshots(database, after):
        moved = hosts.page(page)
        listing.update([after.id] * page.facts.in_sitemap)
        if twin := places.pop(url_key(moved.facts.url), None):
            pairs += [(twin[1], page.position)] * (twin[2] != state_of(moved))
        else:
            second.add(url_key(page.facts.url), page.position, is_listed=page.facts.in_sitemap)
    for key, position, _, is_listed in places.values():
        first.add(key, position, is_listed=is_listed)
    # A copy's sitemap often names the other host, and then says nothing of the copy's pages.
    before, after = (
        crawl if crawl.id in listing else replace(crawl, sitemap=SitemapState.NONE) for crawl in (before, after)
    )
    swapped = [(other, one) for one, other in pairs]
    missed_after = drop_missed(database, first, after, pairs, _beyond_reach(database, first, after))
    missed_before = drop_missed(database, second, before, swapped, _beyond_reach(database, second, before))
    pairs += [(at, ABSENT) for at in first.alone.values()] + [(ABSENT, at) for at in second.alone.values()]
    return Pairing(pairs, basis_of(database, before, after, missed_before, missed_after), missed_before, missed_after)


def _beyond_reach(database: Database, side: Side, other: Crawl) -> set[int]:
    """Finds the pages that nothing leads to, so that the other crawl would not have met them had they been there."""
    found = side.alone.keys() - (side.listed if other.sitemap == SitemapState.WHOLE else set())
    for span in side.crawl.spans if found else ():
        for position, keys in links_at(database, side.crawl.id, span):
            found.difference_update([key for key in found.intersection(keys) if side.alone[key] != position])
    for page in read_snapshots(database, side.crawl) if found else ():
        if page.facts.final_url != page.facts.url:
            found.discard(url_key(page.facts.final_url))
    return found | _linked_across(database, other, side.alone)


def _linked_across(database: Database, crawl: Crawl, keys: Collection[int]) -> set[int]:
    """Finds those of the other site's pages that this crawl links to, as a copy does whose links name the original."""
    found: set[int] = set()
    for positions in chunks(chain(*crawl.spans) if keys else (), PAGES_AT_ONCE):
        with database.read() as connection:
            stored = StoredGroups(connection, crawl.id, positions, Link)
        urls = {url for groups in stored.values() for group in groups for url in group.column("url")}
        found.update(key for key in map(url_key, urls) if key in keys)
    return found


def _moved(was: Snapshot, now: Snapshot, hosts: Hosts, unjudged: Iterable[str]) -> tuple[Snapshot, Snapshot]:
    """Moves both pages, with no issue that both have, or that the host's name may be the only cause of."""
    one, other = hosts.page(was), hosts.page(now)
    doubtful = set(unjudged)
    if (was.facts.indexable, now.facts.indexable) != (one.facts.indexable, other.facts.indexable):
        doubtful |= {*one.issues, *other.issues}  # a canonical on the other host kept most rules from judging it
    for name, rules in _BY_LENGTH.items():
        if getattr(one.facts, name) == getattr(other.facts, name):
            doubtful.update(rules)
    same = doubtful | (was.issues.keys() & now.issues.keys())
    return _with_issues(one, was, same), _with_issues(other, now, same)


def _with_issues(moved: Snapshot, written: Snapshot, but: set[str]) -> Snapshot:
    return replace(moved, issues={id: objects for id, objects in written.issues.items() if id not in but})


def _as_written(change: PageChange, was: Snapshot, now: Snapshot, basis: ComparisonBasis) -> PageChange:
    """Puts back each site's own values."""
    written = differences(was.facts, now.facts, basis)
    fields = {name: written.get(name, moved) for name, moved in change.fields.items()}
    return replace(change, url=now.facts.url, fields=fields)
