"""A cause is a set of findings that one edit would mend."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Annotated

from arpent.audits.models.issues import Severity
from arpent.core.messages import Message
from arpent.core.options import Option, Options

EXAMPLES = 5
NOTE_LENGTH = 5000


class CauseKind(StrEnum):
    """What a cause's findings have in common, besides their rule."""

    OBJECT = auto()  # such as one dead URL
    GROUP = auto()  # a text that the pages share
    TEMPLATE = auto()
    FOLDER = auto()
    PARAMETER = auto()  # the first of their query
    SITE = auto()
    REST = auto()  # nothing

    @property
    def has_subject(self) -> bool:
        return self in (CauseKind.OBJECT, CauseKind.GROUP)


class CauseState(StrEnum):
    TO_DO = "to-do"
    IN_HAND = "in-hand"
    DONE = "done"


class Verdict(StrEnum):
    """What later crawls made of a cause that was marked done."""

    CONFIRMED = auto()
    REOPENED = auto()


@dataclass(frozen=True, kw_only=True)
class CauseFilters(Options):
    all: Annotated[bool, Option(Message("Show what seems intended"), "Also list what seems to be intended.")] = False
    state: Annotated[
        CauseState | None, Option(Message("State"), "Only causes in this state, with those that are no longer found.")
    ] = None
    new: Annotated[bool, Option(Message("Only new causes"), "Only what the crawl before the last did not have.")] = (
        False
    )


@dataclass(frozen=True, slots=True)
class Cause:
    """The fields are those of `arpent causes --json`."""

    id: str  # the same in each crawl of its site
    issue: str
    severity: Severity
    summary: str
    pages: int
    where: str  # a URL pattern, a template's name, or the place in the page
    examples: tuple[str, ...]  # most clicks first
    clicks: int | None  # None if the site has no imported clicks
    intended: bool
    kind: CauseKind
    subject: str  # the object, text, template, folder or parameter
    state: CauseState = CauseState.TO_DO
    verdict: Verdict | None = None
    note: str = ""
    in_report: bool = True
    new: bool = False

    @property
    def harm(self) -> tuple[bool, int, int, int]:
        """The key that puts the most harmful first."""
        rank = -1 if self.issue == "site-not-indexable" else list(Severity).index(self.severity)
        return self.intended, rank, -(self.clicks or 0), -self.pages


@dataclass(frozen=True, slots=True)
class LeadingCauses:
    """What a summary says of a site's causes."""

    first: Sequence[Cause] = ()
    total: int = 0  # without the intended ones
    intended: int = 0

    @property
    def others(self) -> int:
        return self.total - len(self.first)
