"""An organisation, which owns all that is stored, and how it is named."""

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


def account_name(typed: str) -> str:
    return unicodedata.normalize("NFKC", one_line(typed)).lower()
