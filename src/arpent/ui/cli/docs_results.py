"""The resolver's results, for people."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import typer

from arpent.core.text import counted
from arpent.harvests.models.products import Resolution, Verdict
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import remark

_COLUMNS = (
    *("product", "verdict", "verdict_reason", "status", "pages", "pages_listed", "coverage", "useful", "quality"),
    *(
        "platform",
        "manifest",
        "escalation_level",
        "learned",
        "agent_used",
        "tokens",
        "message",
        "folder",
        "resolved_at",
    ),
    *("doc_roots", "pages_kept", "key", "place", "lang", "version"),
)


def show_result(result: Resolution, *, as_json: bool) -> None:
    if as_json:
        typer.echo(to_json(result))
    else:
        colour = "green" if result.verdict.is_success else "yellow" if result.verdict == Verdict.PARTIAL else "red"
        typer.echo(
            f"{typer.style(result.product, bold=True)}: {typer.style(result.verdict, fg=colour)}. {result.message}"
        )
        if result.pages:
            typer.echo(f"  from {', '.join(result.doc_roots[:3])}{' and more' * (len(result.doc_roots) > 3)}")
        if (result.pages or result.pages_kept) and result.folder:
            typer.echo(f"  in {result.folder}")
        if result.pages_kept:
            typer.echo(f"  {counted(result.pages_kept, 'page')} not read, whose earlier text stays")
        if result.left_out:
            causes = (f"{each['count']:,} {cause}" for cause, each in result.left_out.items())
            typer.echo(f"  left out: {', '.join(causes)}")
        if (result.refreshed and result.pages_read) or result.added or result.changed or result.removed:
            _show_changes(result)
    for warning in result.warnings:
        remark(f"Warning: {result.product}: {warning}")


def _show_changes(result: Resolution) -> None:
    changes = {"added": result.added, "changed": result.changed, "removed": result.removed}
    typer.echo("  " + ", ".join(f"{len(urls):,} {change}" for change, urls in changes.items()))
    for change, urls in changes.items():
        for url in urls:
            typer.echo(f"    {change:8}{url}")


def totals(results: Sequence[Resolution]) -> str:
    verdicts = Counter(result.verdict for result in results)
    pages = counted(sum(result.pages for result in results), "page")
    spread = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    return f"{counted(len(results), 'product')}, {pages}: {spread}."


def agent_share(results: Sequence[Resolution]) -> str:
    used, tokens = sum(each.agent_used for each in results), counted(sum(each.tokens for each in results), "token")
    return f"The agent ran on {used:,} of {counted(len(results), 'product')} ({used / len(results):.0%}), for {tokens}."


def status_table(results: Sequence[Resolution]) -> Table:
    return Table("Products", list(_COLUMNS), ([_cell(getattr(each, name)) for name in _COLUMNS] for each in results))


def _cell(value: Any) -> Any:
    return " ".join(value) if isinstance(value, tuple) else value


def status_screen(results: Sequence[Resolution]) -> Table:
    rows = (
        (_label(each), each.verdict, each.pages, f"{int(each.coverage * 100)}%", each.quality, each.verdict_reason)
        for each in results
    )
    return Table("Products", ["Product", "Verdict", "Pages", "Coverage", "Quality", "Reason"], rows)


def _label(result: Resolution) -> str:
    return f"{result.product} ({', '.join(result.distinction)})" if result.distinction else result.product
