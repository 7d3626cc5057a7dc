"""`arpent google`: signing in to Search Console."""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.core.text import one_line
from arpent.search_console.models import Consent, SignIn
from arpent.tabular.export.json import to_json
from arpent.ui.cli.output import JsonOption, remark

if TYPE_CHECKING:
    from arpent.search_console.actions.sign_in import Offer

app = typer.Typer(no_args_is_help=True, help="Sign in to Google, so that arpent can read Search Console.")


@app.command()
def login(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="Your OAuth client's client_secret.json, or a service account's key. Default: the last client.",
        ),
    ] = None,
    account: Annotated[
        str | None, typer.Option(metavar="EMAIL", help="The account for Google to offer, which `status` then shows.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Sign in with your own Google account. arpent asks only to read Search Console."""
    import webbrowser

    from arpent.db.workspace import open_workspace
    from arpent.search_console.actions.sign_in import sign_in_here

    def ask(consent: Consent, offer: "Offer") -> None:
        typer.echo(f"Open this link, and allow the access:\n\n{consent.url}\n", err=True)
        remark(
            "If your browser is on another machine, it ends on a page that does not load. "
            "Paste that page's address here, and press Enter."
        )
        threading.Thread(target=_read_pasted, args=(offer,), daemon=True).start()
        if not no_browser:  # on a thread, since some browsers keep their caller waiting
            threading.Thread(target=webbrowser.open, args=(consent.url,), daemon=True).start()

    with open_workspace() as workspace:
        _show(sign_in_here(workspace, file, account, ask), as_json=as_json)


@app.command()
def status(as_json: JsonOption = False) -> None:
    """Say who is signed in, and which properties they can read. The exit code is 1 if a sync would not work."""
    from arpent.db.workspace import open_workspace
    from arpent.search_console.actions.sign_in import sign_in_status

    with open_workspace() as workspace:
        found = sign_in_status(workspace, ask_google=True)
    _show(found, as_json=as_json)
    if found.properties is None:
        raise typer.Exit(1)


@app.command()
def logout(as_json: JsonOption = False) -> None:
    """Revoke the token and forget it. The days that are stored stay."""
    from arpent.db.workspace import open_workspace
    from arpent.search_console.actions.sign_in import sign_out

    with open_workspace() as workspace:
        done = sign_out(workspace)
    typer.echo(to_json(done, indent=2) if as_json else one_line(done.message))


def _read_pasted(offer: "Offer") -> None:
    """Reads beneath `sys.stdin`, whose lock a waiting thread would still hold when Python exits."""
    with suppress(OSError, ValueError, AttributeError), os.fdopen(sys.stdin.fileno(), "rb", 0, closefd=False) as lines:
        for line in filter(bytes.strip, lines):
            if offer(line.decode(errors="replace")):
                return
            remark("That is not Google's answer to this sign-in. Paste the whole address.")


def _show(found: SignIn, *, as_json: bool) -> None:
    if as_json:
        typer.echo(to_json(found, indent=2))
    elif not found.signed_in:
        typer.echo("Nobody is signed in to Google. Start with: arpent google login client_secret.json")
    else:
        who = f" as {found.account}" if found.account else ""
        project = f", through the project {found.project}" if found.project else ""
        typer.echo(f"Signed in to Google{who}{project}, since {(found.since or '')[:10]}.")
        typer.echo(one_line(found.problem or ("It can read:" if found.properties else "It can read no property.")))
        for name in found.properties or ():
            typer.echo(f"  {one_line(name)}")
