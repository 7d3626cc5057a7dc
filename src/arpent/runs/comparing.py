"""Two crawls compared, from their stored facts. It needs no network."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arpent.judge.changes import compare_page, urgency
from arpent.judge.inventory import Inventory
from arpent.judge.mapping import map_keywords
from arpent.model.changes import Change, Comparison, PageChange
from arpent.model.crawls import Crawl
from arpent.model.issues import Thresholds
from arpent.model.keywords import mappable
from arpent.model.sites import Site
from arpent.runs.judging import keep_crawl_judged
from arpent.runs.mapping import keep_mapped
from arpent.runs.pairing import Pair, pair_pages, read_pairs
from arpent.store.database import Database
from arpent.store.facts import read_state
from arpent.store.history import read_stakes
from arpent.store.keywords import Pool


def previous_crawl(crawls: Sequence[Crawl], crawl_id: int) -> Crawl | None:
    """Among `crawls`, newest first. It holds each page as the last crawl that read it left it."""
    return next((crawl for crawl in crawls if crawl.id < crawl_id), None)


def compare(database: Database, site: Site, before: Crawl, after: Crawl, thresholds: Thresholds) -> Comparison:
    """Only the order of the changes is kept, and each is worked out again as it is read."""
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
            yield compare_page(was, now, pairing.footing, tuple(keywords.get(url, ())), clicks.get(url))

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
    """A page that breaks or loses a keyword's words is no longer its target, so today's map would hide the harm."""
    with database.read() as connection:
        pool = Pool(connection, site.id)
        if next(pool.keywords(), None) is None:
            return []
        pages = Inventory(mappable(page, seen=True) for page in read_state(database, crawl))
        return [(each.target_url, each.keyword) for each in map_keywords(pool.keywords(), pages) if each.target_url]
