"""`arpent check` and `arpent sitemap`, which do more than list what is stored."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arpent.audits.models.checks import CHECK_OPTIONS
from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError
from arpent.core.options import Options
from arpent.core.paging import Rows
from arpent.core.text import counted
from arpent.ui.cli.listings import show_listing, show_rows
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import Format, FormatOption, JsonOption, OutputOption, SiteArgument, check_output, remark
from arpent.ui.listings import check as check_listing
from arpent.ui.listings import sitemap as sitemap_listing


@with_flags(AuditOptions, [each for each in AuditOptions.declared() if each.name in CHECK_OPTIONS])
def check(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="URLs, and their expected targets if any. - for standard input.")
    ],
    *,
    site: Annotated[
        str | None,
        typer.Option("--site", metavar="SITE", help="The site of the file's paths, and of the next options."),
    ] = None,
    options: AuditOptions,
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a list of URLs or a redirect map. Exit 1 if any row fails."""
    from arpent.audits.actions.checks import check_urls, read_urls
    from arpent.core.files import expanded, read_given
    from arpent.db.workspace import open_workspace
    from arpent.ui.cli.progress import progress_bar

    format = Format.JSON if as_json else format
    check_output(format, output)
    if output and not expanded(output).parent.is_dir():  # or the results of a long check would be lost
        raise InputError(f"{output} cannot be written: its folder does not exist.")
    is_piped = str(file) == "-"
    listed, notes = read_urls(
        sys.stdin.buffer.read() if is_piped else read_given(file), "The input" if is_piped else str(file)
    )
    for note in notes:
        remark(f"Warning: {note}")
    with open_workspace() as workspace, progress_bar() as on_progress:
        results = check_urls(workspace, listed, site, options, on_progress)
    show_rows(check_listing.LISTING, Rows(lambda: results), Options(), format, output)
    failed = sum(not row.ok for row in results)
    remark(f"Checked {counted(len(results), 'URL')}: {len(results) - failed:,} ok, {failed:,} failed.")
    raise typer.Exit(1 if failed else 0)


def sitemap(
    site: SiteArgument,
    format: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="List the pages, in place of the XML.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file, such as sitemap.xml.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write an XML sitemap of a site's indexable pages."""
    from arpent.audits.actions.structure import build_sitemap
    from arpent.db.workspace import open_workspace
    from arpent.tabular.export.files import export

    name = output.name if output else "sitemap.xml"
    if as_json or format or name.lower().endswith((".csv", ".xlsx", ".json")):
        show_listing(sitemap_listing.LISTING, site, Options(), Format.JSON if as_json else format, output)
        return
    if not name.lower().endswith((".xml", ".xml.gz")):
        raise InputError("A sitemap is XML: name a file that ends in .xml or .xml.gz.")
    with open_workspace() as workspace:
        built = build_sitemap(workspace, site, name)
    if output is None and len(built.files) > 1:
        raise InputError(f"This sitemap takes {len(built.files)} files. Name the first, as in: --output sitemap.xml")
    for file_name, write in built.files.items():
        if output:
            export(output.with_name(file_name), write)
            remark(f"Wrote {output.with_name(file_name)}")
        else:
            write(sys.stdout.buffer)
            sys.stdout.flush()
    remark(f"The sitemap lists {counted(built.pages, 'page')}.")
    for caveat in built.caveats:
        remark(f"Warning: {caveat}")
