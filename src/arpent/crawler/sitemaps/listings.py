"""What sitemaps say of a page besides its address, and what their protocol asks of a file and of its dates."""

import json
import re
import sys
from collections.abc import MutableMapping, Sequence
from datetime import date
from typing import NamedTuple

from arpent.core import limits
from arpent.core.text import one_line
from arpent.core.urls import url_key

MOST_URLS = 50_000
_W3C_DATETIME = re.compile(
    r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T(?:[01]\d|2[0-4]):[0-5]\d(?::[0-6]\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d))?)?)?",
    re.ASCII,
)


class SitemapEntry(NamedTuple):
    alternates: tuple[tuple[str, str], ...] = ()  # hreflang's codes and URLs
    lastmod: str = ""  # when it is not plainly a past date
    oversized_sitemap: str = ""  # on one of the pages that it lists

    def to_json(self) -> str:
        return json.dumps({name: value for name, value in self._asdict().items() if value}, separators=(",", ":"))

    @staticmethod
    def from_json(text: str) -> "SitemapEntry":
        values = json.loads(text)
        return SitemapEntry(tuple(map(tuple, values.pop("alternates", ()))), **values)


class FileListings:
    """Collects what one sitemap file says of its pages, and counts them."""

    def __init__(self, today: date) -> None:
        self.by_key: dict[int, str] = {}  # each a `SitemapEntry` as JSON, and only for the pages that need one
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
            add_listing(self.by_key, url_key(url), SitemapEntry(named, doubtful).to_json())


def add_listing(by_key: MutableMapping[int, str], key: int, entry: str) -> None:
    """Adds a page's entry to any that it has: it may be listed again, often in a file that is only for hreflang."""
    if key in by_key:
        old, new = SitemapEntry.from_json(by_key[key]), SitemapEntry.from_json(entry)
        alternates = tuple(dict.fromkeys(old.alternates + new.alternates))
        either = SitemapEntry(alternates, old.lastmod or new.lastmod, old.oversized_sitemap or new.oversized_sitemap)
        entry = either.to_json()
    by_key[key] = sys.intern(entry)  # a page's versions all have the same list


def lastmod_day(text: str) -> date | None:
    """Reads the day of a W3C datetime, in which a time needs its zone. Anything else gives None."""
    parts = _W3C_DATETIME.fullmatch(text)
    try:
        return date(int(parts[1]), int(parts[2] or 1), int(parts[3] or 1)) if parts else None
    except ValueError:
        return None
