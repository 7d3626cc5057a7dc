"""What makes a report an organisation's own, and the links by which its clients read one."""

from dataclasses import dataclass

LOGO_BYTES = 2_000_000
DEFAULT_DAYS, MAX_DAYS = 30, 365
LINKS_OF_A_SITE = 100
SHARED_PATH = "/shared/"


@dataclass(frozen=True, slots=True)
class Brand:
    name: str | None = None
    colour: str | None = None  # `#rrggbb`
    logo: str | None = None  # a `data:` URL


@dataclass(frozen=True, slots=True)
class SharedReport:
    id: int
    site: str
    label: str
    lang: str
    created_at: str
    expires_at: str
    url: str | None = None  # known only when it is made
