"""A site's pages summed up in one pass, with what to fix first."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from arpent.audits.models.issues import Severity
from arpent.audits.models.pages import Page
from arpent.audits.models.reports import Example, Finding, Outcome, Overview
from arpent.audits.rules.registry import ISSUES
from arpent.core.responses import Failure

_EXAMPLES = 5


def overview_of(pages: Iterable[Page]) -> Overview:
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
    findings = [Finding(ISSUES[id], holders[id], clicks_of[id], tuple(examples[id])) for id in ISSUES if holders[id]]
    findings.sort(key=lambda each: each.issue.urgency(each.pages, each.clicks, outcomes[Outcome.INDEXABLE]))
    names = "clicks", "clicks_at_stake", "refused", "forbidden", "unanswered", "partly_read", "not_seen", "ignored"
    figures = {name: totals[name] for name in names}
    return Overview(sum(outcomes.values()), outcomes, worst, findings=findings, **figures)


def _outcome(page: Page) -> Outcome:
    if page.failure == Failure.ROBOTS or "googlebot-blocked" in (*page.issues, *page.ignored):
        return Outcome.BLOCKED
    if page.failure or page.status >= 400:
        return Outcome.ERROR
    if page.redirects or page.status >= 300:
        return Outcome.REDIRECT
    return Outcome.INDEXABLE if page.indexable else Outcome.OTHER
