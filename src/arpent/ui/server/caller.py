"""Who is calling, as the gate found out."""

from typing import Annotated

from fastapi import Depends, Request

from arpent.accounts.models import User
from arpent.db.workspace import Workspace


class StrangerError(Exception):
    """The caller has to log in, or to show a token."""


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace | None = request.state.workspace
    if workspace is None:
        raise StrangerError
    return workspace


async def _user(request: Request) -> User | None:
    user: User | None = request.state.user
    return user


CurrentWorkspace = Annotated[Workspace, Depends(_workspace)]
CurrentUser = Annotated[User | None, Depends(_user)]  # None with no login, and for a stranger on an open path
