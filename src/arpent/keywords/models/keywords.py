"""Keywords, what is known of each, and the pages that they map to."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from arpent.core.text import tidy_text
from arpent.sites.facts import Facts

KEYWORD_LENGTH = 500  # characters; at four bytes each they still fit a PostgreSQL index entry


def keyword_key(text: str) -> str:
    """A keyword's identity. Letter case and spacing make no new keyword; accents do."""
    return unicodedata.normalize("NFC", tidy_text(text).lower())


class Ranking(NamedTuple):
    """A keyword's figures for one page and country. None is "not given", never zero."""

    url: str | None  # None for the query's own figures, over all its pages
    country: str = ""
    clicks: int | None = None
    impressions: int | None = None
    position: float | None = None
    unranked: bool = False  # the row says that there is no position, which clears an older one
    import_id: int = 0  # a later import has a higher one
    as_of: str | None = None  # the last day of the import's period, or else the day of the import

    @property
    def measured(self) -> bool:
        """Search Console counts clicks and impressions. Other tools only observe a position."""
        return self.clicks is not None or self.impressions is not None


@dataclass(frozen=True, slots=True)
class Keyword:
    """The stored facts of a keyword, from which its target is worked out."""

    text: str
    volume: int | None = None
    rankings: tuple[Ranking, ...] = ()
    content_urls: tuple[str, ...] = ()
    manual_url: str | None = None

    @property
    def key(self) -> str:
        return keyword_key(self.text)


class ImportKind(StrEnum):
    """What an import holds."""

    LIST = "list"  # keywords, with at most a volume and a page
    QUERIES = "queries"  # clicks or impressions of queries, with no pages
    PAIRS = "pairs"  # clicks or impressions by query and page
    POSITIONS = "positions"  # from a rank tracker
    PAGES = "pages"  # clicks of pages, with no queries
    CONTENT = "content"
    SYNC = "sync"
    EARLIER = "earlier"  # the pool as it stood before imports were recorded


@dataclass(frozen=True, slots=True)
class Period:
    """The time that an import's figures cover."""

    text: str  # an ISO 8601 interval, or the file's own words when they give no sure dates
    end: date | None = None

    @classmethod
    def between(cls, start: date, end: date) -> "Period":
        return cls(f"{start}/{end}", end)


@dataclass(frozen=True, slots=True)
class KeywordImport:
    """What one file, or one call to Search Console, holds."""

    keywords: Collection[Keyword]  # each once, built as they are iterated
    page_clicks: Mapping[str, int]  # from a table of pages with no queries
    rows: int  # that were used
    pairs: int  # rows that pair a keyword with a page
    skipped: Mapping[str, int]  # rows, by reason
    notes: tuple[str, ...]  # sentences for the user: the columns read, and what was left out
    unread_columns: tuple[str, ...] = ()  # that look like figures
    file: str = ""  # its name, or the Search Console property
    kind: ImportKind = ImportKind.LIST
    period: Period | None = None
    sites: Mapping[str, int] = field(default_factory=dict)  # how many of its pages each site has, by the site's key


@dataclass(frozen=True, slots=True)
class SearchRow:
    """A row of the Search Analytics API."""

    query: str
    page: str
    country: str
    clicks: float
    impressions: float
    position: float


@dataclass(frozen=True, slots=True)
class MappablePage:
    """As much of an inventory's page as mapping needs. Its URLs are normalised."""

    url: str
    final_url: str | None = None
    canonical: str | None = None
    indexable: bool = True
    seen: bool = True  # in the last crawl
    title: str | None = None
    h1: str | None = None
    lang: str | None = None
    status: int = 200


def mappable(page: Facts, *, seen: bool) -> MappablePage:
    page = page.known
    texts = page.title, page.h1, page.lang
    return MappablePage(page.url, page.final_url, page.canonical, page.indexable, seen, *texts, page.status)


class Source(StrEnum):
    MANUAL = "manual"
    GSC = "gsc"
    CONTENT = "content"
    TEXT = "text"


class Coverage(StrEnum):
    TARGET = "target"
    LIKELY = "likely"  # it has no target, but a page covers its subject
    GAP = "gap"
    UNKNOWN = "unknown"  # no page that was read covers it, but too little of the site was read


class Verdict(NamedTuple):
    """What was found for a keyword that has no target."""

    keyword: str
    coverage: Coverage
    likely_url: str | None = None
    likely_reason: str | None = None
    subject: str | None = None


@dataclass(frozen=True, slots=True)
class RankingPage:
    """A keyword's figures for one page, over all countries and spellings of its URL."""

    url: str
    in_inventory: bool
    clicks: int | None
    impressions: int | None
    position: float | None
    as_of: str | None = None  # the date of these figures


@dataclass(frozen=True, slots=True)
class MappedKeyword:
    keyword: str
    target_url: str | None
    source: Source | None
    score: int | None
    reason: str
    ranking_url: str | None
    clicks: int | None
    impressions: int | None
    position: float | None
    volume: int | None
    pages: tuple[RankingPage, ...] = ()  # best first
    warning: str | None = None  # why a chosen target cannot rank
    coverage: Coverage = Coverage.UNKNOWN
    likely_url: str | None = None
    likely_reason: str | None = None  # the passage of that page
    subject: str | None = None  # of a gap: the keyword that names its group
