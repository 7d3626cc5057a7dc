"""The commands that run a server: `serve`, `demo` and `mcp`."""

from contextlib import suppress
from dataclasses import asdict
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.core.errors import InputError
from arpent.core.limits import DEFAULT_JOBS
from arpent.tabular.export.json import to_json
from arpent.ui.cli.jobs import say
from arpent.ui.cli.output import JsonOption, remark

if TYPE_CHECKING:
    from socket import socket

    from arpent.db.workspace import Workspace

HOST, PORT = "127.0.0.1", 8000
PortOption = Annotated[int, typer.Option(metavar="N", help="0 takes any free port.")]


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="Any but loopback needs a user: see `arpent admin`.")] = HOST,
    port: PortOption = PORT,
    jobs: Annotated[
        int, typer.Option(metavar="N", help="Jobs at once. 0 leaves them to `arpent worker`.")
    ] = DEFAULT_JOBS,
) -> None:
    """Run the web app, the API and a worker, until stopped."""
    from arpent.db.workspace import open_workspace
    from arpent.ui.server.listening import listening

    with open_workspace() as workspace, listening(workspace, host, port) as listener:
        serve_until_stopped(workspace, host, listener, jobs)


def serve_until_stopped(workspace: "Workspace", host: str, listener: "socket", jobs: int = DEFAULT_JOBS) -> None:
    from contextlib import nullcontext

    from arpent.jobs.actions.jobs import run_worker
    from arpent.ui.advice import translate
    from arpent.ui.server.app import create_app
    from arpent.ui.server.listening import address_of, http_server

    server = http_server(create_app(workspace, host))
    with run_worker(workspace, jobs, say, translate) if jobs else nullcontext(), suppress(KeyboardInterrupt):
        address, public = address_of(listener), workspace.settings.public_url
        remark(f"arpent is ready at {address}{f', for {public}' if public else ''} (Ctrl-C stops it)")
        server.run([listener])
    remark("Stopped. Unfinished jobs are back in the queue." if jobs else "Stopped.")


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
            _run_demo(workspace, as_json=as_json)
            if not as_json:
                remark("\nSee these results in the web app: arpent demo --serve")
                remark("Then try your own: arpent audit SITE, or arpent docs resolve VENDOR")
            return
        from arpent.ui.server.listening import listening

        with listening(workspace, HOST, port) as listener:  # first, so that a port in use costs no wait
            _run_demo(workspace, as_json=as_json)
            with with_demo_sites(workspace) as reaching:
                serve_until_stopped(reaching, HOST, listener)


def _run_demo(workspace: "Workspace", *, as_json: bool) -> None:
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


def mcp() -> None:
    """Serve tools to a coding assistant, over standard input and output."""
    if find_spec("mcp") is None:
        raise InputError("The MCP server needs an extra: pip install 'arpent[mcp]'")
    from arpent.db.workspace import open_workspace
    from arpent.ui.mcp.server import build_server

    with open_workspace() as workspace:
        build_server(workspace).run("stdio")
