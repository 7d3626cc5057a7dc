"""Rules about a site as a whole. Each is raised once, on the home page."""

from typing import Any

from arpent.audits.context.page_index import IndexStatus
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.home import absent_headers, names_no_icon
from arpent.audits.models.crawls import SitemapState
from arpent.audits.models.issues import Severity
from arpent.audits.models.site_facts import SiteFact, value_of
from arpent.audits.rules.rule import Need, PageScope, about, listed, rule
from arpent.core.messages import Message, joined
from arpent.core.urls import host_of, is_local_name
from arpent.sites.facts import Facts

_SMALL_SITE = 500  # pages, under which Google says that links are enough
_LARGE_SITE = 10_000  # pages; under that, a crawler can afford to read every page again


@rule(
    "site-soft-404",
    Severity.WARNING,
    PageScope.PAGE,
    "A made-up address answers 200",
    "Answer 404 for an address that does not exist, with no redirect to the home page. As it is, every mistyped link "
    "makes a page for search engines to crawl, and no broken link can be found.",
    needs=[Need.HOME, SiteFact.MISSING_PAGE],
)
def site_soft_404(page: Facts, site: SiteContext) -> str | None:
    if not (urls := _found(SiteFact.MISSING_PAGE, page, site)):
        return None
    asked, reached = urls
    return Message("{url} answers 200", url=asked) if asked == reached else f"{asked} → {reached} (200)"


@rule(
    "site-not-https",
    Severity.WARNING,
    PageScope.PAGE,
    "The site is not on HTTPS",
    "Get a certificate, and redirect every http:// address to its https:// twin. Browsers mark the site as not secure, "
    "and Google prefers HTTPS.",
    needs=[Need.HOME],
)
def site_not_https(page: Facts, site: SiteContext) -> str | None:
    if page.url != site.crawl.home or is_local_name(host_of(page.url)):
        return None
    is_plain = page.status == 200 and page.final_url.startswith("http:")
    return Message("{url} answers 200", url=page.final_url) if is_plain else None


@rule(
    "site-http-twin",
    Severity.WARNING,
    PageScope.PAGE,
    "The site also answers over HTTP",
    "Redirect every http:// address to its https:// twin, with 301. As it is, each page has two addresses, and some "
    "visitors get the one that is not secure.",
    needs=[Need.HOME, SiteFact.HTTP_TWIN],
)
def site_http_twin(page: Facts, site: SiteContext) -> str | None:
    return (url := _found(SiteFact.HTTP_TWIN, page, site)) and Message("{url} answers 200", url=url)


@rule(
    "site-www-twin",
    Severity.WARNING,
    PageScope.PAGE,
    "The site answers both with and without www",
    "Choose one host, and redirect the other to it with 301. As it is, each page has two addresses, and links to it "
    "are split between them.",
    needs=[Need.HOME, SiteFact.WWW_TWIN],
)
def site_www_twin(page: Facts, site: SiteContext) -> str | None:
    return (url := _found(SiteFact.WWW_TWIN, page, site)) and Message("{url} answers 200", url=url)


@rule(
    "robots-txt-invalid",
    Severity.WARNING,
    PageScope.PAGE,
    "robots.txt has lines that do nothing",
    "Correct these lines. Google reads only User-agent, Allow, Disallow and Sitemap, with each rule under an agent and "
    "each path starting with a slash. To keep a page out of the index, use its robots meta tag.",
    needs=[Need.HOME, SiteFact.ROBOTS_FAULTS],
)
def robots_txt_invalid(page: Facts, site: SiteContext) -> str | None:
    return listed(_found(SiteFact.ROBOTS_FAULTS, page, site) or ())


@rule(
    "sitemap-malformed",
    Severity.WARNING,
    PageScope.PAGE,
    "A sitemap is malformed",
    "Make it well-formed XML in UTF-8, with nothing before its first line, each & written as &amp;, and whole "
    "addresses. arpent read it all the same, but a search engine may refuse the file.",
    needs=[Need.HOME, SiteFact.MALFORMED_SITEMAPS],
)
def sitemap_malformed(page: Facts, site: SiteContext) -> str | None:
    return _of_files(_found(SiteFact.MALFORMED_SITEMAPS, page, site))


@rule(
    "sitemap-gone",
    Severity.WARNING,
    PageScope.PAGE,
    "A sitemap that the site names is missing",
    "Restore the file, or take it out of robots.txt or of the sitemap index. Search engines learn nothing of the pages "
    "that it should list.",
    needs=[Need.HOME, SiteFact.GONE_SITEMAPS],
)
def sitemap_gone(page: Facts, site: SiteContext) -> str | None:
    return _of_files(_found(SiteFact.GONE_SITEMAPS, page, site))


@rule(
    "sitemap-missing",
    Severity.NOTICE,
    PageScope.PAGE,
    "A large site has no sitemap",
    "List the indexable pages in a sitemap, and name it in robots.txt. Past about 500 pages, links alone may not lead "
    "Google to them all. If one is declared only in Search Console, other engines miss it.",
    needs=[Need.HOME, Need.OTHER_PAGES, Need.WHOLE_SITEMAP],
)
def sitemap_missing(page: Facts, site: SiteContext) -> str | None:
    if page.url != site.crawl.home or site.crawl.sitemap != SitemapState.NONE:
        return None
    count = site.index.count(IndexStatus.INDEXABLE)
    return Message("{count} pages can be indexed", count=count) if count > _SMALL_SITE else None


@rule(
    "compression-missing",
    Severity.NOTICE,
    PageScope.PAGE,
    "Pages are sent uncompressed",
    "Turn on gzip or Brotli for HTML, on the server or the CDN. It often makes a page three or four times lighter, for "
    "visitors and for crawlers.",
    needs=[Need.HOME, absent_headers],
)
def compression_missing(page: Facts, site: SiteContext) -> str | None:
    return _sent_without(page, site, "Content-Encoding")


@rule(
    "cache-validators-missing",
    Severity.NOTICE,
    PageScope.PAGE,
    "Crawlers cannot ask whether a page has changed",
    "Send an ETag or a Last-Modified header, and answer 304 when a page is unchanged. On a large site, that leaves "
    "Google more requests for new pages.",
    needs=[Need.HOME, Need.OTHER_PAGES, absent_headers],
)
def cache_validators_missing(page: Facts, site: SiteContext) -> str | None:
    evidence = _sent_without(page, site, "ETag")
    return evidence if evidence and site.index.count(IndexStatus.INDEXABLE) > _LARGE_SITE else None


@rule(
    "hsts-missing",
    Severity.NOTICE,
    PageScope.PAGE,
    "Browsers are not told to keep to HTTPS",
    "Once every page works over HTTPS, send Strict-Transport-Security, with a short max-age at first. Browsers then "
    "skip the plain request, which can be intercepted.",
    needs=[Need.HOME, absent_headers],
)
def hsts_missing(page: Facts, site: SiteContext) -> str | None:
    return _sent_without(page, site, "Strict-Transport-Security")


@rule(
    "security-headers-missing",
    Severity.NOTICE,
    PageScope.PAGE,
    "Basic security headers are missing",
    "Send X-Content-Type-Options: nosniff, and either X-Frame-Options or a frame-ancestors policy. They keep an upload "
    "from running as a script, and other sites from framing yours. They do not affect rankings.",
    needs=[Need.HOME, absent_headers],
)
def security_headers_missing(page: Facts, site: SiteContext) -> str | None:
    return _sent_without(page, site, "X-Content-Type-Options", "X-Frame-Options")


@rule(
    "favicon-missing",
    Severity.NOTICE,
    PageScope.PAGE,
    "The site has no icon",
    'Name a square image in the home page, with <link rel="icon">. Google shows it beside each of the site\'s results.',
    needs=[Need.HOME, SiteFact.NO_FAVICON, names_no_icon],
)
def favicon_missing(page: Facts, site: SiteContext) -> str | None:
    is_missing = _found(SiteFact.NO_FAVICON, page, site) and names_no_icon.of(page)
    return Message("The page has no {tag}", tag='<link rel="icon">') if is_missing else None


def _found(fact: SiteFact, page: Facts, site: SiteContext) -> Any:
    return value_of(site.crawl.site_facts, fact) if page.url == site.crawl.home else None


def _sent_without(page: Facts, site: SiteContext, *names: str) -> str | None:
    absent = [name for name in names if name in absent_headers.of(page)] if page.url == site.crawl.home else ()
    return Message("The home page is sent without {names}", names=joined(absent)) if absent else None


def _of_files(faults: list[tuple[str, str]] | None) -> str | None:
    if not faults:
        return None
    said = [Message("{url} ({fault})", url=url, fault=fault) for url, fault in faults]
    return about([url for url, _ in faults], listed(said))
