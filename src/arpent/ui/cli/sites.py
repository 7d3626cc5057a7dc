"""`arpent sites`."""

import typer

from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, SiteArgument, emit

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
