"""What differs between two crawls of a site."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from arpent.audits.models.crawls import Crawl
from arpent.search_console.models import ClickSpans
from arpent.sites.facts import Facts


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A page in one crawl, with the issues that are not ignored."""

    position: int
    facts: Facts
    issues: Mapping[str, bytes | None]  # by rule: the packed keys of its objects, if it names any


class Change(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"


class Harm(StrEnum):
    """What a change costs a page, worst first."""

    BROKE = "broke"
    UNINDEXABLE = "unindexable"
    LOST_KEYWORD = "lost-keyword"
    GONE = "gone"
    NEW_ERROR = "new-error"
    NEW_WARNING = "new-warning"
    NEW_NOTICE = "new-notice"


class Blindness(StrEnum):
    """Why a crawl may have missed pages that the other found."""

    INTERRUPTED = "interrupted"
    CUT = "cut"
    FILTERED = "filtered"
    SITEMAP_ONLY = "sitemap-only"
    NOT_RENDERED = "not-rendered"
    BLOCKED = "blocked"  # it could not read the sitemap, or the pages that lead to them


@dataclass(frozen=True, slots=True)
class Difference:
    before: str | int | bool | None
    after: str | int | bool | None


@dataclass(frozen=True, slots=True)
class PageChange:
    """The fields are those of `arpent changes --format json`."""

    url: str
    change: Change
    fields: Mapping[str, Difference]
    issues_new: tuple[str, ...]
    issues_fixed: tuple[str, ...]
    keywords: tuple[str, ...]  # that target it, or did in the earlier crawl
    clicks: int | None
    harm: Harm | None
    # Over the spans of the comparison. None is "not known", never zero.
    clicks_before: int | None = field(default=None, kw_only=True)
    clicks_after: int | None = field(default=None, kw_only=True)
    clicks_days: int | None = field(default=None, kw_only=True)  # in each of the two spans


@dataclass(frozen=True, slots=True)
class Missed:
    """Pages that only the other crawl has, and of which this one says nothing."""

    why: Blindness
    pages: int


@dataclass(frozen=True, slots=True)
class Comparison:
    before: Crawl
    after: Crawl
    counts: Mapping[Change, int]
    issues_new: Mapping[str, int]  # pages, by issue
    issues_fixed: Mapping[str, int]
    missed_before: Missed | None
    missed_after: Missed | None
    read: Callable[[int, int | None], Iterator[PageChange]]  # from a start to a stop, as in a slice; worst first
    click_spans: ClickSpans | None = None  # None if the site has no day of Search Console

    def __iter__(self) -> Iterator[PageChange]:
        return self.read(0, None)
