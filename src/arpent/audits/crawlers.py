"""Tries a site's robots.txt on its pages, for each well-known search and AI crawler."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from arpent.audits.models.crawlers import Access, CrawlerAccess
from arpent.http.robots import Record, Rules, rules_for
from arpent.sites.crawlers import MAIN_CRAWLERS

_FALLBACKS = {"Applebot": ("Googlebot",)}  # whose rules it follows when it has none

BlockedPages = Mapping[str, Sequence[int]]  # by crawler: the pages that it may not read, and those that were tried


def count_blocked(records: Sequence[Record], urls: Callable[[], Iterable[str]]) -> BlockedPages:
    tried = sum(1 for _ in urls())

    @cache  # most crawlers have the same rules
    def blocked(rules: Rules | None) -> int:
        return tried - sum(map(rules.allow, urls())) if rules else 0

    names = (crawler.name for crawler in MAIN_CRAWLERS)
    return {name: (blocked(rules_for(records, name, *_FALLBACKS.get(name, ()))), tried) for name in names}


def crawler_access(counts: BlockedPages) -> list[CrawlerAccess]:
    found = []
    for name, owner, use, *_ in MAIN_CRAWLERS:
        blocked, tried = counts.get(name, (0, 0))
        access = Access.BLOCKED if blocked == tried else Access.PARTLY if blocked else Access.ALLOWED
        found.append(CrawlerAccess(name, owner, use, *((access, blocked) if tried else (Access.UNKNOWN, None))))
    return found
