"""Rules about the links between a site's pages."""

from arpent.audits.context.side_pages import is_side_page
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.markup import (
    unnamed_links,
)
from arpent.audits.models.issues import Evidence, Severity
from arpent.audits.rules.rule import Need, PageScope, about, about_stored, listed, rule, with_words
from arpent.core.messages import Message
from arpent.core.urls import url_key
from arpent.sites.facts import Facts


@rule(
    "broken-link",
    Severity.ERROR,
    PageScope.LINKS,
    "Links to a page that fails",
    "Correct the link or remove it. When many pages have the same one, look in a menu or a template.",
    version=2,
)
def broken_link(page: Facts, site: SiteContext) -> str | None:
    urls = [site.index.urls[at] for at in site.links.broken(page)]
    return Evidence(_failing(urls, site), map(url_key, urls)) if urls else None


@rule(
    "broken-external-link",
    Severity.WARNING,
    PageScope.CONTENT,
    "Links to a page that is gone from another site",
    "Link to the page's new address or to another source, or remove the link.",
    needs=[Need.EXTERNAL_LINKS],
)
def broken_external_link(page: Facts, site: SiteContext) -> str | None:
    urls = [url for url in page.notes.external_links if url_key(url) in site.index.errors]
    return about(urls, _failing(urls, site)) if urls else None


@rule(
    "orphan",
    Severity.WARNING,
    PageScope.LINKS,
    "In the sitemap, but no page links to it",
    "Link to it from a related page, so that visitors reach it and search engines see that it matters. If it is "
    "obsolete, take it out of the sitemap.",
    needs=[Need.EVERY_LINK, Need.SITEMAP],
)
def orphan(page: Facts, site: SiteContext) -> str | None:
    if not (page.in_sitemap and site.knows_links_to(page)) or site.is_home(page) or site.links.linking_to(page):
        return None
    return Message("Only the sitemap names it")


@rule(
    "not-in-sitemap",
    Severity.NOTICE,
    PageScope.LINKS,
    "Indexable, but not in the sitemap",
    "Add it to the sitemap if it should rank. Give a copy a canonical, and a page that should not be found noindex. "
    "The later pages of a list can stay as they are.",
    needs=[Need.UNLISTED_PAGES, Need.SITEMAP, Need.WHOLE_SITEMAP, Need.INDEXABLE_PAGES],
)
def not_in_sitemap(page: Facts, site: SiteContext) -> str | None:
    if page.in_sitemap or page.notes.listing_unknown or not site.crawl.knows_sitemap or not page.indexable:
        return None
    linking = site.links.linking_to(page)
    return Message("Linked from {pages}", pages=linking) if linking else None


@rule(
    "nofollow-only",
    Severity.WARNING,
    PageScope.LINKS,
    "Only nofollow links lead to it",
    "If it should rank, give it at least one plain link: search engines seldom follow the others. If it should not, "
    "give it noindex, since nofollow does not keep it out.",
    needs=[Need.EVERY_LINK, Need.INDEXABLE_PAGES],
)
def nofollow_only(page: Facts, site: SiteContext) -> str | None:
    if not (site.knows_links_to(page) and site.links.is_never_followed(page) and page.indexable) or site.is_home(page):
        return None
    if is_side_page(page) or ("?" in page.url and not page.in_sitemap):  # filters and sort orders get it on purpose
        return None
    return Message("Linked from {pages}", pages=site.links.linking_to(page))


@rule(
    "page-deep",
    Severity.NOTICE,
    PageScope.LINKS,
    "Too many clicks from the home page",
    "If it matters, link to it from a category or another page nearer the home page. Google may judge a page's "
    "importance partly by the links that it takes to reach it.",
    needs=[Need.EVERY_LINK, Need.INDEXABLE_PAGES],
)
def page_deep(page: Facts, site: SiteContext) -> str | None:
    clicks, most = site.links.depth(page), site.thresholds.clicks_max
    is_deep = clicks > most and site.knows_links_to(page) and page.indexable and not is_side_page(page)
    return Message("{count} clicks, over {most}", count=clicks, most=most) if is_deep else None


@rule(
    "anchor-text-missing",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "A link has no text",
    "Give the link words that say where it leads, or give its image an alt. Search engines and screen readers learn "
    "from them what the other page is about.",
    needs=[unnamed_links],
    version=2,
)
def anchor_text_missing(page: Facts, site: SiteContext) -> str | None:
    urls = unnamed_links.of(page)
    return about_stored(page, urls, Message("To {target}", target=listed(urls))) if urls else None


def _failing(urls: list[str], site: SiteContext) -> str:
    return Message("Links to {urls}", urls=with_words({url: site.index.errors[url_key(url)] for url in urls}))
