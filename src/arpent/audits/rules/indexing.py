"""Rules about what keeps a page out of a search engine's index."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, rule
from arpent.core.messages import Message
from arpent.sites.facts import Facts


@rule(
    "site-not-indexable",
    Severity.ERROR,
    PageScope.PAGE,
    "The site cannot be indexed",
    "Unless the site is meant to stay out of search results, fix this before anything else. Look for a noindex, a "
    "canonical or a robots.txt rule that was left over from a staging site.",
    needs=[Need.HOME],
)
def site_not_indexable(page: Facts, site: SiteContext) -> str | None:
    return site.indexability.fault(site.index) if page.url == site.crawl.home else None


@rule(
    "googlebot-blocked",
    Severity.WARNING,
    PageScope.PAGE,
    "robots.txt keeps Google out",
    "If the page should rank, allow it in robots.txt, in the group for Googlebot or else in the one for all agents. "
    "Google cannot read the page, so it shows it with no description, or not at all.",
    needs=[Need.ROBOTS_TXT],
)
def googlebot_blocked(page: Facts, site: SiteContext) -> str | None:
    return Message("robots.txt forbids it to Googlebot") if page.notes.googlebot_blocked else None


@rule(
    "noindex",
    Severity.WARNING,
    PageScope.CONTENT,
    "The page asks not to be indexed",
    "If the page should rank, remove noindex from its robots meta tag or its X-Robots-Tag header. If not, keep it "
    "out of the sitemap.",
)
def noindex(page: Facts, site: SiteContext) -> str | None:
    return page.noindex()


@rule(
    "canonical-mismatch",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its canonical names another page",
    "Search engines will usually show the other address in its place. That is right for a copy; any other page, "
    "page 2 of a list included, should name its own address, with the same scheme, host and final slash.",
)
def canonical_mismatch(page: Facts, site: SiteContext) -> str | None:
    return None if page.canonical in (None, page.final_url) else Message("The canonical is {url}", url=page.canonical)
