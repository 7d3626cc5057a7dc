"""The sitemap that arpent writes for a site."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO


@dataclass(frozen=True, slots=True)
class SitemapPage:
    """The fields are those of `arpent sitemap --json`."""

    url: str
    in_sitemap: bool  # the site's own sitemap already lists it


@dataclass(frozen=True, slots=True)
class Sitemap:
    files: Mapping[str, Callable[[BinaryIO], None]]  # what writes each, by its name; an index comes last
    pages: int
    caveats: Sequence[str]
