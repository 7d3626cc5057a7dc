"""A crawl's addresses by position, and how each answered."""

from enum import IntEnum

from arpent.core.columns import TextColumn
from arpent.core.messages import Message, Plural
from arpent.core.responses import Failure
from arpent.core.urls import url_key
from arpent.sites.facts import Facts


class IndexStatus(IntEnum):
    UNKNOWN = 0  # not crawled, or not read
    INDEXABLE = 1
    FILE = 2  # it answers, and is not HTML
    ERROR = 3
    BLOCKED = 4
    REDIRECT = 5
    NOINDEX = 6
    COPY = 7


_FAULTS = {
    IndexStatus.BLOCKED: Message("is forbidden by robots.txt"),
    IndexStatus.REDIRECT: Message("redirects"),
    IndexStatus.NOINDEX: Message("is noindex"),
    IndexStatus.COPY: Message("names another page as its canonical"),
}
_STATUSES = list(IndexStatus)


def some_pages(count: int, example: str) -> str:
    """Names one of the pages that are concerned, and counts the others."""
    if count == 1:
        return example
    return Plural("{url} and {count} other page|{url} and {count} other pages", url=example, count=count - 1)


class PageIndex:
    def __init__(self, *, robots_read: bool = True) -> None:
        """Without `robots_read`, what is forbidden to arpent is taken as forbidden to Googlebot."""
        self._robots_read = robots_read
        self.urls = TextColumn()
        self.positions: dict[int, int] = {}  # by key
        self.errors: dict[int, str] = {}  # by key
        self._statuses = bytearray()
        self._last = "", 0

    def add(self, page: Facts) -> IndexStatus:
        key, status = url_key(page.url), _index_status(page, self._robots_read)
        self.positions[key] = len(self.urls)
        self.urls.append(page.url)
        self._statuses.append(status)
        if status is IndexStatus.ERROR:
            self.errors[key] = page.failure.words if page.failure else str(page.status)
        return status

    def key(self, page: Facts) -> int:
        """Gives a page's key, and remembers the last: many rules in a row ask for the same."""
        if self._last[0] is not page.url:
            self._last = page.url, url_key(page.url)
        return self._last[1]

    def position(self, page: Facts) -> int:
        return self.positions[self.key(page)]

    def status_of(self, url: str) -> IndexStatus:
        position = self.positions.get(url_key(url))
        return IndexStatus.UNKNOWN if position is None else _STATUSES[self._statuses[position]]

    def count(self, status: IndexStatus) -> int:
        return self._statuses.count(status)

    def fault(self, url: str) -> str | None:
        """Says why it cannot be indexed, as the end of a sentence about it."""
        status = self.status_of(url)
        if status is IndexStatus.ERROR:
            return Message("fails ({status})", status=self.errors[url_key(url)])
        return _FAULTS.get(status)


def _index_status(page: Facts, robots_read: bool) -> IndexStatus:
    if page.indexable:
        return IndexStatus.INDEXABLE
    if page.is_error:
        return IndexStatus.ERROR
    if page.final_url != page.url:
        return IndexStatus.REDIRECT
    if page.notes.googlebot_blocked or (page.failure == Failure.ROBOTS and not robots_read):
        return IndexStatus.BLOCKED
    if page.noindex():
        return IndexStatus.NOINDEX
    if page.has_content:
        return IndexStatus.COPY
    return IndexStatus.FILE if page.status == 200 and not (page.html or page.detail) else IndexStatus.UNKNOWN
