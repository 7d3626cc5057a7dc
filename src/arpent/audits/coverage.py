"""The rules that a crawl could not judge, each with the reason."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from arpent.audits.models.crawls import Crawl, CrawlState, LinkCoverage, SitemapState
from arpent.audits.models.site_facts import not_learnt
from arpent.audits.rules.registry import ISSUES, needing
from arpent.audits.rules.rule import RESOURCE_NEEDS, Need
from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.references import ResourceKind

SITE_NOT_SEEN = Message("The site was not seen.")
FACTS_LACKING = Message("Another version of arpent read pages without the facts that this needs. Audit the site again.")


class Seen(NamedTuple):
    """What a crawl's pages turned out to hold."""

    has_home: bool
    has_keywords: bool
    links_cut: bool = False
    lookups: int = 0
    is_closed: bool = False  # none of its pages can be indexed, or nearly none
    lacking: Collection[str] = ()  # the facts that some page lacks
    unchecked: Collection[ResourceKind] = ()  # the kinds of which some resource gave no sure answer
    resources_cut: bool = False
    has_speeds: bool = False  # some page was measured with it, or after it


def not_checked(crawl: Crawl, seen: Seen) -> dict[str, str]:
    """Gives the reasons in the order of the rules. Where an earlier crawl judged one, what it found still stands."""
    reasons: dict[str, str] = {}
    for needs, reason in _gaps(crawl, seen):
        reasons = dict.fromkeys(needing(needs), reason) | reasons
    return {id: reasons[id] for id in ISSUES if id in reasons}


def _gaps(crawl: Crawl, seen: Seen) -> Iterator[tuple[Collection[Need | str], str]]:
    if crawl.sitemap_only:
        links = Need.LINKS if crawl.link_coverage is LinkCoverage.NONE else Need.EVERY_LINK
        yield [links, Need.UNLISTED_PAGES], Message("Only the pages that the sitemaps list were read.")
    if crawl.state != CrawlState.DONE:
        yield [Need.EVERY_LINK], Message("The crawl did not run to its end, so some links were not read.")
    if crawl.truncated:
        yield [Need.EVERY_LINK], Message("The crawl stopped at its limit of pages, so some links were not read.")
    if crawl.filtered:
        yield [Need.EVERY_LINK], Message("The crawl covered only part of the site, so some links were not read.")
    if seen.links_cut:
        yield [Need.EVERY_LINK], Message("A page was read only in part, so some links were not read.")
    if crawl.sitemap_only or crawl.truncated or crawl.state != CrawlState.DONE:
        yield [Need.LOOKUPS], Message("Canonicals and hreflang versions outside the crawl were not requested.")
    if seen.lookups >= limits.LOOKUPS:
        needs = [Need.LOOKUPS, Need.EXTERNAL_LINKS] if crawl.check_external else [Need.LOOKUPS]
        yield needs, Message("There were too many addresses outside the crawl to request them all.")
    if crawl.sitemap == SitemapState.NONE:
        yield [Need.SITEMAP], Message("No sitemap was found.")
    if crawl.sitemap == SitemapState.PARTIAL:
        yield [Need.WHOLE_SITEMAP], Message("A sitemap could not be read.")
    if not seen.has_home:
        yield [Need.HOME], Message("The home page was not read.")
    if not crawl.robots_read:
        yield [Need.ROBOTS_TXT], Message("robots.txt was not read for Googlebot.")
    if not crawl.check_external:
        yield [Need.EXTERNAL_LINKS], Message("Links to other sites were not checked.")
    if not crawl.render:
        yield [Need.SCRIPTS], Message("Scripts were not run.")
    if not seen.has_speeds:
        yield [Need.SPEED], Message("Page speed was not measured for this crawl.")
    if not seen.has_keywords:
        yield [Need.KEYWORDS], Message("The site has no keywords.")
    if seen.is_closed:
        yield [Need.INDEXABLE_PAGES], Message("These judge only pages that can be indexed, and few or none can.")
    yield (
        not_learnt(crawl.site_facts, crawl.id),
        Message("The request that tells this was not made, or got no clear answer."),
    )
    yield seen.lacking, FACTS_LACKING
    if not crawl.asks_resources or crawl.state != CrawlState.DONE:
        yield [Need.RESOURCES, *RESOURCE_NEEDS.values()], Message("Images, styles and scripts were not requested.")
    unsure = Message("Some resources were forbidden, refused, unanswered or left out.")
    yield [RESOURCE_NEEDS[kind] for kind in seen.unchecked], unsure
    if seen.resources_cut:
        yield [Need.IMAGES], Message("A page has more images than are read.")
