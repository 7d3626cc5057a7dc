"""The rules that a crawl could not judge, each with the reason."""

from collections.abc import Iterator

from arpent.audits.models.crawls import Crawl, CrawlState, LinkCoverage, SitemapState
from arpent.audits.rules.registry import ISSUES, RULES
from arpent.audits.rules.rule import Scope
from arpent.core import limits

SITE_NOT_SEEN = "The site was not seen."

_NEED_EVERY_LINK = ("orphan", "nofollow-only", "page-deep")
_NEED_A_SITEMAP = ("orphan", "not-in-sitemap")
_NEED_LOOKUPS = (
    *("canonical-to-error", "canonical-to-noindex", "canonical-to-redirect", "canonical-chain"),
    *("hreflang-no-return", "hreflang-not-indexable"),
)


def not_checked(
    crawl: Crawl, *, has_home: bool, has_keywords: bool, links_cut: bool = False, lookups: int = 0
) -> dict[str, str]:
    """In the order of the rules. Where an earlier crawl judged one, what it found still stands."""
    reasons: dict[str, str] = {}
    for ids, reason in _gaps(crawl, has_home, has_keywords, links_cut, lookups):
        reasons = dict.fromkeys(ids, reason) | reasons
    return {id: reasons[id] for id in ISSUES if id in reasons}


def _gaps(
    crawl: Crawl, has_home: bool, has_keywords: bool, links_cut: bool, lookups: int
) -> Iterator[tuple[tuple[str, ...], str]]:
    if crawl.sitemap_only:
        ids = _of_scope(Scope.LINKS) if crawl.link_coverage is LinkCoverage.NONE else _NEED_EVERY_LINK
        yield (*ids, "not-in-sitemap"), "Only the pages that the sitemaps list were read."
    if crawl.state != CrawlState.DONE:
        yield _NEED_EVERY_LINK, "The crawl did not run to its end, so some links were not read."
    if crawl.truncated:
        yield _NEED_EVERY_LINK, "The crawl stopped at its limit of pages, so some links were not read."
    if crawl.filtered:
        yield _NEED_EVERY_LINK, "The crawl covered only part of the site, so some links were not read."
    if links_cut:
        yield _NEED_EVERY_LINK, "A page was read only in part, so some links were not read."
    if crawl.sitemap_only or crawl.truncated or crawl.state != CrawlState.DONE:
        yield _NEED_LOOKUPS, "Canonicals and hreflang versions outside the crawl were not requested."
    if lookups >= limits.LOOKUPS:
        external = ("broken-external-link",) if crawl.check_external else ()
        yield (*_NEED_LOOKUPS, *external), "There were too many addresses outside the crawl to request them all."
    if crawl.sitemap == SitemapState.NONE:
        yield (*_NEED_A_SITEMAP, *_of_scope(Scope.LISTED)), "No sitemap was found."
    if crawl.sitemap == SitemapState.PARTIAL:
        yield ("not-in-sitemap", "hreflang-no-return"), "A sitemap could not be read."
    if not has_home:
        yield ("site-not-indexable",), "The home page was not read."
    if not crawl.robots_read:
        yield ("googlebot-blocked",), "robots.txt was not read for Googlebot."
    if not crawl.check_external:
        yield ("broken-external-link",), "Links to other sites were not checked."
    if not crawl.render:
        yield ("render-differs",), "Scripts were not run."
    if not has_keywords:
        yield _of_scope(Scope.KEYWORDS), "The site has no keywords."


def _of_scope(scope: Scope) -> tuple[str, ...]:
    return tuple(rule.issue.id for rule in RULES if rule.scope is scope)
