"""The commands that read what audits have stored: `sites`, `pages`, `changes`, `crawls` and `rules`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.tabular.export.tables import Cell, Table
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit, remark

if TYPE_CHECKING:
    from arpent.jobs.actions.glance import SiteRecord

_TREND = 3  # crawls

app = typer.Typer()


@app.callback(invoke_without_command=True)
def sites(
    context: typer.Context, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """List the audited sites with their health, new causes and next crawl, or remove one."""
    if context.invoked_subcommand:
        return
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.glance import sites_at_a_glance

    with open_workspace() as workspace:
        found = sites_at_a_glance(workspace)
    columns = ["site", "url", "pages", "crawled_at", "health", "causes", "new_causes", "next_crawl", "failure"]
    headings = ["Site", "Pages", "Health %", "Causes", "New", "Last crawl (UTC)", "Next crawl (UTC)"]
    listing = Listing(
        records=lambda: found,
        table=lambda: Table("Sites", columns, ([getattr(each, name) for name in columns] for each in found)),
        screen=lambda: Table("Sites", headings, map(_site_row, found)),
        when_empty="No site yet. Start with: arpent audit example.com",
    )
    emit(listing, Format.JSON if as_json else format, output)
    for each in found:
        if each.failure:
            remark(f"Warning: the last crawl of {each.site} failed. {each.failure}")


def _site_row(site: "SiteRecord") -> list[Cell]:
    health = " → ".join(str(each.score) for each in site.history[-_TREND:] if each.score is not None)
    health += " (part)" if site.history and site.history[-1].partial else ""
    moments = (moment and moment[:16].replace("T", " ") for moment in (site.crawled_at, site.next_crawl))
    return [site.site, site.pages, health, site.causes, site.new_causes, *moments]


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
