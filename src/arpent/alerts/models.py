"""Where alerts go, what one says, and how its delivery went."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

Translate = Callable[[str, str], str]  # puts a `Message` in a language


class ChannelKind(StrEnum):
    EMAIL = auto()
    WEBHOOK = auto()


class AlertKind(StrEnum):
    NEW_ERRORS = auto()
    NOT_SEEN = auto()
    TEST = auto()


class DeliveryState(StrEnum):
    WAITING = auto()
    RETRYING = auto()
    DELIVERED = auto()


@dataclass(frozen=True, slots=True)
class Channel:
    """The fields are those of `arpent alerts list --json`."""

    id: int
    kind: ChannelKind
    to: str  # an e-mail address, or a webhook's host: the rest of its URL is a secret
    site: str | None  # None for every site and product
    lang: str
    undelivered: int = 0
    secret: str | None = None  # that signs a webhook; given only when the channel is added


@dataclass(frozen=True, slots=True)
class Alert:
    kind: AlertKind
    subject: str  # the site or the product
    title: str  # with `lines`, `Message`s
    lines: Sequence[str] = ()
    path: str = ""  # of the app's screen that tells more
    site_id: int | None = None


@dataclass(frozen=True, slots=True)
class Delivery:
    """One alert to one channel. The fields are those of `arpent alerts log --json`."""

    id: int
    channel_id: int
    to: str
    kind: AlertKind
    subject: str
    title: str
    created_at: str
    state: DeliveryState
    attempts: int
    error: str | None  # why the last attempt failed
    delivered_at: str | None


class Undelivered(Exception):
    """Takes the message that says why."""
