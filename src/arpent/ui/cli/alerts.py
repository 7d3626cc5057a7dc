"""`arpent alerts`."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

from arpent.alerts.models import Channel, Delivery
from arpent.core.text import one_line
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, emit, remark

_Id = Annotated[int, typer.Argument(metavar="ID", help="The channel's, from `arpent alerts list`.")]

app = typer.Typer(no_args_is_help=True, help="Be told when a scheduled run finds a new error, or cannot see its site.")


@app.command()
def add(
    to: Annotated[str, typer.Argument(metavar="ADDRESS", help="An e-mail address, or a webhook's URL.")],
    site: Annotated[str | None, typer.Option("--site", metavar="SITE", help="Only this site's alerts.")] = None,
    lang: Annotated[str, typer.Option(metavar="en|fr", help="The language of the alerts.")] = "en",
    as_json: JsonOption = False,
) -> None:
    """Send alerts to an e-mail address or a webhook."""
    from arpent.alerts.actions import add_channel
    from arpent.db.workspace import open_workspace
    from arpent.ui.i18n import translator

    with open_workspace() as workspace:
        channel = add_channel(workspace, to, site, translator(lang).lang, allow_private=True)
    if as_json:
        typer.echo(to_json(channel))
        return
    typer.echo(f"Channel {channel.id} sends alerts to {channel.to}. Try it with: arpent alerts test {channel.id}")
    if channel.secret:
        typer.echo(f"Its requests are signed with this secret, which is shown only now: {channel.secret}")


@app.command("list")
def list_(format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """List the channels."""
    from arpent.alerts.actions import list_channels
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        names = [each.name for each in fields(Channel) if each.name != "secret"]
        empty = "No channel yet. Start with: arpent alerts add you@example.com"
        _show("Channels", list_channels(workspace), names, names, empty, Format.JSON if as_json else format, output)


@app.command()
def log(format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """List the alerts, newest first, and how each delivery went."""
    from arpent.alerts.actions import list_deliveries
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        rows, names = list_deliveries(workspace).items, [each.name for each in fields(Delivery)]
    shown = ["created_at", "to", "title", "state", "error"]
    _show("Alerts", rows, names, shown, "No alert has been raised.", Format.JSON if as_json else format, output)


@app.command()
def test(id: _Id) -> None:
    """Send a test now, with any alert that is waiting for another try."""
    from arpent.alerts.actions import send_test
    from arpent.db.workspace import open_workspace
    from arpent.ui.advice import translate

    with open_workspace() as workspace:
        delivery = send_test(workspace, id, translate)
    if delivery.error:
        remark(delivery.error)
        raise typer.Exit(1)
    typer.echo(one_line(f"Sent to {delivery.to}."))


@app.command()
def remove(id: _Id) -> None:
    """Remove a channel, with its alerts."""
    from arpent.alerts.actions import remove_channel
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        typer.echo(f"Alerts no longer go to {remove_channel(workspace, id).to}.")


def _show(
    title: str,
    rows: Sequence[object],
    exported: list[str],
    shown: list[str],
    when_empty: str,
    format: Format | None,
    output: Path | None,
) -> None:
    def table(names: list[str]) -> Table:
        return Table(title, names, ([getattr(row, name) for name in names] for row in rows))

    emit(Listing(lambda: rows, lambda: table(exported), lambda: table(shown), when_empty=when_empty), format, output)
