"""`arpent audit`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from arpent.audits.models.crawls import AuditOptions, FailOn
from arpent.core.errors import InputError
from arpent.core.limits import DEFAULT_CONCURRENCY, DEFAULT_PAGES
from arpent.jobs.models import Queued
from arpent.ui.cli.jobs import QueueOption, show_queued
from arpent.ui.cli.output import JsonOption, SiteArgument

SitemapOnlyOption = Annotated[bool, typer.Option("--sitemap-only", help="Fetch only what the sitemaps list.")]
MaxPagesOption = Annotated[int, typer.Option(metavar="N", help="Stop after this many pages.")]
ConcurrencyOption = Annotated[int, typer.Option(metavar="N", help="Requests at once.")]
IncludeOption = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="Only pages such as '/blog/*'. Can be repeated.")
]
ExcludeOption = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="Skip pages such as '*?sort=*'. Can be repeated.")
]
RenderOption = Annotated[bool, typer.Option("--render", help="Read each page in a browser, after its scripts.")]


def audit(
    site: SiteArgument,
    sitemap_only: SitemapOnlyOption = False,
    max_pages: MaxPagesOption = DEFAULT_PAGES,
    concurrency: ConcurrencyOption = DEFAULT_CONCURRENCY,
    keywords: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Import this list or export first, and map its keywords.")
    ] = None,
    header: Annotated[
        list[str] | None, typer.Option(metavar="'NAME: VALUE'", help="Send to this site only. Can be repeated.")
    ] = None,
    user_agent: Annotated[str | None, typer.Option(metavar="TEXT", help="Send to this site only.")] = None,
    ignore_robots: Annotated[
        bool, typer.Option("--ignore-robots", help="For the site's owner: request what robots.txt forbids.")
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start over instead of resuming an interrupted crawl.")
    ] = False,
    include: IncludeOption = None,
    exclude: ExcludeOption = None,
    render: RenderOption = False,
    check_external: Annotated[
        bool, typer.Option("--check-external", help="Also ask other sites whether the links to them work.")
    ] = False,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(case_sensitive=False, help="Exit 1 on an issue this severe, or that the previous crawl lacked."),
    ] = None,
    queue: QueueOption = False,
    as_json: JsonOption = False,
) -> None:
    """Crawl a site, and say what is wrong with its pages."""
    from arpent.audits.actions import audit as auditing
    from arpent.db.workspace import open_workspace
    from arpent.ui.cli.progress import progress_bar
    from arpent.ui.cli.summary import show_summary

    options = AuditOptions(
        sitemap_only=sitemap_only,
        max_pages=max_pages,
        concurrency=concurrency,
        ignore_robots=ignore_robots,
        user_agent=user_agent,
        fresh=fresh,
        headers=_headers(header),
    )
    options = replace(
        options, include=include or (), exclude=exclude or (), render=render, check_external=check_external
    )
    if queue and fail_on:
        raise InputError("--fail-on needs the audit's result, which --queue does not wait for. Leave one of them out.")
    if queue:
        from arpent.jobs.actions.jobs import queue_audit

        with open_workspace() as workspace:
            with progress_bar() as shown:
                job = queue_audit(workspace, site, options, allow_private=True, keywords=keywords, on_progress=shown)
            show_queued(workspace, Queued([job], []), as_json=as_json)
        return
    with open_workspace() as workspace, progress_bar() as on_progress:
        summary = auditing.audit(workspace, site, options, on_progress, keywords)
        if fail_on:
            from arpent.audits.actions.gate import apply_gate

            summary = apply_gate(workspace, site, summary, fail_on)
    show_summary(summary, as_json=as_json)
    raise typer.Exit(0 if summary.ok else 1)


def _headers(lines: list[str] | None) -> dict[str, str]:
    headers = {}
    for line in lines or ():
        name, colon, value = line.partition(":")
        if not colon:
            raise InputError("A --header has no colon. Write it in quotes, as 'Name: value'.")
        headers[name.strip()] = value
    return headers
