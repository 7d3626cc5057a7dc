"""What one sitemap file says that an audit's rules ask about."""

import sys
from collections.abc import Sequence
from datetime import date

from arpent.core import limits
from arpent.core.text import one_line
from arpent.core.urls import url_key
from arpent.crawler.sitemaps.protocol import MOST_URLS, lastmod_day
from arpent.sites.extras import Extras, read_extras


class SitemapExtras:
    def __init__(self, today: date) -> None:
        self.by_key: dict[int, str] = {}  # as JSON, and only for the pages that have any
        self.entries = 0
        self._today = today

    @property
    def oversized(self) -> bool:
        return self.entries > MOST_URLS

    def note(self, url: str, lastmod: str, alternates: Sequence[tuple[str, str]]) -> None:
        day = lastmod_day(lastmod := one_line(lastmod))
        doubtful = lastmod[: limits.CODE_LENGTH] if day is None or day > self._today else ""
        if doubtful or alternates:
            named = tuple((one_line(code)[: limits.CODE_LENGTH], url) for code, url in alternates)
            add_extras(self.by_key, url_key(url), Extras(lastmod=doubtful, alternates=named).to_json() or "")


def add_extras(by_key: dict[int, str], key: int, extras: str) -> None:
    """A page may be listed again, often in a file that is only for hreflang."""
    if key in by_key:
        extras = read_extras(by_key[key]).merged(read_extras(extras)).to_json() or ""
    by_key[key] = sys.intern(extras)  # a page's versions all have the same list
