"""`arpent admin`, for organisations, users and API tokens, and `arpent database`."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from arpent.accounts.models import Role
from arpent.core import limits
from arpent.core.errors import InputError
from arpent.core.text import counted
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import Format, JsonOption, Listing, emit, remark

app = typer.Typer(no_args_is_help=True, help="Manage organisations, users and API tokens.")
organisations = typer.Typer(no_args_is_help=True, help="Each has its own sites, products, jobs and lessons.")
users = typer.Typer(no_args_is_help=True, help="Once there is one, the web app and the API need a login.")
tokens = typer.Typer(no_args_is_help=True, help="A token lets a program use the API as a user.")
for name, group in (("org", organisations), ("user", users), ("token", tokens)):
    app.add_typer(group, name=name)

_Name = Annotated[str, typer.Argument(metavar="NAME")]


@organisations.command("add")
def add_organisation(name: _Name) -> None:
    """Add an organisation."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        name = accounts.add_organisation(workspace, name).name
    typer.echo(f"Added {name}. Give it a user with: arpent admin user add NAME --org {name}")


@organisations.command("list")
def list_organisations(as_json: JsonOption = False) -> None:
    """List the organisations."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        rows = [(each.name, each.users, each.sites, each.products) for each in accounts.list_organisations(workspace)]
    _show(["name", "users", "sites", "products"], rows, "", as_json=as_json)


@organisations.command("remove")
def remove_organisation(
    name: _Name, yes: Annotated[bool, typer.Option("--yes", help="Needed unless it is empty.")] = False
) -> None:
    """Delete an organisation, with its users and all that it has stored."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        typer.echo(f"Removed {accounts.remove_organisation(workspace, name, with_contents=yes).name}")


@users.command("add")
def add_user(name: _Name, role: Annotated[Role, typer.Option(help="What the user may do.")] = Role.OWNER) -> None:
    """Add a user to the organisation of --org. The password is asked for, or read from standard input."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        user = accounts.add_user(workspace, accounts.free_user_name(workspace, name), _password(), role)
    typer.echo(f"Added {user.name} to {user.organisation_name}, as {user.role}.")


@users.command("list")
def list_users(as_json: JsonOption = False) -> None:
    """List the users of every organisation."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        found = accounts.list_users(workspace)
    rows = [(each.name, each.organisation_name, each.created_at, each.role) for each in found]
    when_empty = "No user, so `arpent serve` needs no login. Add one with: arpent admin user add NAME"
    _show(["name", "organisation", "created_at", "role"], rows, when_empty, as_json=as_json)


@users.command()
def password(name: _Name) -> None:
    """Change a user's password, and log the user out everywhere. It is asked for, or read from standard input."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        user = accounts.change_password(workspace, accounts.known_user(workspace, name).name, _password())
    typer.echo(f"Changed the password of {user.name}.")


@users.command("role")
def change_role(name: _Name, role: Annotated[Role, typer.Argument(metavar="ROLE")]) -> None:
    """Make a user an owner, an editor or a viewer, at once."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        user = accounts.change_role(workspace, name, role)
    typer.echo(f"The role of {user.name} is now {user.role}.")


@users.command("remove")
def remove_user(name: _Name) -> None:
    """Remove a user, with the user's sessions and tokens."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        typer.echo(f"Removed {accounts.remove_user(workspace, name).name}")
        if not accounts.list_users(workspace):
            remark("That was the last user. A running server lets nobody in until it is started again, on loopback.")


@tokens.command("add")
def add_token(
    user: Annotated[str, typer.Argument(metavar="USER")],
    label: Annotated[str, typer.Option(metavar="TEXT", help="What it is for.")] = "",
    days: Annotated[int | None, typer.Option(metavar="N", help="Let it expire after this many days.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Make a token, and print it. It cannot be shown again."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        token, secret = accounts.add_token(workspace, user, label, days)
    made = {"id": token.id, "user": token.user, "token": secret, "expires_at": token.expires_at}
    typer.echo(to_json(made) if as_json else secret)
    remark(f"That is token {token.id}, of {token.user}. Keep it now: it cannot be shown again.")


@tokens.command("list")
def list_tokens(as_json: JsonOption = False) -> None:
    """List the tokens, without their secrets."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        found = accounts.list_tokens(workspace)
    rows = [(each.id, each.user, each.label, each.created_at, each.expires_at) for each in found]
    when_empty = "No token. Make one with: arpent admin token add USER"
    _show(["id", "user", "label", "created_at", "expires_at"], rows, when_empty, as_json=as_json)


@tokens.command("remove")
def remove_token(token_id: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Revoke a token, at once."""
    from arpent.accounts.actions import accounts
    from arpent.db.workspace import open_workspace

    with open_workspace() as workspace:
        token = accounts.remove_token(workspace, token_id)
    typer.echo(f"Removed token {token.id}, of {token.user}.")


def _password() -> str:
    """Never an argument, which the machine's other users could read in the list of processes."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        return sys.stdin.buffer.readline(4 * limits.PASSWORD_MAX + 4).decode().rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError("The password on standard input must be UTF-8 text.") from None


def _show(columns: list[str], rows: Sequence[Sequence[str | int | None]], when_empty: str, *, as_json: bool) -> None:
    listing = Listing(
        records=lambda: [dict(zip(columns, row, strict=True)) for row in rows],
        table=lambda: Table("", [name.replace("_", " ").capitalize() for name in columns], rows),
        when_empty=when_empty,
    )
    emit(listing, Format.JSON if as_json else None, None)


database = typer.Typer(no_args_is_help=True, help="Move what is stored to PostgreSQL.")


@database.command()
def copy() -> None:
    """Copy the SQLite database of ARPENT_HOME into the empty database of ARPENT_DATABASE_URL."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.database import copy_to_postgresql

    with open_workspace() as workspace:
        typer.echo(f"Copied {counted(copy_to_postgresql(workspace), 'row')}. The SQLite file stays where it is.")
