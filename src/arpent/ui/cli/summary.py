"""An audit's summary, for a person who has ten seconds."""

import shlex
from collections.abc import Iterator
from itertools import groupby

import typer

from arpent.audits.actions.rules import list_rules
from arpent.audits.models.crawls import AuditSummary
from arpent.audits.models.issues import Issue, Severity, by_reason
from arpent.core.text import counted
from arpent.core.urls import site_key
from arpent.tabular.export.json import to_json
from arpent.ui.cli.output import remark

_FIRST = 6
_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTICE: "blue"}


def show_summary(summary: AuditSummary, *, as_json: bool) -> None:
    for warning in summary.warnings:
        remark(f"Warning: {warning}")
    typer.echo(to_json(summary, indent=2) if as_json else "\n".join(_lines(summary)))
    if summary.gate and summary.saw_nothing:
        remark(f"--fail-on {summary.gate.fail_on} tripped, since the site was not seen.")
    elif summary.gate and summary.gate.tripped:
        found = ", ".join(f"{id} ({counted(count, 'page')})" for id, count in summary.gate.issues.items())
        command = f"arpent {'changes' if summary.gate.compared_with else 'pages'} {_typed(summary)}"
        remark(f"--fail-on {summary.gate.fail_on} tripped on {found}. See: {command}")


def _typed(summary: AuditSummary) -> str:
    return shlex.quote(site_key(f"{summary.site}/"))


def _lines(summary: AuditSummary) -> list[str]:
    counts = [counted(summary.pages, "page") + (" (cut short)" if summary.truncated else "")]
    site = _typed(summary)
    if not summary.pages:
        return [f"{summary.site}: {counts[0]}", *_keyword_lines(summary, site)]
    if summary.saw_nothing:
        return [f"{summary.site}: not seen, so nothing was checked", *_keyword_lines(summary, site)]
    if summary.pages_kept:
        counts.append(f"{summary.pages_kept:,} more as last known")
    counts += [f"{summary.indexable:,} indexable", f"{summary.errors:,} in error"]
    if summary.not_seen:
        counts.append(f"{summary.not_seen:,} earlier ones not seen")
    if summary.ignored:
        counts.append(f"{counted(summary.ignored, 'issue')} ignored")
    lines = [f"{typer.style(summary.site, bold=True)}: {', '.join(counts)}", *_keyword_lines(summary, site)]
    lines.append(
        f"For the client: arpent report {site} --output report.html, or arpent pages {site} --output audit.xlsx"
    )
    return [*lines, *_not_checked_lines(summary), "", *_issue_lines(summary, site)]


def _not_checked_lines(summary: AuditSummary) -> Iterator[str]:
    for reason, ids in by_reason(summary.not_checked).items():
        yield typer.style(f"Not checked: {', '.join(ids)}. {reason}", dim=True)


def _keyword_lines(summary: AuditSummary, site: str) -> list[str]:
    if not summary.keywords_mapped + summary.keywords_unmapped:
        return []
    counts = f"{counted(summary.keywords_mapped, 'keyword')} mapped, {summary.keywords_unmapped:,} without a page"
    return [f"{counts}: arpent keywords list {site}"]


def _less_urgent(rest: list[Issue], summary: AuditSummary) -> Iterator[str]:
    for severity, group in groupby(rest, lambda rule: rule.severity):
        named = [f"{rule.id} ({summary.issues[rule.id]:,})" for rule in group]
        more = f" and {len(named) - _FIRST} more (--json has all)" if len(named) > _FIRST else ""
        yield f"Less urgent {severity}s: {', '.join(named[:_FIRST])}{more}"


def _issue_lines(summary: AuditSummary, site: str) -> list[str]:
    found = [rule for rule in list_rules() if rule.id in summary.issues]
    if not found:
        return ["No issue found."]
    clicks = summary.clicks_at_stake
    found.sort(key=lambda rule: rule.urgency(summary.issues[rule.id], clicks.get(rule.id, 0), summary.indexable))
    labels = {
        rule.id: rule.summary + (f" ({counted(clicks[rule.id], 'click')})" if rule.id in clicks else "")
        for rule in found
    }
    shown = max(_FIRST, sum(rule.severity is Severity.ERROR for rule in found))
    first, rest = found[:shown], found[shown:]
    lines = [*_less_urgent(rest, summary), ""] if rest else []
    lines.append(typer.style("Fix first", bold=True))
    count_width = max(len(f"{summary.issues[rule.id]:,}") for rule in first)
    summary_width = max(len(labels[rule.id]) for rule in first)
    for rule in first:
        severity = typer.style(f"{rule.severity:<7}", fg=_COLOURS[rule.severity])
        command = typer.style(f"arpent pages {site} --issue {rule.id}", dim=True)
        lines.append(
            f"  {severity} {summary.issues[rule.id]:>{count_width},}  {labels[rule.id]:<{summary_width}}  {command}"
        )
    return lines
