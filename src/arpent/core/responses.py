"""What came back from one request, or why nothing did."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import lru_cache
from operator import attrgetter

from arpent.core.messages import Message

HTML_TYPES = ("text/html", "application/xhtml+xml")
GONE = (404, 410)  # the statuses that prove that nothing is there
TEMPORARY = (302, 303, 307)  # the statuses of a redirect that may not last

_MEDIA_TYPE = re.compile(r"(?:^|[\n,])[ \t]*([\w.+-]+/[\w.+-]+)")
_NO_TYPES = ("unknown/unknown", "application/unknown")


class Failure(StrEnum):
    DNS = "dns"
    TLS = "tls"
    TIMEOUT = "timeout"
    CONNECTION = "connection"
    REDIRECT_LOOP = "redirect_loop"
    ROBOTS = "robots"
    REFUSED_ADDRESS = "refused_address"

    @property
    def words(self) -> str:
        """Names it for people, who are never shown its code."""
        return _FAILURE_WORDS[self]


_FAILURE_WORDS = {
    Failure.DNS: Message("unknown host"),
    Failure.TLS: Message("no secure connection"),
    Failure.TIMEOUT: Message("too slow"),
    Failure.CONNECTION: Message("connection lost"),
    Failure.REDIRECT_LOOP: Message("endless redirects"),
    Failure.ROBOTS: Message("forbidden by robots.txt"),
    Failure.REFUSED_ADDRESS: Message("private address"),
}


class BrowserFault(StrEnum):
    """Why a browser gave no page, when the cause is not the site's answer."""

    STILL_LOADING = "still_loading"
    BROKEN = "broken"  # it crashed, or does not start


@dataclass(frozen=True, slots=True)
class Hop:
    """An address that redirected, and the status with which it did."""

    url: str
    status: int

    @property
    def is_temporary(self) -> bool:
        return self.status in TEMPORARY or isinstance(self, DelayedRefresh)


class DelayedRefresh(Hop):
    """A page that sends its visitor on after a wait, which Google takes for a temporary redirect."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    final_url: str
    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)  # lower-case names; repeats are joined by a line feed
    body: bytes = b""
    redirects: tuple[Hop, ...] = ()
    failure: Failure | None = None
    detail: str = ""  # the failure's cause, as a message to show and never to branch on
    cut: bool = False  # the body stops at the size limit
    rendered: bool = False  # the body is the page as a browser's scripts left it
    gave_up: bool = False  # the host asks for more waiting than the run allows; `detail` says how
    browser_fault: BrowserFault | None = None
    size: int | None = None  # of the whole body, uncompressed, where it was counted or declared
    seconds: float | None = field(default=None, compare=False)  # that the last request took

    def __reduce__(self) -> tuple[type["Response"], tuple[object, ...]]:
        """Pickles the values alone: each page is sent to a parser, and a dataclass's own way takes twice as long."""
        return Response, _values(self)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def media_type(self) -> str:
        return _media_type(self.headers.get("content-type", ""))

    @property
    def is_compressed(self) -> bool:
        return self.headers.get("content-encoding", "").lower() not in ("", "identity")

    @property
    def is_html(self) -> bool:
        """Whether it is declared as HTML or, as a browser has it, has no type and opens with a tag."""
        if self.media_type:
            return self.media_type in HTML_TYPES
        start = self.body[:512].lstrip(b"\xef\xbb\xbf \t\r\n")
        return start.startswith(b"<") and not start.startswith(b"<?xml")

    @property
    def outcome(self) -> str:
        """The answer in a few words, for a message."""
        return self.detail or f"HTTP {self.status}"

    def text(self) -> str:
        """Decodes the body as a browser does."""
        from w3lib.encoding import html_to_unicode  # listing commands load this module and never decode a page

        # w3lib's search for a declared encoding panics on a body that breaks off at this very point.
        body = self.body[:-5] if self.body[-5:].lower() == b"<meta" else self.body
        return html_to_unicode(self.headers.get("content-type"), body)[1]


_values = attrgetter(*(each.name for each in fields(Response)))


@lru_cache(maxsize=64)
def _media_type(header: str) -> str:
    """Gives the last type that is declared and means something, as in a browser."""
    return next((name for name in reversed(_MEDIA_TYPE.findall(header.lower())) if name not in _NO_TYPES), "")
