"""What a client is told of a site. Its size does not grow with the site's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from arpent.audits.models.causes import Cause, LeadingCauses
from arpent.audits.models.changes import Comparison, PageChange
from arpent.audits.models.crawlers import CrawlerAccess
from arpent.audits.models.crawls import Crawl
from arpent.audits.models.folders import Folder
from arpent.audits.models.issues import Issue, Severity
from arpent.audits.models.speed import PageSpeed
from arpent.keywords.models.keywords import MappedKeyword
from arpent.keywords.models.results import GapSubject, KeywordCounts
from arpent.search_console.models import ClickHistory


class Outcome(StrEnum):
    """What a search engine makes of a page."""

    INDEXABLE = "indexable"
    OTHER = "other"  # it answers, but is noindex, a copy or no HTML
    REDIRECT = "redirect"
    BLOCKED = "blocked"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Example:
    url: str
    clicks: int
    evidence: str


@dataclass(frozen=True, slots=True)
class IssueTotal:
    issue: Issue
    pages: int
    clicks: int
    examples: tuple[Example, ...]  # most clicks first


@dataclass(frozen=True, slots=True)
class PageTotals:
    pages: int
    outcomes: Mapping[Outcome, int]
    by_worst_issue: Mapping[Severity | None, int]
    clicks: int
    clicks_at_stake: int  # of the pages that have an error or a warning
    urgent: Mapping[str, IssueTotal]  # the issues that the summary warns of
    refused: int  # pages that answered 401, 403 or 429
    forbidden: int  # to arpent, by robots.txt
    unanswered: int
    partly_read: int
    not_seen: int
    ignored: int  # issues


@dataclass(frozen=True, slots=True)
class Report:
    site: str
    crawl: Crawl
    rules: Mapping[str, Issue]
    overview: PageTotals
    causes: LeadingCauses
    examples: Mapping[str, Sequence[Example]]  # by the id of each of the first causes
    other_causes: Sequence[Cause]  # the next ones
    mended: Sequence[Cause]  # marked done, and confirmed
    found_nothing: bool  # to fix, even among the causes that are left out
    crawlers: Sequence[CrawlerAccess]
    comparison: Comparison | None
    changes: Sequence[PageChange]  # the worst
    keywords: KeywordCounts
    by_words: bool  # some keywords were matched with no model
    targets: Sequence[MappedKeyword]  # those with most clicks
    likely: Sequence[MappedKeyword]  # those most searched for
    gaps: Sequence[GapSubject]  # likewise
    not_checked: Mapping[str, str]
    folders: Sequence[Folder] = ()  # the largest
    speeds: Sequence[PageSpeed] = ()  # the slowest
    speed_caveats: Sequence[str] = ()
    clicks: ClickHistory | None = None
