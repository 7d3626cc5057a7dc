"""`arpent docs export`."""

from pathlib import Path
from typing import Annotated

import typer

from arpent.core.text import counted, one_line
from arpent.tabular.export.json import to_json
from arpent.ui.cli.docs_options import JsonLinesOption, LlmsFullOption, OutOption


def export(
    products: Annotated[list[str] | None, typer.Argument(metavar="PRODUCT...", help="Default: all.")] = None,
    out: OutOption = Path("harvest"),
    llms_full: LlmsFullOption = False,
    as_json: JsonLinesOption = False,
) -> None:
    """Write products' folders from the database, with no request."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions.export import export_products

    with open_workspace() as workspace:
        for result in export_products(workspace, products or (), out, llms_full=llms_full):
            sentence = f"{result.product}: {counted(result.pages, 'page')} in {result.folder}"
            typer.echo(to_json(result) if as_json else one_line(sentence))
