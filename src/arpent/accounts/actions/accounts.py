"""Manage organisations, users and API tokens. These see every organisation: a server looks users up in `team`."""

import re
import secrets

from arpent.accounts import store
from arpent.accounts.actions.logins import hash_password
from arpent.accounts.models import Role, Token, User
from arpent.core import limits
from arpent.core.clock import in_days
from arpent.core.errors import BusyError, InputError, NotFoundError, check_between
from arpent.core.messages import CommandHint, Message, Plural, sentences
from arpent.core.organisations import DEFAULT_ORGANISATION, Organisation, account_name
from arpent.core.text import digest, one_line
from arpent.db.workspace import Workspace, delete_organisation, insert_organisation, read_organisations
from arpent.jobs.store.jobs import count_by_state

_NAME = re.compile(rf"\w[\w.@+-]{{0,{limits.NAME_LENGTH - 1}}}")
_TOKEN_PREFIX = "arpent_"  # lets a scanner of secrets know one
_MAX_TOKEN_DAYS = 3650


def list_organisations(workspace: Workspace) -> list[Organisation]:
    return read_organisations(workspace.database)


def add_organisation(workspace: Workspace, name: str) -> Organisation:
    name = _checked_name(name)
    if not insert_organisation(workspace.database, name):
        raise InputError(Message("There is already an organisation named {name}.", name=name))
    return known_organisation(workspace, name)


def known_organisation(workspace: Workspace, name: str) -> Organisation:
    for organisation in list_organisations(workspace):
        if organisation.name == account_name(name):
            return organisation
    missing = Message("There is no organisation named {name}.", name=repr(name))
    raise NotFoundError(sentences(missing, CommandHint("`arpent admin org list` lists them.")))


def remove_organisation(workspace: Workspace, name: str, *, with_contents: bool) -> Organisation:
    """Deletes an organisation. `with_contents` consents to the loss of its users and of all that it has stored."""
    found = known_organisation(workspace, name)
    if found.name == DEFAULT_ORGANISATION:
        raise InputError(Message("The default organisation cannot be removed: the command line acts for it."))
    if any(state.is_active and count for state, count in count_by_state(workspace.database, found.id).items()):
        busy = Message("{name} has jobs that have not ended.", name=found.name)
        raise BusyError(sentences(busy, CommandHint("See: arpent --org {name} jobs", name=found.name)))
    if not with_contents and (found.users or found.sites or found.products):
        held = Message(
            "{name} has {users}, {sites} and {products}.",
            name=found.name,
            users=Plural("{count} user|{count} users", count=found.users),
            sites=Plural("{count} site|{count} sites", count=found.sites),
            products=Plural("{count} product|{count} products", count=found.products),
        )
        raise InputError(sentences(held, CommandHint("To delete them all for good, add --yes.")))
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


def add_user(workspace: Workspace, name: str, password: str, role: Role = Role.OWNER) -> User:
    """Adds a user to the workspace's organisation. A name is unique across them all, so a login needs no more."""
    name = _checked_name(name)
    if role != Role.OWNER and all(user.organisation != workspace.organisation for user in list_users(workspace)):
        raise InputError(Message("The first user of an organisation must be an owner."))
    if not store.insert_user(workspace.database, workspace.organisation, name, _checked_hash(password), role):
        raise _taken(name)
    return known_user(workspace, name)


def known_user(workspace: Workspace, name: str) -> User:
    if found := store.find_user(workspace.database, account_name(name)):
        return found[0]
    missing = Message("There is no user named {name}.", name=repr(name))
    raise NotFoundError(sentences(missing, CommandHint("`arpent admin user list` lists them.")))


def change_role(workspace: Workspace, name: str, role: Role) -> User:
    """Changes a user's role, which the next request of any session or token follows."""
    user = known_user(workspace, name)
    if not store.replace_role(workspace.database, user, role):
        raise last_owner(user)
    return known_user(workspace, name)


def last_owner(user: User) -> InputError:
    return InputError(Message("{name} is the only owner. Make another user an owner first.", name=user.name))


def change_password(workspace: Workspace, name: str, password: str) -> User:
    """Changes the password, ends the user's sessions, and lifts the wait after failed logins. Tokens stay."""
    user = known_user(workspace, name)
    store.replace_password(workspace.database, user, _checked_hash(password))
    store.forget_attempts(workspace.database, digest(user.name))
    return user


def remove_user(workspace: Workspace, name: str) -> User:
    """Deletes a user, with their sessions and tokens. What the organisation has stored stays."""
    user = known_user(workspace, name)
    if not store.delete_user(workspace.database, user, even_if_alone=True):
        raise last_owner(user)
    return user


def list_tokens(workspace: Workspace) -> list[Token]:
    return store.read_tokens(workspace.database)


def add_token(workspace: Workspace, user: str, label: str = "", days: int | None = None) -> tuple[Token, str]:
    """Makes a token, and gives it with its secret, which cannot be read again. With no `days`, it never expires."""
    label, secret = one_line(label), _TOKEN_PREFIX + secrets.token_urlsafe(32)
    if len(label) > limits.NAME_LENGTH:
        raise InputError(Message("A label may have {count} characters at most.", count=limits.NAME_LENGTH))
    if days is not None:
        check_between(Message("The number of days"), days, 1, _MAX_TOKEN_DAYS)
    found, expires_at = known_user(workspace, user), in_days(days) if days else None
    return store.insert_token(workspace.database, found, digest(secret), label, expires_at), secret


def remove_token(workspace: Workspace, id: int) -> Token:
    for token in list_tokens(workspace):
        if token.id == id:
            store.delete_token(workspace.database, token)
            return token
    missing = Message("There is no token {id}.", id=str(id))
    raise NotFoundError(sentences(missing, CommandHint("`arpent admin token list` lists them.")))


def check_new_password(password: str) -> None:
    least, most = limits.PASSWORD_MIN, limits.PASSWORD_MAX
    if not least <= len(password) <= most:
        raise InputError(Message("A password must have {least} to {most} characters.", least=least, most=most))


def _checked_name(typed: str) -> str:
    if not _NAME.fullmatch(name := account_name(typed)):
        raise InputError(
            Message(
                "{typed} cannot be a name. Use up to {count} letters, digits "
                "and . _ @ + -, starting with a letter or a digit.",
                typed=repr(typed[: limits.NAME_LENGTH]),
                count=limits.NAME_LENGTH,
            )
        )
    return name


def _checked_hash(password: str) -> str:
    check_new_password(password)
    return hash_password(password)


def _taken(name: str) -> InputError:
    hint = CommandHint("To change the password: arpent admin user password {name}", name=name)
    return InputError(sentences(Message("There is already a user named {name}.", name=name), hint))
