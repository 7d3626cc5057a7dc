"""Who may use a server: organisations, their users, and the users' API tokens."""

import unicodedata
from dataclasses import dataclass

from arpent.core.text import one_line

DEFAULT_ORGANISATION = "default"


@dataclass(frozen=True, slots=True)
class Organisation:
    id: int
    name: str
    users: int
    sites: int
    products: int


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    organisation: int
    organisation_name: str
    created_at: str


@dataclass(frozen=True, slots=True)
class Token:
    """Its secret is shown once, and only a digest of it is stored."""

    id: int
    user: str
    label: str
    created_at: str


def account_name(typed: str) -> str:
    return unicodedata.normalize("NFKC", one_line(typed)).lower()
