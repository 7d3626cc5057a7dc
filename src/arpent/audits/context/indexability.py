"""Whether a site as a whole can be indexed."""

from collections import Counter

from arpent.audits.context.page_index import IndexStatus, PageIndex
from arpent.audits.context.side_pages import is_side_page
from arpent.audits.extractors.text import awaits_scripts
from arpent.audits.models.crawls import Crawl
from arpent.core.messages import Message
from arpent.core.urls import site_key
from arpent.sites.facts import Facts, Wall

_FEWEST_PAGES = 3
_NEARLY_ALL = 0.9
_CLOSED = (IndexStatus.BLOCKED, IndexStatus.NOINDEX, IndexStatus.COPY)
_DEAD_ENDS = (IndexStatus.BLOCKED, IndexStatus.NOINDEX, IndexStatus.ERROR)


class Indexability:
    """Finds whether a site is closed to search engines. Note every page, and then ask."""

    def __init__(self, crawl: Crawl) -> None:
        self.home: Facts | None = None
        self._crawl = crawl
        self._pages = self._closed = 0
        self._copies: Counter[str] = Counter()  # by canonical, on the same site

    def note(self, page: Facts, status: IndexStatus) -> None:
        if page.url == self._crawl.home:
            self.home = page
        elif status is IndexStatus.INDEXABLE:
            self._pages += 1
        elif status not in _CLOSED or _is_no_sign(page, status):
            return
        elif status is IndexStatus.COPY and page.canonical and site_key(page.canonical) == site_key(page.url):
            self._copies[page.canonical] += 1
        else:
            self._pages, self._closed = self._pages + 1, self._closed + 1

    def fault(self, index: PageIndex) -> str | None:
        if self.home and (fault := _home_fault(self.home, index)):
            return Message("The home page {fault}", fault=fault)
        return self.closed_pages(index)

    def closed_pages(self, index: PageIndex) -> str | None:
        """Says so if nearly none of the pages other than the home page can be indexed."""
        pages, closed = self._pages, self._closed
        homes = (self.home.url, self.home.final_url, self.home.canonical) if self.home else (self._crawl.home,)
        for canonical, copies in self._copies.items():
            if canonical in homes or index.status_of(canonical) in _DEAD_ENDS:
                pages, closed = pages + copies, closed + copies
            else:
                pages += 1  # they are indexed under that address
        is_a_part = self._crawl.filtered and not self._crawl.carried
        if is_a_part or pages < _FEWEST_PAGES or closed < _NEARLY_ALL * pages:
            return None
        return Message("{closed} of the {pages} other pages cannot be indexed", closed=closed, pages=pages)


def _is_no_sign(page: Facts, status: IndexStatus) -> bool:
    """Tells whether it is a filter, a cart or a member's page, of which a well-kept site may close any number."""
    if status is IndexStatus.COPY and awaits_scripts(page):
        return True  # a script may give it its own canonical
    return not page.in_sitemap and ("?" in page.url or page.wall is Wall.LOGIN or is_side_page(page))


def _home_fault(home: Facts, index: PageIndex) -> str | None:
    """Says why the home page cannot be indexed. If it redirects to a language, or names one, that page decides."""
    if home.notes.googlebot_blocked:
        return Message("is forbidden by robots.txt")
    if home.wall:
        return Message("redirects to a login") if home.wall is Wall.LOGIN and home.redirects else None
    if home.is_error:
        return index.fault(home.url)
    if site_key(home.final_url) != site_key(home.url):
        return None
    if home.noindex():
        return Message("is noindex")
    if home.canonical and site_key(home.canonical) != site_key(home.url):
        return Message("names another site as its canonical")
    for url in (home.final_url, home.canonical):
        if url and url != home.url and index.status_of(url) in _DEAD_ENDS:
            return Message("leads to {url}, which {fault}", url=url, fault=index.fault(url))
    return None
