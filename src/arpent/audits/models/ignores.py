"""An issue that a person has chosen to live with."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Ignore:
    """The fields are those of `arpent ignore list --format json`."""

    id: int
    site: str
    issue: str
    pattern: str
    why: str
    created_at: str
    pages: int  # on which it hides the issue now


@dataclass(frozen=True, slots=True)
class IgnoredIssue:
    """As a page shows it."""

    why: str
    pattern: str
    evidence: str
