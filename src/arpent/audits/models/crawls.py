"""A crawl: what is asked of it, how it goes, and what it comes to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any

from arpent.audits.models.causes import LeadingCauses
from arpent.keywords.models.results import KeywordCounts

_INTERNAL = {"exclude": True}  # pydantic leaves such a field out of the API


class CrawlState(StrEnum):
    DISCOVER = "discover"
    CRAWL = "crawl"  # running, or interrupted and able to go on
    DONE = "done"
    PRUNED = "pruned"  # only the facts of pages that were not seen since are left


class SitemapState(StrEnum):
    NONE = "none"
    PARTIAL = "partial"  # a file that exists could not be read, so a page may be listed unseen
    WHOLE = "whole"


class LinkCoverage(IntEnum):
    """How many of a site's links are known."""

    NONE = 0
    SOME = 1
    ALL = 2


@dataclass(frozen=True, slots=True)
class Crawl:
    """Once merged, a crawl holds the site's whole known state: the pages that it read, then those that it carries."""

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
    resources: bool = True
    unchanged: int = 0  # of its pages, which it did not download
    robots_read: bool = field(default=False, metadata=_INTERNAL)  # for Googlebot
    merged: int = field(default=0, metadata=_INTERNAL)  # of its pages; the others are shown nowhere yet
    carried: int = field(default=0, metadata=_INTERNAL)  # known pages that it did not reach, copied from earlier crawls
    carried_at: int | None = field(default=None, metadata=_INTERNAL)  # where they start; None if none was sought
    inherited_links: LinkCoverage = field(default=LinkCoverage.NONE, metadata=_INTERNAL)
    inherited_sitemap: bool = field(default=False, metadata=_INTERNAL)
    # Every option that decides which pages are read. Some are also fields above.
    options: Mapping[str, Any] = field(default_factory=dict, metadata=_INTERNAL)
    site_facts: Mapping[str, Any] = field(default_factory=dict, metadata=_INTERNAL)  # see `site_facts`
    # For each `extractor_set` that its pages may have: the version of each extractor.
    extractors: Mapping[str, Mapping[str, int]] = field(default_factory=dict, metadata=_INTERNAL)

    @property
    def filtered(self) -> bool:
        return bool(self.include or self.exclude)

    @property
    def is_whole(self) -> bool:
        """It followed every link that it found."""
        return self.state == CrawlState.DONE and not (self.truncated or self.filtered or self.sitemap_only)

    @property
    def asks_resources(self) -> bool:
        return self.resources and not self.sitemap_only

    @property
    def link_coverage(self) -> LinkCoverage:
        own = LinkCoverage.ALL if self.is_whole else LinkCoverage.NONE if self.sitemap_only else LinkCoverage.SOME
        return max(own, self.inherited_links)

    @property
    def knows_sitemap(self) -> bool:
        """The site has a sitemap, which this crawl or an earlier one read whole."""
        return self.sitemap == SitemapState.WHOLE or (self.sitemap == SitemapState.PARTIAL and self.inherited_sitemap)

    @property
    def spans(self) -> tuple[range, range]:
        """The positions of the pages that it read, and of those that it carries."""
        start = self.merged if self.carried_at is None else self.carried_at
        return range(self.merged), range(start, start + self.carried)

    def position_of(self, rank: int) -> int:
        """The rules number the pages by rank, without the gap that lies before the carried ones."""
        return rank if rank < self.merged else rank - self.merged + self.spans[1].start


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
class AuditSummary(KeywordCounts):
    """The fields are those of `arpent audit --json`."""

    site: str
    pages: int
    errors: int
    truncated: bool
    issues: Mapping[str, int]
    warnings: tuple[str, ...]
    ok: bool  # the crawl ran to its end, and it saw the site
    indexable: int = 0
    not_seen: int = 0
    clicks_at_stake: Mapping[str, int] = field(default_factory=dict)  # by issue: the clicks of its pages
    ignored: int = 0  # issues that `issues` leaves out
    crawl: int | None = None
    gate: Gate | None = None
    pages_kept: int = 0  # not reached, and counted in `issues` as they were last known
    not_checked: Mapping[str, str] = field(default_factory=dict)  # by rule: why it could not be judged
    causes: LeadingCauses = field(default_factory=LeadingCauses)
    pages_unchanged: int = 0  # of `pages`, which were not downloaded again

    @property
    def saw_nothing(self) -> bool:
        return self.crawl is None and not self.ok
