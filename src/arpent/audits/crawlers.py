"""Tries a site's robots.txt on its pages, for each well-known search and AI crawler."""

from collections.abc import Mapping, Sequence
from functools import cache

from arpent.audits.models.crawlers import Access, CrawlerAccess, CrawlerUse
from arpent.http.robots import Record, Rules, rules_for

_CRAWLERS = (
    ("Googlebot", "Google", CrawlerUse.SEARCH),
    ("Bingbot", "Microsoft", CrawlerUse.SEARCH),
    ("DuckDuckBot", "DuckDuckGo", CrawlerUse.SEARCH),
    ("Applebot", "Apple", CrawlerUse.SEARCH),
    ("OAI-SearchBot", "OpenAI", CrawlerUse.AI_ANSWERS),
    ("Claude-SearchBot", "Anthropic", CrawlerUse.AI_ANSWERS),
    ("Claude-User", "Anthropic", CrawlerUse.AI_ANSWERS),
    ("PerplexityBot", "Perplexity", CrawlerUse.AI_ANSWERS),
    ("GPTBot", "OpenAI", CrawlerUse.AI_TRAINING),
    ("ClaudeBot", "Anthropic", CrawlerUse.AI_TRAINING),
    ("Google-Extended", "Google", CrawlerUse.AI_TRAINING),
    ("Applebot-Extended", "Apple", CrawlerUse.AI_TRAINING),
    ("Meta-ExternalAgent", "Meta", CrawlerUse.AI_TRAINING),
    ("CCBot", "Common Crawl", CrawlerUse.AI_TRAINING),
)
_FALLBACKS = {"Applebot": ("Googlebot",)}  # whose rules it follows when it has none

BlockedPages = Mapping[str, Sequence[int]]  # by crawler: the pages that it may not read, and those that were tried


def count_blocked(records: Sequence[Record], urls: Sequence[str]) -> BlockedPages:
    @cache  # most crawlers have the same rules
    def blocked(rules: Rules | None) -> int:
        return len(urls) - sum(map(rules.allow, urls)) if rules else 0

    return {name: (blocked(rules_for(records, name, *_FALLBACKS.get(name, ()))), len(urls)) for name, _, _ in _CRAWLERS}


def crawler_access(counts: BlockedPages) -> list[CrawlerAccess]:
    found = []
    for name, owner, use in _CRAWLERS:
        blocked, tried = counts.get(name, (0, 0))
        access = Access.BLOCKED if blocked == tried else Access.PARTLY if blocked else Access.ALLOWED
        found.append(CrawlerAccess(name, owner, use, *((access, blocked) if tried else (Access.UNKNOWN, None))))
    return found
