"""Decide whether an audit fails a build."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from arpent.audits.actions.browse import list_pages
from arpent.audits.actions.changes import compare_crawls
from arpent.audits.changes.comparing import compare, previous_crawl
from arpent.audits.models.crawls import AuditSummary, FailOn, Gate
from arpent.audits.models.issues import Issue, Severity
from arpent.audits.models.views import PageQuery
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.crawls import kept_crawls
from arpent.audits.store.issues import count_issues
from arpent.core.text import counted
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site

_SEVERITIES = {FailOn.ERROR: (Severity.ERROR,), FailOn.WARNING: (Severity.ERROR, Severity.WARNING)}


def apply_gate(workspace: Workspace, site: str, summary: AuditSummary, fail_on: FailOn) -> AuditSummary:
    """The summary with its `gate`. It is no longer `ok` if that has tripped."""
    found = known_site(workspace, site)
    crawls = kept_crawls(workspace.database, found.id)
    after = next((crawl for crawl in crawls if crawl.id == summary.crawl), None)
    if after is None:
        return _gated(summary, Gate(fail_on, True, {}))  # nothing shows that a site that was not seen is sound
    if fail_on is not FailOn.NEW:
        # An audit of part of a site answers for that part: it could never clear an issue elsewhere.
        counts = count_issues(workspace.database, after, carried=not (after.filtered or after.sitemap_only))
        severe = {rule.id: counts[rule.id] for rule in gate_rules(fail_on) if rule.id in counts}
        return _gated(summary, Gate(fail_on, bool(severe), severe))
    before = previous_crawl(crawls, after.id)
    if before is None:
        first = "No previous crawl is stored, so no issue counts as new. Keep the data folder for the next run."
        return _gated(summary, Gate(fail_on, False, {}), first)
    comparison = compare(workspace.database, found, before, after, workspace.settings.thresholds)
    new = {id: comparison.issues_new[id] for id in ISSUES if id in comparison.issues_new}
    gate = Gate(fail_on, bool(new), new, before.id)
    if missed := comparison.missed_before:
        pages = counted(missed.pages, "page")
        return _gated(summary, gate, f"The previous crawl ({missed.why}) missed {pages}, where no issue counts as new.")
    return _gated(summary, gate)


def gate_rules(fail_on: FailOn) -> list[Issue]:
    """Lists the rules that can trip a gate, worst first."""
    return [issue for issue in ISSUES.values() if fail_on is FailOn.NEW or issue.severity in _SEVERITIES[fail_on]]


def gate_findings(workspace: Workspace, site: str, gate: Gate) -> Callable[[str], Iterator[str]]:
    """Makes the function that describes each page on which a rule tripped the gate."""
    if gate.compared_with and gate.issues:
        comparison = compare_crawls(workspace, site, gate.compared_with)
        return lambda id: (change.url for change in comparison if id in change.issues_new)
    return lambda id: (f"{page.url} {page.evidence[id]}" for page in list_pages(workspace, site, PageQuery(issue=id)))


def _gated(summary: AuditSummary, gate: Gate, *warnings: str) -> AuditSummary:
    return replace(summary, gate=gate, ok=summary.ok and not gate.tripped, warnings=(*summary.warnings, *warnings))
