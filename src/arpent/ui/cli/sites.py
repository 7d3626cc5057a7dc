"""The commands that read what audits have stored: `sites`, `pages`, `changes`, `crawls`, `report` and `rules`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arpent.core.errors import InputError
from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit, remark

app = typer.Typer()


@app.callback(invoke_without_command=True)
def sites(
    context: typer.Context, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """List the audited sites, or remove one."""
    if context.invoked_subcommand:
        return
    from arpent.db.workspace import open_workspace
    from arpent.sites.actions import list_sites

    with open_workspace() as workspace:
        rows = [(site.key, site.url, site.pages, site.crawled_at) for site in list_sites(workspace)]
    columns = ["site", "url", "pages", "crawled_at"]
    listing = Listing(
        records=lambda: [dict(zip(columns, row, strict=True)) for row in rows],
        table=lambda: Table("Sites", columns, rows),
        screen=lambda: Table("Sites", ["Site", "Home page", "Pages", "Last crawl (UTC)"], rows),
        when_empty="No site yet. Start with: arpent audit example.com",
    )
    emit(listing, Format.JSON if as_json else format, output)


@app.command()
def remove(site: SiteArgument) -> None:
    """Delete all that is stored of a site."""
    from arpent.db.workspace import open_workspace
    from arpent.sites.actions import remove_site

    with open_workspace() as workspace:
        typer.echo(f"Removed {remove_site(workspace, site).key}")


def pages(
    site: SiteArgument,
    issue: Annotated[str | None, typer.Option(metavar="ID", help="Only pages with this issue.")] = None,
    status: Annotated[int | None, typer.Option(metavar="N", help="Only this HTTP status; 0 for no answer.")] = None,
    search: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only pages with this in the URL, title, description or H1.")
    ] = None,
    cause: Annotated[str, typer.Option(metavar="ID", help="Only the pages of this cause.")] = "",
    under: Annotated[str, typer.Option(metavar="PATH", help="Only pages in this folder, such as /blog/.")] = "",
    text: Annotated[
        str,
        typer.Option("--text", metavar="TEXT", help="Only pages with this in their own text, in any case or accents."),
    ] = "",
    extracted: Annotated[
        str,
        typer.Option(
            metavar="NAME[=TEXT]", help="Only pages where this extractor found a value, or TEXT; with NAME=, none."
        ),
    ] = "",
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """List or export the pages of an audited site."""
    from arpent.audits.actions.browse import list_pages, query_caveats
    from arpent.audits.actions.causes import known_cause
    from arpent.audits.actions.extraction import extractor_names
    from arpent.audits.actions.rules import known_rule
    from arpent.audits.models.views import PageQuery
    from arpent.db.workspace import open_workspace
    from arpent.ui.listings.workbook import site_workbook
    from arpent.ui.page_tables import full_table, screen_table

    rule = None if issue is None else known_rule(issue).id
    wanted = PageQuery(
        search or "",
        rule,
        status=None if status is None else str(status),
        under=under,
        text=text,
        extracted=extracted,
        cause=cause,
    )
    with open_workspace() as workspace:
        read = partial(list_pages, workspace, site, wanted)
        listing = Listing(
            records=read,
            table=lambda: full_table(read(), extractor_names(workspace, site)),
            screen=lambda: screen_table(
                read(),
                known_cause(workspace, site, cause).issue if cause else rule,
                extracted.partition("=")[0].strip(),
            ),
            sheets=lambda: site_workbook(workspace, site, wanted, read),
            when_empty="No page is stored for this site." if wanted == PageQuery() else "No page matches.",
        )
        emit(listing, Format.JSON if as_json else format, output)
        for caveat in query_caveats(workspace, site, wanted):
            remark(f"Warning: {caveat}")


def changes(
    site: SiteArgument,
    before: Annotated[
        int | None, typer.Option("--from", metavar="CRAWL", help="An id from `arpent crawls`. Default: the previous.")
    ] = None,
    after: Annotated[int | None, typer.Option("--to", metavar="CRAWL", help="Default: the last.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the pages that changed between two crawls, the most harmful change first."""
    from arpent.audits.actions.changes import compare_crawls
    from arpent.db.workspace import open_workspace
    from arpent.ui.changes import click_spans, full_table, not_compared, screen_table, workbook_tables
    from arpent.ui.i18n import translator

    english = translator("en")
    with open_workspace() as workspace:
        comparison = compare_crawls(workspace, site, before, after)
        listing = Listing(
            records=lambda: comparison,
            table=lambda: full_table(comparison),
            screen=lambda: screen_table(comparison),
            sheets=lambda: workbook_tables(comparison),
            when_empty="No page changed.",
        )
        emit(listing, Format.JSON if as_json else format, output)
    first, last = (
        f"crawl {c.id} ({english.date_and_time(c.started_at)})" for c in (comparison.before, comparison.after)
    )
    remark(f"From {first} to {last}: {', '.join(f'{count:,} {kind}' for kind, count in comparison.counts.items())}.")
    if spans := click_spans(english, comparison):
        remark(spans)
    for sentence in not_compared(english, comparison):
        remark(f"Warning: {sentence}")


def crawls(
    site: SiteArgument, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """List the crawls that are kept of a site, newest first."""
    from arpent.audits.actions.changes import list_crawls
    from arpent.db.workspace import open_workspace
    from arpent.ui.changes import crawl_record, crawls_table

    with open_workspace() as workspace:
        found = list_crawls(workspace, site)
    listing = Listing(
        records=lambda: map(crawl_record, found),
        table=lambda: crawls_table(found, ["id", "started_at", "pages", "extent"]),
        screen=lambda: crawls_table(found, ["Crawl", "Started (UTC)", "Pages", "Extent"]),
        when_empty="No crawl of this site has found a page.",
    )
    emit(listing, Format.JSON if as_json else format, output)


def report(
    site: SiteArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="Write to this file.")],
    lang: Annotated[str, typer.Option(metavar="en|fr", help="The report's language.")] = "en",
) -> None:
    """Write one HTML file for a client: what to fix first, what changed, and the keyword map."""
    from arpent.db.workspace import open_workspace
    from arpent.tabular.export.files import export
    from arpent.ui.i18n import translator
    from arpent.ui.report import report_html

    words = translator(lang)
    if output.suffix.lower() in (".pdf", ".xlsx", ".csv", ".docx", ".json"):
        raise InputError("The report is HTML: name a file that ends in .html. For a PDF, print it from a browser.")
    with open_workspace() as workspace:
        html = report_html(workspace, site, words)
    export(output, lambda file: file.writelines([html.encode()]))
    remark(f"Wrote {output}")


def rules(format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """List the issues that an audit can raise, with their advice."""
    from arpent.audits.actions.rules import list_rules

    rows = [(rule.id, rule.severity.value, rule.summary, rule.advice) for rule in list_rules()]
    listing = Listing(
        records=list_rules,
        table=lambda: Table("Rules", ["id", "severity", "summary", "advice"], rows),
        screen=lambda: Table(
            "Rules", ["Issue", "Severity", "Advice"], [(*row[:2], ". ".join(row[2:])) for row in rows]
        ),
    )
    emit(listing, Format.JSON if as_json else format, output)
