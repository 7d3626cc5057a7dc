"""What is asked of a site's overview, pages and keywords, and what they hold."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from arpent.audits.models.causes import LeadingCauses
from arpent.audits.models.crawlers import CrawlerAccess
from arpent.audits.models.crawls import Crawl
from arpent.audits.models.issues import Issue, Severity
from arpent.audits.models.pages import Page
from arpent.core.references import Position
from arpent.keywords.models.keywords import MappedKeyword, Source
from arpent.keywords.models.views import KeywordFacet


class StatusGroup(StrEnum):
    OK = "ok"
    REDIRECT = "redirect"
    CLIENT_ERROR = "4xx"
    SERVER_ERROR = "5xx"
    NO_ANSWER = "no-answer"
    ROBOTS = "robots"
    NOT_SEEN = "not-seen"


def status_group(status: int, failure: str | None, redirected: bool, seen: bool) -> StatusGroup:
    if not seen:
        return StatusGroup.NOT_SEEN
    if not status:
        return StatusGroup.ROBOTS if failure == "robots" else StatusGroup.NO_ANSWER
    if status >= 400:
        return StatusGroup.SERVER_ERROR if status >= 500 else StatusGroup.CLIENT_ERROR
    return StatusGroup.REDIRECT if redirected or status >= 300 else StatusGroup.OK


class PageState(StrEnum):
    INDEXABLE = "indexable"
    CLEAN = "clean"  # it has no issue


class PageSort(StrEnum):
    ISSUES = "issues"
    PATH = "path"
    STATUS = "status"
    TITLE = "title"  # by its length
    DESCRIPTION = "description"  # likewise
    H1 = "h1"
    KEYWORDS = "keywords"
    CLICKS = "clicks"
    DEPTH = "depth"
    LINKS_IN = "links_in"
    BYTES = "bytes"
    RESPONSE_MS = "response_ms"


@dataclass(frozen=True, slots=True)
class PageQuery:
    """Which pages are wanted, in every front end. Only a list that is shown a stretch at a time is sorted."""

    search: str = ""
    issue: str | None = None
    severity: Severity | None = None
    status: str | None = None  # a `StatusGroup`, or a code such as 404
    sort: PageSort = PageSort.ISSUES
    descending: bool = True
    state: PageState | None = None
    under: str = ""  # a folder's path
    text: str = ""  # a phrase of the page's own text
    extracted: str = ""  # `NAME` for pages with a value, `NAME=TEXT` for a value that holds it, `NAME=` for none
    cause: str = ""  # its id

    @property
    def is_filtered(self) -> bool:
        return self != PageQuery(sort=self.sort, descending=self.descending)

    @property
    def facets(self) -> dict[str, str | None]:
        return {"issue": self.issue, "severity": self.severity, "status": self.status, "state": self.state}


def page_labels(
    group: StatusGroup, statuses: Collection[int], issues: Sequence[Issue], *, indexable: bool
) -> list[tuple[str, str]]:
    """Lists the facets and values that a page matches. What an earlier crawl saw of one may no longer hold."""
    labels = [("status", group.value)]
    if group is not StatusGroup.NOT_SEEN:
        labels += [("status", str(status)) for status in set(statuses)]
        labels += [("issue", issue.id) for issue in issues]
        labels += [("severity", issue.severity.value) for issue in issues] or [("state", "clean")]
        labels += [("state", "indexable")] * indexable
    return labels


@dataclass(frozen=True, slots=True)
class PageList:
    items: list[Page]
    total: int
    site_total: int
    facets: Mapping[str, Mapping[str, int]]  # pages by `issue`, `severity`, `status` and `state`
    caveats: Sequence[str] = ()  # the pages that the filters could not judge
    not_seen: int = 0  # of `site_total`, the pages that are no longer seen


@dataclass(frozen=True, slots=True)
class PageIssue:
    issue: Issue
    evidence: str
    group: str | None = None  # the id of the cause that lists the pages with the same title or text


@dataclass(frozen=True, slots=True)
class LinkIn:
    id: str
    url: str
    title: str | None
    anchor: str | None = None  # of its first link
    position: Position | None = None
    through: str | None = None  # the address that redirects


@dataclass(frozen=True, slots=True)
class PageDetail:
    page: Page
    findings: list[PageIssue]
    links_in: list[LinkIn]  # the first of them
    links_in_total: int
    keywords: list[MappedKeyword]  # those with most clicks; `page.keyword_count` counts all
    fact_labels: Mapping[str, str]  # for `page.facts`


@dataclass(frozen=True, slots=True)
class Fix:
    issue: Issue
    pages: int
    clicks: int


@dataclass(frozen=True, slots=True)
class Overview:
    crawl: Crawl | None
    pages: int  # that were seen
    indexable: int
    without_issues: int
    statuses: Mapping[StatusGroup, int]
    severities: Mapping[Severity, int]  # the pages that have an issue of each
    fixes: list[Fix]  # by severity, then by clicks at stake
    causes: LeadingCauses
    crawlers: list[CrawlerAccess]
    keywords: int
    keyword_views: Mapping[KeywordFacet, int]
    keyword_sources: Mapping[Source, int]
    not_checked: Mapping[str, str]  # by rule: why it could not be judged
