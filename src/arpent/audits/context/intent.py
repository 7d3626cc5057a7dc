"""The pages that a site's owner seems to keep out of search, or in the background, on purpose."""

import re
from array import array
from collections.abc import Collection, Iterable
from enum import IntEnum

from arpent.audits.context.page_index import IndexStatus, PageIndex
from arpent.audits.context.side_pages import first_page_of, is_login, is_side_page
from arpent.audits.models.crawls import Crawl, SitemapState
from arpent.core.urls import path_of, site_key
from arpent.sites.facts import Facts

_CLOSED = (IndexStatus.BLOCKED, IndexStatus.NOINDEX, IndexStatus.COPY)
_SOUND_ORIGINALS = (IndexStatus.INDEXABLE, IndexStatus.FILE, IndexStatus.UNKNOWN)
_FIRST_PAGES = (IndexStatus.INDEXABLE, IndexStatus.NOINDEX, IndexStatus.COPY)
_ADMIN = re.compile(r"/(?:\w+-)?(?:admin|administrator|backend|dashboard|private|cgi-bin|user|account)s?(?:[/.]|$)")
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")


class Purpose(IntEnum):
    SEARCH = 0  # or nothing shows otherwise
    KEPT_OUT = 1
    LATER_PAGE = 2  # of a series


class Intent:
    """Tells each page's purpose, by evidence. Note every page, then weigh, and then ask.

    Whatever may be a mistake stays a page for search: the home page, a page that a sitemap lists, that has clicks or
    a keyword, and every page of a site that is mostly closed.
    """

    def __init__(self, crawl: Crawl, index: PageIndex) -> None:
        self.clicks = array("q")  # by position
        self._crawl, self._index = crawl, index
        self._homes: Collection[str] = ()
        self._home_text: bytes | None = None
        self._targets: Collection[int] = ()
        self._open = self._closed = self._closed_variants = 0
        self._is_home_closed = False

    def note(self, page: Facts, status: IndexStatus, *, is_home: bool) -> None:
        if is_home:
            self._home_text = self._home_text or page.fingerprint
            self._is_home_closed |= status in (IndexStatus.BLOCKED, IndexStatus.NOINDEX)
        if status is IndexStatus.INDEXABLE:
            self._open += 1
        elif status in _CLOSED and not (is_home or _is_tool(page)):
            is_variant = "?" in page.url and not page.in_sitemap
            self._closed += not is_variant
            self._closed_variants += is_variant and status is not IndexStatus.COPY

    def weigh(self, homes: Collection[str], clicks: Iterable[tuple[int, int]], targets: Collection[int]) -> None:
        """`clicks` are by a page's key, and `targets` are the keys of the pages that have a keyword."""
        self._homes, self._targets = homes, targets
        self.clicks = array("q", [0]) * len(self._index.urls)
        for key, count in clicks:
            if (position := self._index.positions.get(key)) is not None:
                self.clicks[position] = count

    def purpose(self, page: Facts) -> Purpose:
        if page.in_sitemap or page.url in self._homes:
            return Purpose.SEARCH
        status = self._index.status_of(page.url)
        if status is IndexStatus.INDEXABLE:
            return Purpose.LATER_PAGE if self._is_later_page(page.url) else Purpose.SEARCH
        is_sought = self.clicks[self._index.position(page)] > 0 or self._index.key(page) in self._targets
        return Purpose.KEPT_OUT if not is_sought and self._is_kept_out(page, status) else Purpose.SEARCH

    def _is_kept_out(self, page: Facts, status: IndexStatus) -> bool:
        if status is IndexStatus.REDIRECT:
            return is_login(page.final_url) and not self._is_home_closed
        if status not in _CLOSED and not (status is IndexStatus.UNKNOWN and page.failure):  # forbidden to arpent alone
            return False
        if status is IndexStatus.COPY and not self._has_sound_original(page):
            return False
        if _is_tool(page):
            return not self._is_home_closed
        if "?" in page.url:  # a shop may close any number of filters, but some sites have no other addresses
            return not self._is_home_closed and (self._open > 1 or self._closed_variants < 2)
        if self._is_home_closed or self._closed > max(self._open, 1) or page.notes.listing_unknown:
            return False
        # A tag is set for its page, while one line of robots.txt may close more than was meant.
        has_no_sitemap = self._crawl.sitemap is SitemapState.NONE
        return status in _CLOSED and (self._crawl.knows_sitemap or (has_no_sitemap and page.has_content))

    def _has_sound_original(self, page: Facts) -> bool:
        canonical = page.canonical or page.url
        if site_key(canonical) != site_key(page.url) or self._index.status_of(canonical) not in _SOUND_ORIGINALS:
            return False
        # A template that names the home page on every page is a common mistake.
        is_copy_of_home = page.fingerprint == self._home_text or path_of(page.url) == path_of(canonical)
        return canonical not in self._homes or is_copy_of_home or is_side_page(page)

    def _is_later_page(self, url: str) -> bool:
        """Tells whether its address numbers it, in a series whose first page has no number."""
        if (first := first_page_of(url)) is None:
            return False
        is_at_root = "?" not in url and not path_of(f"{first}/").strip("/")
        if is_at_root and self._index.status_of(_LAST_NUMBER.sub("1", url)) is IndexStatus.INDEXABLE:
            return False  # the site merely numbers its pages
        return any(self._index.status_of(first + end) in _FIRST_PAGES for end in ("", "/", "/index.html"))


def _is_tool(page: Facts) -> bool:
    return is_side_page(page) or (not page.in_sitemap and _ADMIN.match(path_of(page.url).lower()) is not None)
