"""A site's folders."""

from dataclasses import dataclass
from typing import Annotated

from arpent.core.messages import Message
from arpent.core.options import Option, Options

MAX_FOLDER_DEPTH = 50


@dataclass(frozen=True, kw_only=True)
class TreeFilters(Options):
    depth: Annotated[
        int | None,
        Option(Message("Levels"), "Only this many levels of folders.", bounds=(0, MAX_FOLDER_DEPTH)),
    ] = None


@dataclass(slots=True)
class Folder:
    """The totals of a folder, with those of the folders in it. The fields are those of `arpent tree --json`."""

    path: str
    depth: int
    pages: int = 0
    indexable: int = 0
    issues: int = 0
    errors: int = 0  # the issues of that severity
    clicks: int | None = None  # from search, when imported data names one of its pages
