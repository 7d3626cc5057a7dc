"""Whether a crawl that lacks a page could have found it."""

from arpent.audits.models.changes import Blindness, Missed
from arpent.audits.models.crawls import Crawl, CrawlState, LinkCoverage, SitemapState
from arpent.audits.models.site_facts import SiteFact
from arpent.audits.rules.registry import needing
from arpent.audits.rules.rule import Need

_ON_REQUEST = {Need.EXTERNAL_LINKS: "check_external", Need.SCRIPTS: "render", Need.ROBOTS_TXT: "robots_read"}


def blindness(crawl: Crawl, other: Crawl) -> Blindness | None:
    """Says why its known state may lack any page that the other has."""
    if crawl.site_id != other.site_id:
        # What its site's earlier crawls knew says nothing of pages added since, nor does a sitemap of those it omits.
        limit = limit_of(crawl, other) or (Blindness.SITEMAP_ONLY if crawl.sitemap_only else None)
        return limit or (Blindness.FILTERED if crawl.filtered and other.carried else None)
    if carries_from(crawl, other):
        return None
    if crawl.inherited_links is LinkCoverage.ALL:
        return Blindness.NOT_RENDERED if other.render and not crawl.render else None
    return limit_of(crawl, other)


def limit_of(crawl: Crawl, other: Crawl) -> Blindness | None:
    """Says what, in its options or in how it ended, may have kept it from a page that the other found."""
    if crawl.state != CrawlState.DONE:
        return Blindness.INTERRUPTED
    if crawl.filtered and (crawl.include, crawl.exclude) != (other.include, other.exclude):
        return Blindness.FILTERED
    if crawl.sitemap_only and not other.sitemap_only:
        return Blindness.SITEMAP_ONLY
    if other.render and not crawl.render:
        return Blindness.NOT_RENDERED
    return Blindness.CUT if crawl.truncated else None


def overlooked(crawl: Crawl, other: Crawl, missed: Missed | None) -> frozenset[str]:
    """The issues that it may lack only because it saw less of the site than the other."""
    was_blocked = missed is not None and missed.why is Blindness.BLOCKED
    needs: list[Need | str] = [need for need, option in _ON_REQUEST.items() if not getattr(crawl, option)]
    needs += [fact for fact in SiteFact if fact not in crawl.site_facts]
    if was_blocked or not _sees_as_much(crawl, other):
        needs += [Need.LINKS, Need.OTHER_PAGES, Need.LOOKUPS]
    if crawl.sitemap == SitemapState.PARTIAL != other.sitemap and not crawl.knows_sitemap:
        needs.append(Need.SITEMAP)
    if crawl.site_id != other.site_id:  # each has its own sample of pages, and its own server
        needs.append(Need.SPEED)
    return frozenset(needing(needs))


def carries_from(crawl: Crawl, other: Crawl) -> bool:
    """Whether it holds every page of the other that was not proven gone."""
    return crawl.id > other.id and crawl.carried_at is not None


def _sees_as_much(crawl: Crawl, other: Crawl) -> bool:
    """Tells whether it saw all that the other did, as two crawls that were cut at the same place do."""
    why = blindness(crawl, other)
    return why is None or (why is Blindness.CUT and other.truncated and crawl.pages >= other.pages)
