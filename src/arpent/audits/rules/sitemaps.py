"""Rules about what the sitemaps list."""

from datetime import date, timedelta

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import PageScope, rule
from arpent.core.messages import Message
from arpent.crawler.sitemaps.listings import MOST_URLS, lastmod_day
from arpent.sites.facts import Facts

_TIME_ZONES = timedelta(days=1)


@rule(
    "sitemap-too-large",
    Severity.ERROR,
    PageScope.LISTED,
    "A sitemap has over 50,000 URLs",
    "Split it into files of 50,000 URLs at most, and list them in a sitemap index. The protocol allows no more, and "
    "search engines may refuse the file.",
)
def sitemap_too_large(page: Facts, site: SiteContext) -> str | None:
    sitemap = page.notes.oversized_sitemap
    return sitemap and Message("{url} lists this page among more than {count}", url=sitemap, count=MOST_URLS)


@rule(
    "sitemap-noindex",
    Severity.WARNING,
    PageScope.LISTED,
    "In the sitemap, but noindex",
    "A sitemap lists the pages that should appear in search. Take this one out of it, or remove its noindex.",
)
def sitemap_noindex(page: Facts, site: SiteContext) -> str | None:
    return page.noindex() if page.status == 200 and not page.redirects else None


@rule(
    "sitemap-non-canonical",
    Severity.WARNING,
    PageScope.LISTED,
    "In the sitemap, but not canonical",
    "List the canonical address in its place. Search engines take a sitemap's entry as a vote for that address.",
)
def sitemap_non_canonical(page: Facts, site: SiteContext) -> str | None:
    is_copy = page.canonical not in (None, page.url) and page.has_content
    return Message("The canonical is {url}", url=page.canonical) if is_copy else None


@rule(
    "sitemap-redirect",
    Severity.WARNING,
    PageScope.LISTED,
    "In the sitemap, but it redirects",
    "List the final address in its place. Google has a use for the old one early in a site's move, but Bing asks "
    "that it be removed promptly.",
)
def sitemap_redirect(page: Facts, site: SiteContext) -> str | None:
    if page.final_url == page.url or page.is_error:
        return None
    # A home page that sends each visitor to their language is the x-default, and is listed as such.
    chooses = site.is_home(page) and any(hop.is_temporary for hop in page.redirects[:1])
    return None if chooses else Message("To {target}", target=page.final_url)


@rule(
    "sitemap-lastmod-invalid",
    Severity.NOTICE,
    PageScope.LISTED,
    "Its lastmod is not a valid date",
    "Write it as 2025-03-09 or, with a time and its zone, as 2025-03-09T14:30:00+01:00. Otherwise leave it out.",
)
def sitemap_lastmod_invalid(page: Facts, site: SiteContext) -> str | None:
    lastmod = page.notes.lastmod
    return f"<lastmod>{lastmod}</lastmod>" if lastmod and lastmod_day(lastmod) is None else None


@rule(
    "sitemap-lastmod-future",
    Severity.NOTICE,
    PageScope.LISTED,
    "Its lastmod is in the future",
    "Give the date of the page's last real change. Google uses a site's dates only as long as they prove accurate.",
)
def sitemap_lastmod_future(page: Facts, site: SiteContext) -> str | None:
    day = lastmod_day(page.notes.lastmod) if page.notes.lastmod else None
    if day is None or day <= date.fromisoformat(page.crawled_at[:10]) + _TIME_ZONES:
        return None
    return Message("<lastmod>{quote}</lastmod>, read on {day}", quote=page.notes.lastmod, day=page.crawled_at[:10])
