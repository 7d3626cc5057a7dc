"""`arpent demo`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.tabular.export.json import to_json
from arpent.ui.cli.output import JsonOption, remark
from arpent.ui.cli.serve import HOST, PORT, PortOption, serve_until_stopped

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Then run the web app on the results.")] = False,
    port: PortOption = PORT,
    as_json: JsonOption = False,
) -> None:
    """Audit a small built-in site and resolve a few built-in vendors, with no network."""
    from arpent.db.workspace import open_workspace
    from arpent.demo.actions import with_demo_sites

    with open_workspace() as workspace:
        if not serve:
            _run(workspace, as_json=as_json)
            return
        from arpent.ui.server.listening import listening

        with listening(workspace, HOST, port) as listener:  # first, so that a port in use costs no wait
            _run(workspace, as_json=as_json)
            with with_demo_sites(workspace) as reaching:
                serve_until_stopped(reaching, HOST, listener)


def _run(workspace: "Workspace", *, as_json: bool) -> None:
    from arpent.demo.actions import audit_demo, resolve_demo
    from arpent.ui.cli.docs_results import show_result
    from arpent.ui.cli.progress import progress_bar
    from arpent.ui.cli.summary import show_summary

    remark("Resolving five made-up vendors and auditing a made-up tea shop, all served on this machine.")
    products = resolve_demo(workspace)
    with progress_bar() as on_progress:
        summary = audit_demo(workspace, on_progress)
    if as_json:
        typer.echo(to_json({**asdict(summary), "products": products}, indent=2))
        return
    for product in products:
        show_result(product, as_json=False)
    typer.echo()
    show_summary(summary, as_json=False)
