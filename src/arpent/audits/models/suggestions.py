"""Links and redirects that arpent suggests."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from arpent.core.messages import Message
from arpent.core.options import Option, Options


@dataclass(frozen=True, kw_only=True)
class SuggestedLinkFilters(Options):
    to: Annotated[
        str | None, Option(Message("To this page"), "Only links to this page, by its URL or path.", metavar="URL")
    ] = None


@dataclass(frozen=True, slots=True)
class SuggestedLink:
    """The fields are those of `arpent suggest links --json`."""

    source: str
    target: str
    anchor: str  # words of the source's text
    reason: str


class Server(StrEnum):
    NGINX = "nginx"
    APACHE = "apache"


@dataclass(frozen=True, slots=True)
class SuggestedRedirect:
    """The fields are those of `arpent suggest redirects --json`."""

    url: str
    target: str | None  # None when no page is close
    reason: str
    nginx: str | None = None  # the rule
    apache: str | None = None
