"""`arpent changes` and `arpent crawls`."""

from typing import Annotated

import typer

from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit, remark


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
    from arpent.ui.change_tables import full_table, screen_table, workbook_tables
    from arpent.ui.change_words import not_compared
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
    for sentence in not_compared(english, comparison):
        remark(f"Warning: {sentence}")


def crawls(
    site: SiteArgument, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """List the crawls that are kept of a site, newest first."""
    from arpent.audits.actions.changes import list_crawls
    from arpent.db.workspace import open_workspace
    from arpent.ui.change_tables import crawl_record, crawls_table

    with open_workspace() as workspace:
        found = list_crawls(workspace, site)
    listing = Listing(
        records=lambda: map(crawl_record, found),
        table=lambda: crawls_table(found, ["id", "started_at", "pages", "extent"]),
        screen=lambda: crawls_table(found, ["Crawl", "Started (UTC)", "Pages", "Extent"]),
        when_empty="No crawl of this site has found a page.",
    )
    emit(listing, Format.JSON if as_json else format, output)
