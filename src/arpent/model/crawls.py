"""A crawl: what is asked of it, how it goes, and what it comes to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from arpent.model.limits import DEFAULT_CONCURRENCY, DEFAULT_PAGES


@dataclass(frozen=True, slots=True)
class AuditOptions:
    sitemap_only: bool = False
    max_pages: int = DEFAULT_PAGES
    concurrency: int = DEFAULT_CONCURRENCY
    ignore_robots: bool = False
    user_agent: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    fresh: bool = False
    include: Sequence[str] = ()  # patterns
    exclude: Sequence[str] = ()
    render: bool = False
    allow_private: bool = True  # the site that was typed may be at a private address
    check_external: bool = False


class Place(NamedTuple):
    """A URL that a crawl has found."""

    found: int  # its rank among those found
    url: str
    listed: bool  # by a sitemap or a manifest
    position: int | None = None  # its rank among those to visit; None while it is held back


class CrawlState(StrEnum):
    DISCOVER = "discover"
    CRAWL = "crawl"  # running, or interrupted and able to go on
    DONE = "done"
    PRUNED = "pruned"  # only the facts of pages that were not seen since are left


class SitemapState(StrEnum):
    NONE = "none"
    PARTIAL = "partial"  # a file that exists could not be read, so a page may be listed unseen
    WHOLE = "whole"


@dataclass(frozen=True, slots=True)
class Crawl:
    id: int
    site_id: int
    state: CrawlState
    started_at: str
    sitemap_only: bool
    max_pages: int
    ignore_robots: bool
    home: str | None = None
    sitemap: SitemapState = SitemapState.NONE
    truncated: bool = False
    pages: int = 0
    warnings: tuple[str, ...] = ()
    finished_at: str | None = None
    judged_with: str | None = None  # the rules and the state of the crawl that the stored issues come from
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    render: bool = False
    check_external: bool = False

    @property
    def filtered(self) -> bool:
        return bool(self.include or self.exclude)


@dataclass(frozen=True, slots=True)
class Progress:
    phase: str
    done: int = 0
    total: int | None = None
    notice: str = ""  # a sentence for the person who is waiting


OnProgress = Callable[[Progress], None]


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NEW = "new"


@dataclass(frozen=True, slots=True)
class Gate:
    fail_on: FailOn
    tripped: bool
    issues: Mapping[str, int]  # the pages that tripped it, by issue
    compared_with: int | None = None  # the previous crawl, for `new`


@dataclass(frozen=True, slots=True)
class AuditSummary:
    """The fields are those of `arpent audit --json`."""

    site: str
    pages: int
    errors: int
    truncated: bool
    issues: Mapping[str, int]
    keywords_mapped: int
    keywords_unmapped: int
    warnings: tuple[str, ...]
    ok: bool  # the crawl ran to its end, and the site answered for at least one page
    indexable: int = 0
    not_seen: int = 0
    clicks_at_stake: Mapping[str, int] = field(default_factory=dict)  # by issue: the clicks of its pages
    ignored: int = 0  # issues that `issues` leaves out
    crawl: int | None = None
    gate: Gate | None = None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
