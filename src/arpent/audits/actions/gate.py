"""Decide whether an audit fails a build."""

from dataclasses import replace

from arpent.audits.changes.comparing import compare, previous_crawl
from arpent.audits.models.crawls import AuditSummary, FailOn, Gate
from arpent.audits.models.issues import Severity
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
        severe = {id: counts[id] for id in ISSUES if id in counts and ISSUES[id].severity in _SEVERITIES[fail_on]}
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


def _gated(summary: AuditSummary, gate: Gate, *warnings: str) -> AuditSummary:
    return replace(summary, gate=gate, ok=summary.ok and not gate.tripped, warnings=(*summary.warnings, *warnings))
