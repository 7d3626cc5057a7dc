"""What stood in the way of a product's run, what became of its pages, and what is concluded from both."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice

from arpent.core.limits import LOGGED_ADDRESSES
from arpent.harvests.models.products import Verdict


class Cause(StrEnum):
    """Why something could not be seen. The most telling comes first."""

    RATE_LIMITED = "rate_limited"
    CHALLENGED = "challenged"
    REFUSED = "refused"
    LOGIN = "login"
    ROBOTS = "robots"
    NEEDS_SCRIPTS = "needs_scripts"
    REFUSED_ADDRESS = "refused_address"
    ROBOTS_UNREADABLE = "robots_unreadable"
    SERVER_ERROR = "server_error"
    NO_ANSWER = "no_answer"
    UNREADABLE = "unreadable"
    NOT_A_PAGE = "not_a_page"
    SCANNED = "scanned"
    ENCRYPTED = "encrypted"
    DAMAGED = "damaged"
    TOO_LARGE = "too_large"
    NOT_FOUND = "not_found"
    FILE_CLOSED = "file_closed"
    LOCAL_ONLY = "local_only"
    CUT_SHORT = "cut_short"
    EMPTY = "empty"
    SAME_TEXT = "same_text"
    SOFT_404 = "soft_404"
    REDIRECTED = "redirected"
    LIST_UNREAD = "list_unread"
    NOT_ASKED = "not_asked"
    OUTSIDE_ROOT = "outside_root"
    UNSURE = "unsure"
    EXCLUDED = "excluded"


class Omission(StrEnum):
    """Why a page that was seen, or that a link or a list names, was not saved."""

    OTHER_VERSION = "other_version"
    OTHER_LANGUAGE = "other_language"
    LISTING = "listing"
    DUPLICATE = "duplicate"
    OUTSIDE_ROOT = "outside_root"
    UNREAD_FILE = "unread_file"
    EXCLUDED = "excluded"
    NOT_DOCUMENTATION = "not_documentation"
    NO_TEXT = "no_text"
    DEAD_LINK = "dead_link"


@dataclass(frozen=True, slots=True)
class Obstacle:
    cause: Cause
    url: str
    detail: str = ""
    remedy: str = ""  # what would settle it, when that turns on the browser
    by_firewall: bool = False  # the answer bears a firewall's mark, or robots.txt itself was refused

    @property
    def is_for_a_browser(self) -> bool:
        return self.cause == Cause.NEEDS_SCRIPTS or bool(self.remedy)

    @property
    def is_bare_refusal(self) -> bool:
        """Whether it is a refusal with no sign of a firewall. That is also how a bucket says "no such file"."""
        return self.cause == Cause.REFUSED and not self.by_firewall

    @property
    def is_block(self) -> bool:
        return self.cause in (Cause.RATE_LIMITED, Cause.CHALLENGED, Cause.REFUSED) and not self.is_bare_refusal


@dataclass(frozen=True, slots=True)
class Conclusion:
    verdict: Verdict
    reason: str
    message: str
    obstacle: Obstacle | None = None  # the one that its message describes


@dataclass(slots=True)
class PageCounts:
    """What became of the pages of one root, or of all."""

    saved: int = 0
    useful: int = 0
    listed: int = 0  # named by a manifest, and in scope
    listed_gone: int = 0  # of those, the ones that do not exist
    listed_seen: int = 0
    unseen: Counter[Cause] = field(default_factory=Counter)
    examples: dict[Cause, Obstacle] = field(default_factory=dict)
    cut_pages: int = 0
    cut_manifest: str = ""  # one that gave pages, and has more past the size limit
    broken_list: str = ""  # why a manifest that began could not be read to its end
    unread_part: Obstacle | None = None  # what a file that gave pages refers to, or holds, and was not read
    faults: dict[str, str] = field(default_factory=dict)  # the first pages that were lost or cut, with the cause

    def note(self, url: str, cause: str) -> None:
        if len(self.faults) < LOGGED_ADDRESSES:
            self.faults[url] = cause

    def miss(self, obstacle: Obstacle, pages: int = 1) -> None:
        self.unseen[obstacle.cause] += pages
        self.examples.setdefault(obstacle.cause, obstacle)

    def __add__(self, other: "PageCounts") -> "PageCounts":
        summed = ("saved", "useful", "listed", "listed_gone", "listed_seen", "unseen", "cut_pages")
        return PageCounts(
            **{name: getattr(self, name) + getattr(other, name) for name in summed},
            examples=other.examples | self.examples,
            cut_manifest=self.cut_manifest or other.cut_manifest,
            broken_list=self.broken_list or other.broken_list,
            unread_part=self.unread_part or other.unread_part,
            faults=dict(islice((self.faults | other.faults).items(), LOGGED_ADDRESSES)),
        )

    @property
    def coverage(self) -> float:
        """Of the pages known to exist, by a manifest or by a link, the share that was read."""
        listed, known = self.listed - self.listed_gone, self.saved + self.unseen.total()
        return min(self.listed_seen / listed if listed else 1.0, self.saved / known if known else 0.0)


@dataclass(frozen=True, slots=True)
class Findings:
    """All that a verdict rests on."""

    counts: PageCounts = field(default_factory=PageCounts)
    kept: PageCounts = field(default_factory=PageCounts)  # the stored pages that were not read, as its `unseen`
    closed_roots: Sequence[Obstacle] = ()  # places that a link or the user named
    doubts: Sequence[Obstacle] = ()  # the home page, and guesses that looked right
    no_domain: Conclusion | None = None
    is_place: bool = False
    is_narrowed: bool = False  # by the user, to the pages that some patterns name
    checked: int = 0  # addresses
    capped: bool = False
    has_unread_list: bool = False  # a manifest fails or breaks off, so what it does not name may still exist
    out_of_time: float | None = None  # the budget in seconds, once it is spent
    recovered: bool = False  # by the agent
    from_files: bool = False  # most pages come from a PDF, a repository or a folder, which is whole however small
    warnings: Sequence[str] = ()

    def plus(self, other: "Findings") -> "Findings":
        """Adds the obstacles, the warnings and the limits that a later step met."""
        return replace(
            self,
            closed_roots=(*self.closed_roots, *other.closed_roots),
            doubts=(*self.doubts, *other.doubts),
            warnings=(*self.warnings, *other.warnings),
            capped=self.capped or other.capped,
            has_unread_list=self.has_unread_list or other.has_unread_list,
        )

    @property
    def coverage(self) -> float:
        """The share of the known pages that was read, which is lower if more stored pages were left unread."""
        saved = self.counts.saved
        return min(self.counts.coverage, saved / (saved + self.kept.unseen.total()) if saved else 0.0)
