"""A crawl's addresses by position, and how each answered."""

from enum import IntEnum

from arpent.core.messages import Message, Plural
from arpent.core.responses import Failure
from arpent.core.urls import url_key
from arpent.sites.facts import Facts


class Standing(IntEnum):
    UNKNOWN = 0  # not crawled, or not read
    INDEXABLE = 1
    FILE = 2  # it answers, and is not HTML
    ERROR = 3
    BLOCKED = 4
    REDIRECT = 5
    NOINDEX = 6
    COPY = 7


_FAULTS = {
    Standing.BLOCKED: Message("is forbidden by robots.txt"),
    Standing.REDIRECT: Message("redirects"),
    Standing.NOINDEX: Message("is noindex"),
    Standing.COPY: Message("names another page as its canonical"),
}
_STANDINGS = list(Standing)


def some_pages(count: int, example: str) -> str:
    """Names one of the pages that are concerned, and counts the others."""
    if count == 1:
        return example
    return Plural("{url} and {count} other page|{url} and {count} other pages", url=example, count=count - 1)


class PageIndex:
    def __init__(self, *, robots_read: bool = True) -> None:
        """Without `robots_read`, what is forbidden to arpent is taken as forbidden to Googlebot."""
        self._robots_read = robots_read
        self.urls: list[str] = []
        self.positions: dict[int, int] = {}  # by key
        self.errors: dict[int, str] = {}  # by key
        self._standings = bytearray()
        self._last = "", 0

    def add(self, page: Facts) -> Standing:
        key, standing = url_key(page.url), _standing(page, self._robots_read)
        self.positions[key] = len(self.urls)
        self.urls.append(page.url)
        self._standings.append(standing)
        if standing is Standing.ERROR:
            self.errors[key] = str(page.failure or page.status)
        return standing

    def key(self, page: Facts) -> int:
        """Many rules in a row ask for the same."""
        if self._last[0] is not page.url:
            self._last = page.url, url_key(page.url)
        return self._last[1]

    def position(self, page: Facts) -> int:
        return self.positions[self.key(page)]

    def standing(self, url: str) -> Standing:
        position = self.positions.get(url_key(url))
        return Standing.UNKNOWN if position is None else _STANDINGS[self._standings[position]]

    def fault(self, url: str) -> str | None:
        """Why it cannot be indexed, as the end of a sentence about it."""
        standing = self.standing(url)
        if standing is Standing.ERROR:
            return Message("fails ({status})", status=self.errors[url_key(url)])
        return _FAULTS.get(standing)


def _standing(page: Facts, robots_read: bool) -> Standing:
    if page.indexable:
        return Standing.INDEXABLE
    if page.is_error:
        return Standing.ERROR
    if page.final_url != page.url:
        return Standing.REDIRECT
    if page.notes.googlebot_blocked or (page.failure == Failure.ROBOTS and not robots_read):
        return Standing.BLOCKED
    if page.noindex():
        return Standing.NOINDEX
    if page.has_content:
        return Standing.COPY
    return Standing.FILE if page.status == 200 and not (page.html or page.detail) else Standing.UNKNOWN
