"""`arpent serve`."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.core.limits import DEFAULT_JOBS
from arpent.ui.cli.jobs import say
from arpent.ui.cli.output import remark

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
    from arpent.ui.server.app import create_app
    from arpent.ui.server.listening import address_of, http_server

    server = http_server(create_app(workspace, host))
    with run_worker(workspace, jobs, say) if jobs else nullcontext(), suppress(KeyboardInterrupt):
        address, public = address_of(listener), workspace.settings.public_url
        remark(f"arpent is ready at {address}{f', for {public}' if public else ''} (Ctrl-C stops it)")
        server.run([listener])
    remark("Stopped. Unfinished jobs are back in the queue." if jobs else "Stopped.")
