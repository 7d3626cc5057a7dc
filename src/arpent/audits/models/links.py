"""A site's links and resources, as they are listed."""

from dataclasses import dataclass
from typing import Annotated

from arpent.core.messages import Message
from arpent.core.options import Option, Options
from arpent.core.references import Position, ResourceKind


@dataclass(frozen=True, kw_only=True)
class LinkFilters(Options):
    to: Annotated[
        str | None,
        Option(Message("To this address"), "Only links to this URL or path, also through a redirect.", metavar="URL"),
    ] = None
    source: Annotated[
        str | None,
        Option(Message("From this page"), "Only the links of this page.", flag="from", metavar="URL"),
    ] = None
    broken: Annotated[bool, Option(Message("Broken only"), "Only links whose target fails.")] = False


@dataclass(frozen=True, slots=True)
class SiteLink:
    """The fields are those of `arpent links --json`. The text, `rel` and position are None if they were not stored."""

    source: str
    target: str  # with no fragment
    anchor: str | None
    rel: str | None
    position: Position | None
    status: int | None  # the target's own, before any redirect; 0 for no answer, and None if it was not asked for
    final_url: str | None
    final_status: int | None
    failure: str | None
    fragment: str | None
    internal: bool


@dataclass(frozen=True, kw_only=True)
class ResourceFilters(Options):
    kind: Annotated[ResourceKind | None, Option(Message("Kind"), "Only resources of this kind.")] = None
    broken: Annotated[bool, Option(Message("Broken only"), "Only those that are known to be broken.")] = False


@dataclass(frozen=True, slots=True)
class SiteResource:
    """The fields are those of `arpent resources --json`."""

    url: str
    kind: ResourceKind
    status: int | None  # after any redirect; 0 for no answer, and None if it was not asked for
    broken: bool | None  # None if that is not known
    bytes: int | None  # uncompressed
    pages: int
    width: int | None
    height: int | None
    alt: str | None
    first_status: int | None
    final_url: str | None
    content_type: str | None
    detail: str | None  # why it is broken, or why that is not known
    found_on: str  # the first page that uses it
    checked_at: str | None
