"""`arpent report`."""

from pathlib import Path
from typing import Annotated

import typer

from arpent.core.errors import InputError
from arpent.ui.cli.output import SiteArgument, remark


def report(
    site: SiteArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="Write to this file.")],
    lang: Annotated[str, typer.Option(metavar="en|fr", help="The report's language.")] = "en",
) -> None:
    """Write one HTML file for a client: what to fix first, what changed, and the keyword map."""
    from arpent.audits.actions.report import build_report
    from arpent.db.workspace import open_workspace
    from arpent.tabular.export.files import export
    from arpent.ui.i18n import translator
    from arpent.ui.report import report_html

    words = translator(lang)
    if output.suffix.lower() in (".pdf", ".xlsx", ".csv", ".docx", ".json"):
        raise InputError("The report is HTML: name a file that ends in .html. For a PDF, print it from a browser.")
    with open_workspace() as workspace:
        html = report_html(build_report(workspace, site), words)
    export(output, lambda file: file.writelines([html.encode()]))
    remark(f"Wrote {output}")
