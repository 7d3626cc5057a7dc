"""What a page keeps of its last known state, when a crawl could not see all of it."""

from arpent.audits.merge.walls import is_headed_alike
from arpent.audits.models.crawls import Crawl, LinkCoverage, SitemapState
from arpent.core.url_patterns import UrlFilter
from arpent.core.urls import respell
from arpent.sites.facts import Facts

_ANSWER = ("status", "failure", "detail", "redirects", "in_sitemap", "crawled_at")
_NOTES_OF_THE_ANSWER = ("googlebot_blocked", "scripts_failed", "links_unknown", "listing_unknown")
_OF_THE_HEAD = ("title", "canonical", "robots")


def is_kept_out(page: Facts, earlier: Facts) -> bool:
    """Whether a wall stands where the earlier page was. A site's own sign-in page is no wall in front of itself."""
    if not page.wall:
        return page.notes.scripts_failed and _has_same_html(page, earlier)
    if not page.has_content or earlier.notes.read_at:
        return True
    return not earlier.notes.wall and not is_headed_alike(page, earlier)


def _has_same_html(page: Facts, rendered: Facts) -> bool:
    """Whether `page`, read without its scripts, is what the scripts made `rendered` from."""
    if not (changed := rendered.render_differences):
        return False
    raw = {name: changed[name]["raw"] if name in changed else getattr(rendered, name) for name in _OF_THE_HEAD}
    return page.x_robots_tag == rendered.x_robots_tag and all(getattr(page, name) == raw[name] for name in raw)


def may_hide_links(page: Facts, earlier: Facts, *, is_home: bool, has_links: bool) -> bool:
    """Whether the page may have links that were not read."""
    if page.wall or page.detail or (is_home and page.is_error):
        return True
    # A notice may answer 200, in words that nobody has listed.
    return page.has_content and not has_links and not is_headed_alike(page, earlier)


def merged_page(crawl: Crawl, page: Facts, earlier: Facts | None, wanted: UrlFilter, *, links_cut: bool) -> Facts:
    """The page as the crawl met it, with what the crawl could not see taken from `earlier`.

    `links_cut` says that some page of the crawl has links that were not read.
    """
    if earlier is None or earlier.notes.links_unknown or earlier.notes.listing_unknown:
        page = _with_unknowns(crawl, page, earlier, links_cut)
    if earlier is None:
        return page
    if not crawl.robots_read and earlier.notes.googlebot_blocked:
        page = page.noting(googlebot_blocked=True)
    if earlier.in_sitemap and not page.in_sitemap and _may_be_listed(crawl, page, wanted):
        page = page._replace(in_sitemap=True).with_alternates(page.alternates or earlier.alternates)
        page = page.noting(lastmod=earlier.notes.lastmod, oversized_sitemap=earlier.notes.oversized_sitemap)
    if not (earlier.known.has_content and is_kept_out(page, earlier)):
        return page
    seen = {name: getattr(page.notes, name) for name in _NOTES_OF_THE_ANSWER}
    kept = earlier.noting(wall=page.wall or "", read_at=earlier.notes.read_at or earlier.crawled_at, **seen)
    final_url = respell(page.final_url, earlier.url)
    return kept._replace(final_url=final_url, **{name: getattr(page, name) for name in _ANSWER})


def is_beyond_sight(crawl: Crawl, page: Facts) -> bool:
    """Whether a known page may still be on the site, though a whole crawl found no link to it."""
    needs_scripts = page.render_differences is not None and not crawl.render
    return needs_scripts or (page.in_sitemap and crawl.sitemap == SitemapState.PARTIAL)


def _may_be_listed(crawl: Crawl, page: Facts, wanted: UrlFilter) -> bool:
    return crawl.sitemap == SitemapState.PARTIAL or not wanted.allows(page.url)


def _with_unknowns(crawl: Crawl, page: Facts, earlier: Facts | None, links_cut: bool) -> Facts:
    """Notes whether a page came after the last crawls that read all the links, and the whole sitemap."""
    links = links_cut or (not crawl.is_whole and crawl.inherited_links is LinkCoverage.ALL)
    listing = crawl.sitemap == SitemapState.PARTIAL and crawl.inherited_sitemap and not page.in_sitemap
    if earlier:
        links, listing = links and earlier.notes.links_unknown, listing and earlier.notes.listing_unknown
    return page.noting(links_unknown=links, listing_unknown=listing)
