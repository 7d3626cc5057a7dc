"""Gather what a site's report says: its pages summed up in one pass, what to fix first, and what changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice

from arpent.audits.actions.browse import list_pages
from arpent.audits.actions.changes import compare_crawls, list_crawls
from arpent.audits.actions.structure import list_folders
from arpent.audits.folders import largest_folders
from arpent.audits.models.folders import TreeFilters
from arpent.audits.models.issues import Severity
from arpent.audits.models.pages import Page
from arpent.audits.models.reports import Example, IssueTotal, Outcome, PageTotals, Report
from arpent.audits.models.views import PageQuery
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.issues import read_not_checked
from arpent.core.errors import NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.responses import Failure
from arpent.db.workspace import Workspace
from arpent.keywords.actions.keywords import list_keywords
from arpent.keywords.models.results import KeywordFilter, View
from arpent.keywords.store.targets import count_targets
from arpent.sites.actions import known_site

_CHANGES = 15
_TARGETS = 50
_GAPS = 20
_FOLDERS = 20


def build_report(workspace: Workspace, site: str) -> Report:
    found, crawls = known_site(workspace, site), list_crawls(workspace, site)
    if not crawls:
        cause = Message("No page of {site} is stored, so there is nothing to report.", site=found.key)
        raise NotFoundError(sentences(cause, CommandHint("Run `arpent audit` on it.")))
    overview = _totals(list_pages(workspace, site, PageQuery()))
    comparison = compare_crawls(workspace, site) if len(crawls) > 1 else None
    mapped, unmapped = count_targets(workspace.database, found.id)
    targeted = (keyword for keyword in list_keywords(workspace, site, KeywordFilter()) if keyword.target_url)
    return Report(
        site=found.key,
        crawl=crawls[0],
        rules=ISSUES,
        overview=overview,
        comparison=comparison,
        changes=list(comparison.read(0, _CHANGES)) if comparison else [],
        keywords_mapped=mapped,
        keywords_unmapped=unmapped,
        targets=list(islice(targeted, _TARGETS)),
        gaps=list(islice(list_keywords(workspace, site, KeywordFilter(View.GAPS)), _GAPS)),
        folders=largest_folders(list(list_folders(workspace, site, TreeFilters()).read()), _FOLDERS),
        not_checked=read_not_checked(workspace.database, crawls[0]),
    )


_EXAMPLES = 5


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
        for id, evidence in page.evidence.items():
            holders[id] += 1
            clicks_of[id] += clicks
            best = examples[id]
            if len(best) < _EXAMPLES or clicks > best[-1].clicks:
                best[:] = sorted([*best, Example(page.url, clicks, evidence)], key=lambda e: -e.clicks)[:_EXAMPLES]
    findings = [IssueTotal(ISSUES[id], holders[id], clicks_of[id], tuple(examples[id])) for id in ISSUES if holders[id]]
    findings.sort(key=lambda each: each.issue.urgency(each.pages, each.clicks, outcomes[Outcome.INDEXABLE]))
    names = "clicks", "clicks_at_stake", "refused", "forbidden", "unanswered", "partly_read", "not_seen", "ignored"
    figures = {name: totals[name] for name in names}
    return PageTotals(sum(outcomes.values()), outcomes, worst, findings=findings, **figures)


def _outcome(page: Page) -> Outcome:
    if page.failure == Failure.ROBOTS or "googlebot-blocked" in (*page.issues, *page.ignored):
        return Outcome.BLOCKED
    if page.failure or page.status >= 400:
        return Outcome.ERROR
    if page.redirects or page.status >= 300:
        return Outcome.REDIRECT
    return Outcome.INDEXABLE if page.indexable else Outcome.OTHER
