"""Who may use a server: organisations, their users, and the users' API tokens."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    organisation: int
    organisation_name: str
    created_at: str


@dataclass(frozen=True, slots=True)
class Token:
    """An API token. Its secret is shown once, and only a digest of it is stored."""

    id: int
    user: str
    label: str
    created_at: str
