"""Pairs the pages of two crawls. It holds a few numbers for each page, so that a large site fits in memory."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import merge

from arpent.audits.changes.coverage import blindness, carries_from, limit_of, overlooked
from arpent.audits.changes.page import ComparisonBasis, state_of
from arpent.audits.extractors.registry import StoredValues
from arpent.audits.merge.decisions import may_hide_links
from arpent.audits.models.changes import Blindness, Missed, Snapshot
from arpent.audits.models.crawls import Crawl, SitemapState
from arpent.audits.rules.speed import finding_key
from arpent.audits.store.history import links_at, read_snapshots, snapshots_at
from arpent.audits.store.resources import count_unchecked, unknown_keys
from arpent.audits.store.speed import speeds_known_to
from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import site_key, url_key
from arpent.db.database import Database
from arpent.sites.facts import Facts

Pair = tuple[int, int]  # a page's position in each crawl
ABSENT = -1


@dataclass(slots=True)
class Side:
    crawl: Crawl
    alone: dict[int, int] = field(default_factory=dict)  # from key to position, for the pages that only it has
    listed: set[int] = field(default_factory=set)  # those of them that a sitemap lists

    def add(self, key: int, position: int, *, is_listed: bool) -> None:
        self.alone[key] = position
        if is_listed:
            self.listed.add(key)


@dataclass(frozen=True, slots=True)
class Pairing:
    pairs: list[Pair]  # the pages that may have changed
    basis: ComparisonBasis
    missed_before: Missed | None
    missed_after: Missed | None


def pair_pages(database: Database, before: Crawl, after: Crawl) -> Pairing:
    earlier, later = Side(before), Side(after)
    prints, listed = array("q"), bytearray()
    read, carried = before.spans

    def rank(position: int) -> int:
        return position if position in read else position - carried.start + len(read)

    for page in read_snapshots(database, before):
        earlier.alone[url_key(page.facts.url)] = page.position
        prints.append(state_of(page))
        listed.append(page.facts.in_sitemap)
    pairs = []
    for page in read_snapshots(database, after):
        key = url_key(page.facts.url)
        at = earlier.alone.pop(key, ABSENT)
        if at == ABSENT:
            later.add(key, page.position, is_listed=page.facts.in_sitemap)
        elif prints[rank(at)] != state_of(page):
            pairs.append((at, page.position))
    earlier.listed = {key for key, at in earlier.alone.items() if listed[rank(at)]}
    missed_after = None
    if not carries_from(after, before):
        # A sitemap that was not there yet hid nothing, while one that has vanished may only be out of reach.
        unlisted = earlier.listed if after.sitemap != SitemapState.WHOLE else ()
        missed_after = drop_missed(database, earlier, after, pairs, unlisted)
    swapped = [(second, first) for first, second in pairs]
    lacks_sitemap = before.sitemap == SitemapState.PARTIAL and not before.knows_sitemap
    missed_before = drop_missed(database, later, before, swapped, later.listed if lacks_sitemap else ())
    pairs += [(at, ABSENT) for at in earlier.alone.values()] + [(ABSENT, at) for at in later.alone.values()]
    basis = basis_of(database, before, after, missed_before, missed_after)
    if after.carried and not missed_after:
        missed_after = Missed(_why_carried(after, before), after.carried)
    return Pairing(pairs, basis, missed_before, missed_after)


def basis_of(
    database: Database, before: Crawl, after: Crawl, missed_before: Missed | None, missed_after: Missed | None
) -> ComparisonBasis:
    def measured(crawl: Crawl) -> set[int]:
        return set(map(finding_key, speeds_known_to(database, crawl)))

    return ComparisonBasis(
        overlooked_before=overlooked(before, after, missed_before),
        overlooked_after=overlooked(after, before, missed_after),
        values_before=StoredValues(before.extractors),
        values_after=StoredValues(after.extractors),
        sitemaps=before.knows_sitemap and after.knows_sitemap,
        unknown_before=array("q", merge(unknown_keys(database, before), sorted(measured(after) - measured(before)))),
        had_unchecked_resources=bool(count_unchecked(database, before)),
    )


def read_pairs(
    database: Database, first: Crawl, second: Crawl, pairs: Sequence[Pair]
) -> Iterator[tuple[Snapshot | None, Snapshot | None]]:
    for chunk in chunks(pairs, CHUNK):
        ones = snapshots_at(database, first.id, [at for at, _ in chunk])
        others = snapshots_at(database, second.id, [at for _, at in chunk])
        yield from ((ones.get(one), others.get(other)) for one, other in chunk)


def _why_carried(crawl: Crawl, other: Crawl) -> Blindness:
    if crawl.filtered:
        return Blindness.FILTERED
    return Blindness.SITEMAP_ONLY if crawl.sitemap_only else limit_of(crawl, other) or Blindness.BLOCKED


def drop_missed(
    database: Database, side: Side, other: Crawl, changed: Sequence[Pair], beyond_reach: Iterable[int]
) -> Missed | None:
    """Take out of `side.alone` the pages that the other crawl may have missed, such as those `beyond_reach`."""
    count, why = len(side.alone), blindness(other, side.crawl)
    if why:
        side.alone.clear()
    elif count:
        leads = [side.alone.pop(key) for key in beyond_reach]
        leads += _obstructed(database, side.crawl, other, changed)
        while leads and side.alone:
            leads = [side.alone.pop(key) for key in _targets(database, side.crawl, leads) if key in side.alone]
    missed = count - len(side.alone)
    return Missed(why or Blindness.BLOCKED, missed) if missed else None


def _obstructed(database: Database, crawl: Crawl, other: Crawl, changed: Sequence[Pair]) -> Iterator[int]:
    """The pages whose links the other crawl could not read."""
    linking = {at for at, _ in links_at(database, other.id, [at for _, at in changed])}
    for own, seen in read_pairs(database, crawl, other, changed):
        if own and seen and crawl.site_id != other.site_id and _shows_no_links(seen.facts):
            yield own.position
        elif own and seen and not seen.facts.notes.read_at:
            is_home, has_links = seen.facts.url == other.home, seen.position in linking
            if may_hide_links(seen.facts, own.facts, is_home=is_home, has_links=has_links):
                yield own.position


def _shows_no_links(page: Facts) -> bool:
    """Tells whether a page's present links are unknown: a wall stands before it, or it leads to another site."""
    return bool(page.notes.read_at) or site_key(page.final_url) != site_key(page.url)


def _targets(database: Database, crawl: Crawl, positions: Sequence[int]) -> Iterator[int]:
    for chunk in chunks(positions, CHUNK):
        yield from (url_key(page.facts.final_url) for page in snapshots_at(database, crawl.id, chunk).values())
        yield from (key for _, keys in links_at(database, crawl.id, chunk) for key in keys)
