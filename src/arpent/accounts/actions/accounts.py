"""Manage organisations, users and API tokens. For whoever runs the machine: no server may offer it."""

import re
import secrets

from arpent.accounts import store
from arpent.accounts.actions.logins import digest, hash_password
from arpent.accounts.models import Token, User
from arpent.core import limits
from arpent.core.errors import BusyError, InputError, NotFoundError
from arpent.core.organisations import DEFAULT_ORGANISATION, Organisation, account_name
from arpent.core.text import counted, one_line
from arpent.db.workspace import Workspace, delete_organisation, insert_organisation, read_organisations
from arpent.jobs.store.jobs import count_by_state

_NAME = re.compile(rf"\w[\w.@+-]{{0,{limits.NAME_LENGTH - 1}}}")
_TOKEN_PREFIX = "arpent_"  # lets a scanner of secrets know one


def list_organisations(workspace: Workspace) -> list[Organisation]:
    return read_organisations(workspace.database)


def add_organisation(workspace: Workspace, name: str) -> Organisation:
    name = _checked_name(name)
    if not insert_organisation(workspace.database, name):
        raise InputError(f"There is already an organisation named {name}.")
    return known_organisation(workspace, name)


def known_organisation(workspace: Workspace, name: str) -> Organisation:
    for organisation in list_organisations(workspace):
        if organisation.name == account_name(name):
            return organisation
    raise NotFoundError(f"There is no organisation named {name!r}. `arpent admin org list` lists them.")


def remove_organisation(workspace: Workspace, name: str, *, with_contents: bool) -> Organisation:
    """Deletes an organisation. `with_contents` consents to the loss of its users and of all that it has stored."""
    found = known_organisation(workspace, name)
    if found.name == DEFAULT_ORGANISATION:
        raise InputError("The default organisation cannot be removed: the command line acts for it.")
    if any(state.is_active and count for state, count in count_by_state(workspace.database, found.id).items()):
        raise BusyError(f"{found.name} has jobs that have not ended. See: arpent --org {found.name} jobs")
    if not with_contents and (found.users or found.sites or found.products):
        users, sites = counted(found.users, "user"), counted(found.sites, "site")
        held = f"{users}, {sites} and {counted(found.products, 'product')}"
        raise InputError(f"{found.name} has {held}. To delete them all for good, add --yes.")
    delete_organisation(workspace.database, found.id)
    return found


def list_users(workspace: Workspace) -> list[User]:
    """Lists the users of every organisation."""
    return store.read_users(workspace.database)


def free_user_name(workspace: Workspace, name: str) -> str:
    """Checks that a name is valid and not taken, and gives it as it will be stored."""
    name = _checked_name(name)
    if store.find_user(workspace.database, name):
        raise _taken(name)
    return name


def add_user(workspace: Workspace, name: str, password: str) -> User:
    """Adds a user to the workspace's organisation. A name is unique across them all, so a login needs no more."""
    name = _checked_name(name)
    if not store.insert_user(workspace.database, workspace.organisation, name, _checked_hash(password)):
        raise _taken(name)
    return known_user(workspace, name)


def known_user(workspace: Workspace, name: str) -> User:
    if found := store.find_user(workspace.database, account_name(name)):
        return found[0]
    raise NotFoundError(f"There is no user named {name!r}. `arpent admin user list` lists them.")


def change_password(workspace: Workspace, name: str, password: str) -> User:
    """Changes the password, ends the user's sessions, and lifts the wait after failed logins. Tokens stay."""
    user = known_user(workspace, name)
    store.replace_password(workspace.database, user, _checked_hash(password))
    store.forget_attempts(workspace.database, digest(user.name))
    return user


def remove_user(workspace: Workspace, name: str) -> User:
    """Deletes a user, with their sessions and tokens. What the organisation has stored stays."""
    user = known_user(workspace, name)
    store.delete_user(workspace.database, user)
    return user


def list_tokens(workspace: Workspace) -> list[Token]:
    return store.read_tokens(workspace.database)


def add_token(workspace: Workspace, user: str, label: str = "") -> tuple[Token, str]:
    """Makes a token, and gives it with its secret, which cannot be read again."""
    label, secret = one_line(label), _TOKEN_PREFIX + secrets.token_urlsafe(32)
    if len(label) > limits.NAME_LENGTH:
        raise InputError(f"A label may have {limits.NAME_LENGTH} characters at most.")
    return store.insert_token(workspace.database, known_user(workspace, user), digest(secret), label), secret


def remove_token(workspace: Workspace, id: int) -> Token:
    for token in list_tokens(workspace):
        if token.id == id:
            store.delete_token(workspace.database, token)
            return token
    raise NotFoundError(f"There is no token {id}. `arpent admin token list` lists them.")


def _checked_name(typed: str) -> str:
    if not _NAME.fullmatch(name := account_name(typed)):
        raise InputError(
            f"{typed[: limits.NAME_LENGTH]!r} cannot be a name. Use up to {limits.NAME_LENGTH} letters, digits "
            "and . _ @ + -, starting with a letter or a digit."
        )
    return name


def _checked_hash(password: str) -> str:
    if not limits.PASSWORD_MIN <= len(password) <= limits.PASSWORD_MAX:
        raise InputError(f"A password must have {limits.PASSWORD_MIN} to {limits.PASSWORD_MAX:,} characters.")
    return hash_password(password)


def _taken(name: str) -> InputError:
    return InputError(
        f"There is already a user named {name}. To change the password: arpent admin user password {name}"
    )
