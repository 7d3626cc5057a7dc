"""Two crawls compared, from their stored facts. It needs no network."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from arpent.audits.changes.page import compare_page, urgency
from arpent.audits.changes.pairing import Pair, Pairing, pair_pages, read_pairs
from arpent.audits.judging import keep_crawl_judged
from arpent.audits.models.changes import Change, Comparison, PageChange
from arpent.audits.models.crawls import Crawl
from arpent.audits.store.keywords import read_stakes
from arpent.core.settings import Thresholds
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.run import keep_mapped
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import mappable
from arpent.keywords.store.pool import Pool
from arpent.sites.stored_facts import read_state


def previous_crawl(crawls: Sequence[Crawl], crawl_id: int) -> Crawl | None:
    """Finds the crawl before this one among `crawls`, which come newest first."""
    return next((crawl for crawl in crawls if crawl.id < crawl_id), None)


def compare(database: Database, site: Site, before: Crawl, after: Crawl, thresholds: Thresholds) -> Comparison:
    """Compares two crawls. Only the order of the changes is kept, and each is worked out again as it is read."""
    for crawl in (before, after):
        keep_crawl_judged(database, crawl, thresholds)
    keep_mapped(database, site)
    pairing = pair_pages(database, before, after)
    keywords, clicks = read_stakes(database, site.id) if pairing.pairs else ({}, {})
    if pairing.pairs:
        for url, keyword in _earlier_targets(database, site, before):
            keywords.setdefault(url, {})[keyword] = None

    def changes(pairs: Sequence[Pair]) -> Iterator[PageChange | None]:
        for was, now in read_pairs(database, before, after, pairs):
            url = page.facts.url if (page := now or was) else ""
            yield compare_page(was, now, pairing.basis, tuple(keywords.get(url, ())), clicks.get(url))

    return in_order(before, after, pairing, changes)


def in_order(
    before: Crawl, after: Crawl, pairing: Pairing, changes: Callable[[Sequence[Pair]], Iterator[PageChange | None]]
) -> Comparison:
    """Counts and ranks what `changes` finds in each pair."""
    counts = dict.fromkeys(Change, 0)
    new: Counter[str] = Counter()
    fixed: Counter[str] = Counter()
    ranked: dict[tuple[int, int, int], list[Pair]] = {}
    for pair, change in zip(pairing.pairs, changes(pairing.pairs), strict=True):
        if change:
            counts[change.change] += 1
            new.update(change.issues_new)
            fixed.update(change.issues_fixed)
            ranked.setdefault(urgency(change), []).append(pair)
    order = [pair for rank in sorted(ranked) for pair in ranked[rank]]
    return Comparison(
        before=before,
        after=after,
        counts=counts,
        issues_new=dict(new),
        issues_fixed=dict(fixed),
        missed_before=pairing.missed_before,
        missed_after=pairing.missed_after,
        read=lambda start, stop: filter(None, changes(order[start:stop])),
    )


def _earlier_targets(database: Database, site: Site, crawl: Crawl) -> list[tuple[str, str]]:
    """Maps keywords on an earlier crawl, since today's map leaves out a page that has broken or lost their words."""
    with database.read() as connection:
        pool = Pool(connection, site.id)
        if next(pool.keywords(), None) is None:
            return []
        pages = Inventory(mappable(page, seen=True) for page in read_state(database, crawl.id, crawl.spans))
        return [(each.target_url, each.keyword) for each in map_keywords(pool.keywords(), pages) if each.target_url]
