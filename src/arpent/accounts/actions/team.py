"""Manage the users of one organisation, and a user's own password and tokens. A server may offer these."""

from arpent.accounts import store
from arpent.accounts.actions import accounts
from arpent.accounts.actions.logins import check_password
from arpent.accounts.models import Role, Token, User
from arpent.core.errors import InputError, LoginError, NotFoundError, TooManyAttemptsError
from arpent.core.messages import Message
from arpent.db.workspace import Workspace


def list_members(workspace: Workspace) -> list[User]:
    return [user for user in store.read_users(workspace.database) if user.organisation == workspace.organisation]


def known_member(workspace: Workspace, id: int) -> User:
    if found := next((user for user in list_members(workspace) if user.id == id), None):
        return found
    raise NotFoundError(Message("There is no such user."))


def change_member(workspace: Workspace, id: int, role: Role | None = None, password: str | None = None) -> User:
    """Gives a member another role, another password, or both. If either is refused, neither changes."""
    user = known_member(workspace, id)
    if password is not None:
        accounts.check_new_password(password)
    if role:
        user = accounts.change_role(workspace, user.name, role)
    return user if password is None else accounts.change_password(workspace, user.name, password)


def remove_member(workspace: Workspace, id: int) -> User:
    user = known_member(workspace, id)
    if not store.delete_user(workspace.database, user, even_if_alone=False):
        raise accounts.last_owner(user)
    return user


def confirm_password(workspace: Workspace, user: User, password: str, address: str) -> None:
    """Checks that the caller is the user, and not someone who holds a session or a token. Failures count as logins'."""
    try:
        check_password(workspace, user.name, password, address)
    except TooManyAttemptsError:
        raise
    except LoginError:
        raise InputError(Message("That is not your password.")) from None


def own_tokens(workspace: Workspace, user: User) -> list[Token]:
    return [token for token in store.read_tokens(workspace.database) if token.user == user.name]


def remove_own_token(workspace: Workspace, user: User, id: int) -> None:
    token = next((token for token in own_tokens(workspace, user) if token.id == id), None)
    if token is None:
        raise NotFoundError(Message("There is no token {id}.", id=str(id)))
    store.delete_token(workspace.database, token)
