"""Gather what a site's report says: its pages summed up in one pass, what to fix first, and what changed."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from arpent.audits.actions.browse import list_pages
from arpent.audits.actions.causes import all_causes, past_causes
from arpent.audits.actions.changes import compare_crawls, list_crawls
from arpent.audits.actions.speed import list_speeds
from arpent.audits.actions.structure import list_folders
from arpent.audits.causes.leading import leading
from arpent.audits.crawlers import crawler_access
from arpent.audits.folders import largest_folders
from arpent.audits.leaving_out import LeftOut
from arpent.audits.models.causes import EXAMPLES, Cause, Verdict
from arpent.audits.models.folders import TreeFilters
from arpent.audits.models.issues import Severity
from arpent.audits.models.pages import Page
from arpent.audits.models.reports import Example, IssueTotal, Outcome, PageTotals, Report
from arpent.audits.models.speed import SpeedFilters
from arpent.audits.models.views import PageQuery
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.causes import read_cause_pages
from arpent.audits.store.crawls import current_crawls
from arpent.audits.store.issues import read_not_checked
from arpent.audits.store.robots import read_blocked
from arpent.core import background
from arpent.core.errors import NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.responses import Failure
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.http.browser.chromium import Chromium
from arpent.http.browser.printing import print_to_pdf
from arpent.keywords.actions.keywords import count_keywords, list_keywords, list_subjects
from arpent.keywords.models.results import KeywordFilter, View
from arpent.keywords.store.coverage import coverage_state
from arpent.search_console.actions.clicks import click_history
from arpent.search_console.models import ClickFilters
from arpent.sites.actions import known_site

_URGENT = ("site-not-indexable", "ranking-page-not-indexable")
_CAUSES = 60  # after the first ones, and any that has a note
_MENDED = 20
_CHANGES = 15
_TARGETS = 50
_GAPS = 20
_FOLDERS = 20
_SPEEDS = 20
_CLICK_DAYS = 182
_printing = threading.Semaphore(2)  # each starts a browser


def build_report(workspace: Workspace, site: str) -> Report:
    found, crawls = known_site(workspace, site), list_crawls(workspace, site)
    if not crawls:
        cause = Message("No page of {site} is stored, so there is nothing to report.", site=found.key)
        raise NotFoundError(sentences(cause, CommandHint("Run `arpent audit` on it.")))
    every_cause = all_causes(workspace, site)
    told = [cause for cause in every_cause if cause.in_report]
    causes, left_out = leading(told), _left_out(workspace, found, every_cause)
    others = [cause for cause in told if not cause.intended and cause not in causes.first]
    past = (cause for cause in past_causes(workspace, site, every_cause) if cause.in_report)
    examples: dict[str, Page | None] = dict.fromkeys(url for cause in causes.first for url in cause.examples)
    overview = _totals(_keeping(examples, left_out.from_pages(list_pages(workspace, site, PageQuery()))))
    comparison = left_out.from_comparison(compare_crawls(workspace, site)) if len(crawls) > 1 else None
    targeted = (keyword for keyword in list_keywords(workspace, site, KeywordFilter()) if keyword.target_url)
    folders = largest_folders(list(list_folders(workspace, site, TreeFilters()).read()), _FOLDERS)
    speeds = list_speeds(workspace, site, SpeedFilters())
    return Report(
        site=found.key,
        crawl=crawls[0],
        rules=ISSUES,
        overview=overview,
        causes=causes,
        examples={cause.id: _examples(cause, examples) for cause in causes.first},
        other_causes=[cause for rank, cause in enumerate(others) if rank < _CAUSES or cause.note],
        mended=[cause for cause in past if cause.verdict is Verdict.CONFIRMED][:_MENDED],
        found_nothing=all(cause.intended for cause in every_cause),
        crawlers=crawler_access(read_blocked(workspace.database, crawls[0])),
        comparison=comparison,
        changes=list(comparison.read(0, _CHANGES)) if comparison else [],
        keywords=count_keywords(workspace, site),
        by_words=coverage_state(workspace.database, found.id).by_words > 0,
        targets=list(islice(targeted, _TARGETS)),
        likely=list(islice(list_keywords(workspace, site, KeywordFilter(View.LIKELY)), _GAPS)),
        gaps=list(islice(list_subjects(workspace, site).read(), _GAPS)),
        folders=left_out.from_folders(folders),
        speeds=list(islice(speeds.read(), _SPEEDS)),
        speed_caveats=speeds.caveats,
        clicks=click_history(workspace, site, ClickFilters(days=_CLICK_DAYS)),
        not_checked=read_not_checked(workspace.database, crawls[0]),
    )


def can_print(workspace: Workspace) -> bool:
    return not Chromium(workspace.settings.browser).lack


def print_report(workspace: Workspace, html: str) -> bytes:
    """Gives the report as a PDF."""
    with _printing:
        return background.run(print_to_pdf(html, workspace.settings.browser))


def _left_out(workspace: Workspace, site: Site, causes: Sequence[Cause]) -> LeftOut:
    rules = {cause.issue for cause in causes if not cause.in_report}
    if not rules:
        return LeftOut({}, {})
    hidden = {cause.id for cause in causes if not cause.in_report}
    left_out, shown = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    for crawl in current_crawls(workspace.database, site.id):
        for cause in read_cause_pages(workspace.database, crawl, rules):
            (left_out if cause.id in hidden else shown)[cause.issue].update(cause.keys)
    return LeftOut(left_out, shown)


def _keeping(wanted: dict[str, Page | None], pages: Iterable[Page]) -> Iterator[Page]:
    """Passes the pages on, and fills in those that are wanted, by URL."""
    for page in pages:
        if page.url in wanted:
            wanted[page.url] = page
        yield page


def _examples(cause: Cause, pages: Mapping[str, Page | None]) -> list[Example]:
    found = filter(None, map(pages.get, cause.examples))
    return [Example(page.url, page.clicks or 0, page.evidence.get(cause.issue, "")) for page in found]


def _totals(pages: Iterable[Page]) -> PageTotals:
    outcomes = dict.fromkeys(Outcome, 0)
    worst: dict[Severity | None, int] = dict.fromkeys([*Severity, None], 0)
    totals: Counter[str] = Counter()
    holders: Counter[str] = Counter()
    clicks_of: Counter[str] = Counter()
    examples: defaultdict[str, list[Example]] = defaultdict(list)
    for page in pages:
        if not page.seen:
            totals["not_seen"] += 1
            continue
        clicks, severity = page.clicks or 0, ISSUES[page.issues[0]].severity if page.issues else None
        outcomes[_outcome(page)] += 1
        worst[severity] += 1
        totals["clicks"] += clicks
        totals["clicks_at_stake"] += clicks * (severity in (Severity.ERROR, Severity.WARNING))
        totals["refused"] += page.status in (401, 403, 429)
        totals["unanswered"] += page.failure not in (None, Failure.ROBOTS, Failure.REDIRECT_LOOP)
        totals["forbidden"] += page.failure == Failure.ROBOTS
        totals["partly_read"] += page.status == 200 and bool(page.detail)
        totals["ignored"] += len(page.ignored)
        for id in page.evidence.keys() & _URGENT:
            holders[id] += 1
            clicks_of[id] += clicks
            best = examples[id]
            best[:] = sorted([*best, Example(page.url, clicks, page.evidence[id])], key=lambda e: -e.clicks)[:EXAMPLES]
    urgent = {id: IssueTotal(ISSUES[id], holders[id], clicks_of[id], tuple(examples[id])) for id in holders}
    names = "clicks", "clicks_at_stake", "refused", "forbidden", "unanswered", "partly_read", "not_seen", "ignored"
    figures = {name: totals[name] for name in names}
    return PageTotals(sum(outcomes.values()), outcomes, worst, urgent=urgent, **figures)


def _outcome(page: Page) -> Outcome:
    if page.failure == Failure.ROBOTS or "googlebot-blocked" in (*page.issues, *page.ignored):
        return Outcome.BLOCKED
    if page.failure or page.status >= 400:
        return Outcome.ERROR
    if page.redirects or page.status >= 300:
        return Outcome.REDIRECT
    return Outcome.INDEXABLE if page.indexable else Outcome.OTHER
