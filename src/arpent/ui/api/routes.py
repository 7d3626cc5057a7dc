"""All that is under /api."""

from dataclasses import dataclass

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPBearer

from arpent.accounts.actions.logins import has_users
from arpent.accounts.models import Role
from arpent.ui.api import (
    accounts,
    alerts,
    crawls,
    docs,
    google,
    harvests,
    jobs,
    keywords,
    listings,
    logs,
    pages,
    reports,
    site_moves,
    sites,
    speed,
    suggestions,
)
from arpent.ui.server.caller import CurrentUser


@dataclass(frozen=True, slots=True)
class Fault:
    detail: str


@dataclass(frozen=True, slots=True)
class Caller:
    """All are null on a server with no login."""

    user: str | None
    organisation: str | None
    role: Role | None


# The gate checks the token. This only puts it in the description.
_BEARER = HTTPBearer(auto_error=False, description="From `arpent admin token add USER`. Not needed with no user.")

router = APIRouter(prefix="/api", responses={"4XX": {"model": Fault, "description": "Refused, with the cause"}})


@router.get("/health", status_code=204, tags=["Server"])
def check_health(request: Request) -> None:
    """Needs no token. A 503 says that the database does not answer."""
    has_users(request.app.state.workspace)


@router.get("/me", tags=["Server"], dependencies=[Depends(_BEARER)])
def get_caller(user: CurrentUser) -> Caller:
    return Caller(user.name, user.organisation_name, user.role) if user else Caller(None, None, None)


for part in (
    accounts,
    sites,
    crawls,
    pages,
    listings,
    suggestions,
    reports,
    site_moves,
    keywords,
    google,
    logs,
    speed,
    harvests,
    docs,
    jobs,
    alerts,
):
    router.include_router(part.router, dependencies=[Depends(_BEARER)])
