"""What an import of logs reports, and what a user is shown of the totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum, auto
from typing import Annotated

from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.options import Option, Options


class Finding(StrEnum):
    NEVER_ASKED = auto()  # an indexable page that Googlebot never asked for
    UNLINKED = auto()  # Googlebot asks for it, and no page links to it
    CRAWLER_ERROR = auto()  # crawlers met an error that the audit did not


def _check_day(typed: str) -> None:
    try:
        if date.fromisoformat(typed).isoformat() == typed:
            return
    except ValueError:
        pass
    raise InputError(Message("{typed} is not a date. Write it as 2026-03-01.", typed=repr(typed[:40])))


@dataclass(frozen=True, kw_only=True)
class Period(Options):
    since: Annotated[
        str | None, Option(Message("First day"), "Only from this day, in UTC.", check=_check_day, metavar="DAY")
    ] = None
    until: Annotated[
        str | None, Option(Message("Last day"), "Only up to this day, in UTC.", check=_check_day, metavar="DAY")
    ] = None


@dataclass(frozen=True, kw_only=True)
class LoggedPageFilters(Period):
    show: Annotated[Finding | None, Option(Message("Finding"), "Only the addresses with this finding.")] = None
    crawler: Annotated[
        str | None, Option(Message("Crawler"), "Only the addresses that this crawler asked for.", metavar="NAME")
    ] = None
    search: Annotated[str | None, Option(Message("Search"), "Only the URLs with this text.", metavar="TEXT")] = None


@dataclass(frozen=True, slots=True)
class LoggedPage:
    """The fields are those of `arpent logs pages --json`."""

    url: str
    hits: Mapping[str, int]  # by crawler
    last_hit: str | None
    in_inventory: bool
    statuses: Mapping[str, int]
    findings: Sequence[Finding]


@dataclass(slots=True)
class CrawlerTotals:
    """One crawler's requests. Those of impostors are counted in `impostors` alone."""

    crawler: str
    owner: str
    use: str
    hits: int = 0
    verified: int = 0
    impostors: int = 0
    redirects: int = 0
    errors: int = 0
    with_parameters: int = 0
    last_hit: str | None = None


@dataclass(frozen=True, slots=True)
class FindingTotals:
    count: int | None  # None if the logs or the audit cannot tell
    examples: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class LogSummary:
    """The fields are those of `arpent logs summary --json`."""

    first_day: str | None
    last_day: str | None
    hits: int
    shares: Mapping[str, float]  # of the hits: `redirects`, `errors` and `parameters`
    crawlers: Sequence[CrawlerTotals]
    days: Mapping[str, Mapping[str, int]]  # the hits of each day, by crawler
    findings: Mapping[str, FindingTotals]
    caveats: Sequence[str]


@dataclass(slots=True)
class LogImport:
    """What one file gave. The fields are those of `arpent logs import --json`."""

    file: str
    format: str
    lines: int = 0
    hits: int = 0  # of crawlers, and new
    already_known: int = 0
    impostors: int = 0
    other_hosts: int = 0  # lines
    unreadable: int = 0
    unreadable_examples: list[str] = field(default_factory=list)
    first_day: str | None = None
    last_day: str | None = None
    whole: bool = True  # the file was read to its end
    warnings: list[str] = field(default_factory=list)
