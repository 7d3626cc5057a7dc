"""The users of the caller's organisation, and the caller's own password and tokens."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from arpent.accounts.actions import accounts, team
from arpent.accounts.models import Role, Token, User
from arpent.core.paging import Paged
from arpent.ui.api.parameters import Body, Stretch, paged
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CallerAddress, CurrentWorkspace, LoggedInUser

router = APIRouter(tags=["Accounts"])

_Role = Annotated[Role, Field(strict=False)]


class NewUser(Body):
    name: Text
    password: str
    role: _Role = Role.VIEWER


class UserChange(Body):
    role: _Role | None = None
    password: str | None = None
    """Ends the user's sessions."""


class NewPassword(Body):
    password: str
    """The present one."""
    new_password: str


class NewToken(Body):
    password: str
    """The caller's own, so that a token cannot prolong itself."""
    label: Text = ""
    days: int | None = None
    """After which it expires. With none, it lasts until it is revoked."""


@dataclass(frozen=True, slots=True)
class MadeToken:
    id: int
    token: str
    expires_at: str | None


@router.get("/users")
def list_users(workspace: CurrentWorkspace, window: Stretch) -> Paged[User]:
    return paged(team.list_members(workspace), window)


@router.post("/users", status_code=201)
def add_user(workspace: CurrentWorkspace, body: NewUser) -> User:
    return accounts.add_user(workspace, body.name, body.password, body.role)


@router.patch("/users/{user_id}")
def change_user(workspace: CurrentWorkspace, user_id: int, body: UserChange) -> User:
    return team.change_member(workspace, user_id, body.role, body.password)


@router.delete("/users/{user_id}", status_code=204)
def remove_user(workspace: CurrentWorkspace, user_id: int) -> None:
    team.remove_member(workspace, user_id)


@router.put("/account/password", status_code=204)
def change_password(workspace: CurrentWorkspace, user: LoggedInUser, address: CallerAddress, body: NewPassword) -> None:
    """Ends the caller's sessions. Tokens stay."""
    team.confirm_password(workspace, user, body.password, address)
    accounts.change_password(workspace, user.name, body.new_password)


@router.get("/account/tokens")
def list_tokens(workspace: CurrentWorkspace, user: LoggedInUser, window: Stretch) -> Paged[Token]:
    return paged(team.own_tokens(workspace, user), window)


@router.post("/account/tokens", status_code=201)
def add_token(workspace: CurrentWorkspace, user: LoggedInUser, address: CallerAddress, body: NewToken) -> MadeToken:
    """The `token` is given only here."""
    team.confirm_password(workspace, user, body.password, address)
    token, secret = accounts.add_token(workspace, user.name, body.label, body.days)
    return MadeToken(token.id, secret, token.expires_at)


@router.delete("/account/tokens/{token_id}", status_code=204)
def remove_token(workspace: CurrentWorkspace, user: LoggedInUser, token_id: int) -> None:
    team.remove_own_token(workspace, user, token_id)
