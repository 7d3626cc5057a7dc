"""What one crawl saw of a page. Audits judge these facts, and keywords are mapped on them."""

import re
import struct
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from arpent.core.clock import now
from arpent.core.responses import Failure, Hop

RenderDifferences = Mapping[str, Mapping[str, str | int | None]]  # by fact: its `raw` and its `rendered` value

_AGENT = re.compile(r"\s*([\w.-]+)\s*:")
_VALUED_DIRECTIVES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_VALUED = re.compile(rf"(?:{'|'.join(_VALUED_DIRECTIVES)})\s*:\s*[\w-]*")
_UNAVAILABLE = re.compile(r"unavailable_after\s*:\s*((?:[a-z]{3,9},)?[^,]+)")


class Wall(StrEnum):
    """What kept a crawl from reading a page, without showing that the page is gone."""

    LOGIN = "login"
    CHALLENGE = "challenge"
    MAINTENANCE = "maintenance"
    REFUSAL = "refusal"
    SERVER_ERROR = "server_error"
    NO_ANSWER = "no_answer"
    ROBOTS = "robots"
    UNREADABLE = "unreadable"


class Notes(NamedTuple):
    """What the crawl itself noted about a page. Users see none of it, and only what is not a default is stored."""

    nofollow: tuple[int, ...] = ()  # the keys of the pages to which it has only such links
    external_links: tuple[str, ...] = ()  # on request
    lastmod: str = ""  # in the sitemap, when it is not plainly a past date
    oversized_sitemap: str = ""  # on one of the pages that it lists
    googlebot_blocked: bool = False  # by robots.txt
    blank_h1s: int = 0  # of `h1_count`
    scripts_failed: bool = False
    wall: str = ""  # a `Wall` that the body showed, and that the status alone does not tell
    read_at: str = ""  # when the page was last read, if the crawl was kept out and its content dates from then
    links_unknown: bool = False  # no whole crawl has looked for the links to it
    listing_unknown: bool = False  # no crawl has looked for it in the whole sitemap
    stamp: str = ""  # names the version that was read, if a repeat audit may use this reading again
    own_alternates: int = 0  # with `stamp`: how many of `alternates` come before those of the sitemaps
    image_size: tuple[int, ...] = ()  # with `stamp`: an image's width and height


NO_NOTES = Notes()


class Facts(NamedTuple):
    """One page as a crawl saw it. A new fact is an extractor, whose result goes in `values`, and not a new field.

    It is a tuple, since each page's is built six times on its way, and a frozen dataclass takes five times as long.
    """

    url: str
    final_url: str
    status: int = 0
    failure: Failure | None = None
    detail: str = ""  # why there was no answer, or why the page was not read whole
    redirects: tuple[Hop, ...] = ()
    content_type: str = ""
    html: bool = False  # it is HTML, and the facts below were read from it
    cut: bool = False
    title: str | None = None
    meta_description: str | None = None
    h1: str | None = None
    h1_count: int = 0
    lang: str | None = None
    canonical: str | None = None
    robots: str | None = None
    googlebot: str | None = None
    x_robots_tag: str | None = None  # one line for each header
    word_count: int = 0
    in_sitemap: bool = False
    crawled_at: str = ""
    render_differences: RenderDifferences | None = None  # None unless the facts were read after scripts had run
    own_words: int | None = None  # outside the menus; None when they were not counted
    fingerprint: bytes | None = None  # of those words
    text_key: int | None = None  # names its own text among the stored ones
    extractor_set: int = 0  # names the extractors that read it, among those of its crawl
    notes: Notes = NO_NOTES
    values: Mapping[str, Any] = {}  # by extractor, unless the result is that extractor's usual one

    def noting(self, **notes: Any) -> "Facts":
        return self._replace(notes=self.notes._replace(**notes))

    @property
    def alternates(self) -> tuple[tuple[str, str], ...]:
        """Its hreflang codes and URLs. The crawl adds those of the sitemaps to what their extractor found."""
        found: tuple[tuple[str, str], ...] = self.values.get("alternates", ())
        return found

    def with_alternates(self, alternates: tuple[tuple[str, str], ...]) -> "Facts":
        return self._replace(values={**self.values, "alternates": alternates}) if alternates else self

    @property
    def has_content(self) -> bool:
        """Whether it is HTML that answered 200 without a redirect, to which rules about content apply."""
        return self.status == 200 and self.html and not self.redirects

    @property
    def is_partly_read(self) -> bool:
        """Whether it was too long, had too many links, or its scripts failed."""
        return self.has_content and bool(self.detail)

    @property
    def is_error(self) -> bool:
        return self.status >= 400 or (self.status == 0 and self.failure != Failure.ROBOTS)

    @property
    def indexable(self) -> bool:
        is_allowed = not self.notes.googlebot_blocked and self.noindex() is None
        return self.has_content and self.canonical in (None, self.final_url) and is_allowed

    @property
    def wall(self) -> Wall | None:
        if self.notes.wall:
            return Wall(self.notes.wall)
        if self.status == 200:
            return Wall.UNREADABLE if self.detail and not (self.html or self.cut) else None
        if self.failure:
            return Wall.ROBOTS if self.failure == Failure.ROBOTS else Wall.NO_ANSWER
        if self.status >= 500:
            return Wall.SERVER_ERROR
        return Wall.REFUSAL if self.status >= 400 and self.status not in (404, 410) else None

    @property
    def known(self) -> "Facts":
        """The page as it was last read, if the crawl was kept out of it since. Otherwise these same facts."""
        if not self.notes.read_at:
            return self
        return self._replace(final_url=self.url, status=200, failure=None, detail="", redirects=())

    def noindex(self) -> str | None:
        """The directive that keeps the page out of Google's index, as it is written."""
        for written, said in self.directives():
            ends = _unavailable_after(said)
            if _says(said, "noindex") or (ends and ends < (self.notes.read_at or self.crawled_at or now())):
                return written
        return None

    def nofollow(self) -> str | None:
        """The directive that makes all its links `nofollow`."""
        return next((written for written, said in self.directives() if _says(said, "nofollow")), None)

    def directives(self) -> tuple[tuple[str, str], ...]:
        """Each robots tag or header as it is written, with what it says to Google, in lower case."""
        has_any = self.robots or self.googlebot or self.x_robots_tag
        return _directives(self.robots, self.googlebot, self.x_robots_tag) if has_any else ()


@lru_cache(maxsize=256)
def _directives(robots: str | None, googlebot: str | None, headers: str | None) -> tuple[tuple[str, str], ...]:
    tags = ("robots", robots), ("googlebot", googlebot)
    found = [(f'<meta name="{name}" content="{content}">', content.lower()) for name, content in tags if content]
    for header in (headers or "").splitlines():
        agent, heeded = "googlebot", []
        # An agent's name holds for the rest of its header: `bingbot: nofollow, noindex`.
        for directive in header.lower().split(","):
            named = _AGENT.match(directive)
            if named and named[1] not in _VALUED_DIRECTIVES:
                agent = named[1]
            if agent in ("googlebot", "robots", "all"):
                heeded.append(directive)
        found.append((f"X-Robots-Tag: {header}", ",".join(heeded)))
    return tuple(found)


@lru_cache(maxsize=256)
def _says(directives: str, word: str) -> bool:
    tokens = re.split(r"[\s,;:]+", _VALUED.sub("", directives))
    return word in tokens or "none" in tokens


@lru_cache(maxsize=256)
def _unavailable_after(directives: str) -> str | None:
    """Gives the moment in UTC, from ISO 8601 or a date as mail and HTTP write it. Google ignores what is no date."""
    if not (found := _UNAVAILABLE.search(directives)):
        return None
    from email.utils import parsedate_to_datetime  # few pages need it, and every listing loads this module

    text = found[1].strip().upper()
    for read in (datetime.fromisoformat, parsedate_to_datetime, lambda day: parsedate_to_datetime(f"{day} 00:00")):
        with suppress(ValueError, OverflowError):
            moment = read(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat()
    return None


def pack_keys(keys: Iterable[int]) -> bytes:
    """Packs a page's links as they are stored: a row for each link would be a hundred times as many rows."""
    listed = list(keys)
    return struct.pack(f"<{len(listed)}q", *listed)


def unpack_keys(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 8}q", packed)
