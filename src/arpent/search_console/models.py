"""What a user asks of Search Console, and is shown. No secret is in any of these."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum, auto
from typing import Annotated

from arpent.core.messages import Message
from arpent.core.options import Option, Options

HISTORY_DAYS = 489  # the 16 months that Google keeps
CALLBACK_PATH = "/google/callback"  # where the web app takes Google's answer


@dataclass(frozen=True, kw_only=True)
class SyncOptions(Options):
    property: Annotated[
        str | None,
        Option(
            Message("Property"),
            "Such as sc-domain:example.com. Default: the site's own.",
            Message("Such as sc-domain:example.com. Leave it empty for the site's own."),
            metavar="NAME",
        ),
    ] = None
    days: Annotated[
        int,
        Option(
            Message("Days"),
            "How many days to cover, ending three days ago.",
            Message("Google keeps 489 days. Those that are stored are not asked for again."),
            bounds=(1, HISTORY_DAYS),
        ),
    ] = 90


@dataclass(frozen=True, kw_only=True)
class ClickFilters(Options):
    url: Annotated[
        str | None, Option(Message("Page (URL or path)"), "Only this page, by its URL or its path.", metavar="URL")
    ] = None
    days: Annotated[
        int | None, Option(Message("Days"), "Only this many days, up to the last that is stored.", bounds=(1, 10_000))
    ] = None


@dataclass(frozen=True, slots=True)
class DayClicks:
    """The fields are those of `arpent clicks --json`. None is "not known", never zero."""

    day: str
    clicks: int | None = None
    impressions: int | None = None
    position: float | None = None


@dataclass(frozen=True, slots=True)
class Span:
    """Days in a row, with both ends."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


@dataclass(frozen=True, slots=True)
class ClickSpans:
    """The days before and after a change whose clicks are compared. One is None if its days are not stored."""

    before: Span | None
    after: Span | None

    @property
    def days(self) -> int | None:
        """The length of each."""
        span = self.before or self.after
        return span.days if span else None


@dataclass(frozen=True, slots=True)
class Trend:
    """The clicks of the last days, and of as many days before them."""

    days: int
    clicks: int
    previous: int


@dataclass(frozen=True, slots=True)
class ClickHistory:
    property: str
    days: Sequence[DayClicks]  # oldest first, with the days that are missing between them
    clicks: int  # of the days that are known
    impressions: int
    trend: Trend | None
    caveats: Sequence[str]


class AccountKind(StrEnum):
    USER = auto()
    SERVICE_ACCOUNT = auto()


@dataclass(frozen=True, slots=True)
class SignIn:
    """The fields are those of `arpent google status --json`."""

    signed_in: bool
    kind: AccountKind | None = None
    account: str | None = None  # a service account's address, or the one that the user typed
    project: str | None = None  # in Google Cloud
    since: str | None = None
    properties: Sequence[str] | None = None  # None if Google was not asked, or did not say
    problem: str | None = None  # why Google did not say


@dataclass(frozen=True, slots=True)
class Consent:
    """A sign-in that waits for the user's consent."""

    url: str  # Google's page, to open in a browser
    redirect_uri: str  # where Google then sends the browser


@dataclass(frozen=True, slots=True)
class SignOut:
    revoked: bool
    message: str
