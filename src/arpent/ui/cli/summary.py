"""An audit's summary, for a person who has ten seconds."""

import shlex
from collections.abc import Iterator

import typer

from arpent.audits.models.causes import LeadingCauses
from arpent.audits.models.crawls import AuditSummary
from arpent.audits.models.issues import Severity, by_reason
from arpent.core.text import counted
from arpent.core.urls import site_key
from arpent.tabular.export.json import to_json
from arpent.ui.cli.output import remark
from arpent.ui.keyword_counts import count_phrases

_NAMED = 8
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
    if summary.pages_unchanged:
        counts.append(f"{summary.pages_unchanged:,} unchanged")
    if summary.pages_kept:
        counts.append(f"{summary.pages_kept:,} more as last known")
    counts += [f"{summary.indexable:,} indexable", f"{summary.errors:,} failing"]
    if summary.not_seen:
        counts.append(f"{summary.not_seen:,} earlier ones not seen")
    if summary.ignored:
        counts.append(f"{counted(summary.ignored, 'issue')} ignored")
    return [
        f"{typer.style(summary.site, bold=True)}: {', '.join(counts)}",
        "",
        *_cause_lines(summary.causes, site),
        "",
        *_keyword_lines(summary, site),
        f"For the client: arpent report {site} --output report.html, or arpent pages {site} --output audit.xlsx",
        *_not_checked_lines(summary),
    ]


def _not_checked_lines(summary: AuditSummary) -> Iterator[str]:
    for reason, ids in by_reason(summary.not_checked).items():
        more = f" and {len(ids) - _NAMED} more (--json has all)" if len(ids) > _NAMED else ""
        yield typer.style(f"Not checked: {', '.join(ids[:_NAMED])}{more}. {reason}", dim=True)


def _keyword_lines(summary: AuditSummary, site: str) -> list[str]:
    if not summary.keywords_mapped + summary.keywords_unmapped:
        return []
    return [f"{', '.join(count_phrases(summary))}: arpent keywords list {site}", *summary.keyword_notes]


def _cause_lines(causes: LeadingCauses, site: str) -> Iterator[str]:
    if causes.first:
        yield typer.style("Fix first", bold=True)
        counts = [counted(cause.pages, "page") for cause in causes.first]
        for cause, pages in zip(causes.first, counts, strict=True):
            severity = typer.style(f"{cause.severity:<7}", fg=_COLOURS[cause.severity])
            clicks = f" ({counted(cause.clicks, 'click')})" if cause.clicks else ""
            id = typer.style(f"[{cause.id}]", dim=True)
            yield f"  {severity} {pages:>{max(map(len, counts))}}  {cause.summary}{clicks}  {id}"
        yield f"The pages of a cause: arpent pages {site} --cause {causes.first[0].id}"
    else:
        yield "Nothing to fix." if causes.intended else "No issue found."
    if causes.others:
        yield f"{counted(causes.others, 'more cause')}: arpent causes {site}"
    if causes.intended:
        seems = "seems" if causes.intended == 1 else "seem"
        yield f"{counted(causes.intended, 'cause')} that {seems} intended: arpent causes {site} --all"
