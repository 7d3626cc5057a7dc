"""Which search and AI crawlers a site's robots.txt lets in."""

from dataclasses import dataclass
from enum import StrEnum, auto

from arpent.sites.crawlers import CrawlerUse as CrawlerUse


class Access(StrEnum):
    ALLOWED = auto()
    PARTLY = auto()
    BLOCKED = auto()
    UNKNOWN = auto()  # robots.txt was not read


@dataclass(frozen=True, slots=True)
class CrawlerAccess:
    name: str  # its token in robots.txt
    owner: str
    use: CrawlerUse
    access: Access
    blocked_pages: int | None  # of the known pages that are meant for search
