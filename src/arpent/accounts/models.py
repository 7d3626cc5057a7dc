"""Who may use a server: organisations, their users, and the users' API tokens."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    """What a user may do, from the least to the most."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"

    def covers(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    organisation: int
    organisation_name: str
    created_at: str
    role: Role


@dataclass(frozen=True, slots=True)
class Token:
    """An API token. Its secret is shown once, and only a digest of it is stored."""

    id: int
    user: str
    label: str
    created_at: str
    expires_at: str | None
