"""What one crawl saw of a page. Audits judge these facts, and keywords are mapped on them."""

import re
import struct
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from arpent.core.responses import Failure, Hop
from arpent.sites.extras import NO_EXTRAS, Extras

RenderDifferences = Mapping[str, Mapping[str, str | int | None]]  # by fact: its `raw` and its `rendered` value
SCRIPTS_FAILED = "its scripts could not be run"  # opens the `detail` of such a page
_AGENT = re.compile(r"\s*([\w.-]+)\s*:")
_VALUED_DIRECTIVES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_VALUED = re.compile(rf"(?:{'|'.join(_VALUED_DIRECTIVES)})\s*:\s*[\w-]*")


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


class Facts(NamedTuple):
    """A tuple, since each page's is built six times on its way, and a frozen dataclass takes five times as long."""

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
    extras: Extras = NO_EXTRAS

    @property
    def has_content(self) -> bool:
        """Rules about content apply only to HTML that answered 200 without a redirect."""
        return self.status == 200 and self.html and not self.redirects

    @property
    def is_partly_read(self) -> bool:
        """It was too long, had too many links, or its scripts failed."""
        return self.has_content and bool(self.detail)

    @property
    def awaits_scripts(self) -> bool:
        """Its text is likely written by scripts, which were not run."""
        return self.extras.is_shell and self.render_differences is None

    @property
    def is_error(self) -> bool:
        return self.status >= 400 or (self.status == 0 and self.failure != Failure.ROBOTS)

    @property
    def indexable(self) -> bool:
        is_allowed = not self.extras.googlebot_blocked and self.noindex() is None
        return self.has_content and self.canonical in (None, self.final_url) and is_allowed

    @property
    def wall(self) -> Wall | None:
        if self.extras.wall:
            return Wall(self.extras.wall)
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
        if not self.extras.read_at:
            return self
        return self._replace(final_url=self.url, status=200, failure=None, detail="", redirects=())

    def noindex(self) -> str | None:
        """The directive that keeps the page out of Google's index, as it is written."""
        return self._directive("noindex") if self.robots or self.googlebot or self.x_robots_tag else None

    def nofollow(self) -> str | None:
        """The directive that makes all its links `nofollow`."""
        return self._directive("nofollow") if self.robots or self.googlebot or self.x_robots_tag else None

    def _directive(self, word: str) -> str | None:
        for name, content in (("robots", self.robots), ("googlebot", self.googlebot)):
            if content and _says(content, word):
                return f'<meta name="{name}" content="{content}">'
        for header in (self.x_robots_tag or "").splitlines():
            agent = "googlebot"
            # An agent's name holds for the rest of its header: `bingbot: nofollow, noindex`.
            for directive in header.lower().split(","):
                named = _AGENT.match(directive)
                if named and named[1] not in _VALUED_DIRECTIVES:
                    agent = named[1]
                if agent in ("googlebot", "robots", "all") and _says(directive, word):
                    return f"X-Robots-Tag: {header}"
        return None


@lru_cache(maxsize=256)
def _says(directives: str, word: str) -> bool:
    tokens = re.split(r"[\s,;:]+", _VALUED.sub("", directives.lower()))
    return word in tokens or "none" in tokens


def pack_keys(keys: Iterable[int]) -> bytes:
    """A page's links as they are stored: a row for each link would be a hundred times as many rows."""
    listed = list(keys)
    return struct.pack(f"<{len(listed)}q", *listed)


def unpack_keys(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 8}q", packed)
