"""What differs between two sites."""

from dataclasses import dataclass
from typing import Annotated

from arpent.audits.models.changes import PageChange
from arpent.core.messages import Message
from arpent.core.options import Option, Options


@dataclass(frozen=True, kw_only=True)
class CompareFilters(Options):
    other: Annotated[
        str, Option(Message("Compare with"), "The site to compare it with, which counts as the later.", metavar="OTHER")
    ] = ""


@dataclass(frozen=True, slots=True)
class PathChange(PageChange):
    """The fields are those of `arpent compare --json`. `url` is on the other site, unless that one lacks the page."""

    path: str
