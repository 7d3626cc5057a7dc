"""What stood in the way of a product's run, what became of its pages, and what is concluded from both."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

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
    CUT_SHORT = "cut_short"
    EMPTY = "empty"
    SAME_TEXT = "same_text"
    SOFT_404 = "soft_404"
    REDIRECTED = "redirected"
    LIST_UNREAD = "list_unread"
    NOT_ASKED = "not_asked"


@dataclass(frozen=True, slots=True)
class Obstacle:
    cause: Cause
    url: str
    detail: str = ""
    remedy: str = ""  # what would settle it, when that turns on the browser

    @property
    def is_for_a_browser(self) -> bool:
        return self.cause == Cause.NEEDS_SCRIPTS or bool(self.remedy)

    @property
    def is_bare_refusal(self) -> bool:
        """With no firewall's name before its status. That is also how a bucket says "no such file"."""
        return self.cause == Cause.REFUSED and self.detail.startswith("HTTP")

    @property
    def is_block(self) -> bool:
        return self.cause in (Cause.RATE_LIMITED, Cause.CHALLENGED, Cause.REFUSED) and not self.is_bare_refusal


@dataclass(frozen=True, slots=True)
class Conclusion:
    verdict: Verdict
    reason: str
    message: str


@dataclass(slots=True)
class Tally:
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
    faults: dict[str, str] = field(default_factory=dict)  # the first pages that were lost or cut, with the cause

    def note(self, url: str, cause: str) -> None:
        if len(self.faults) < LOGGED_ADDRESSES:
            self.faults[url] = cause

    def miss(self, obstacle: Obstacle, pages: int = 1) -> None:
        self.unseen[obstacle.cause] += pages
        self.examples.setdefault(obstacle.cause, obstacle)

    def add(self, other: "Tally") -> None:
        for name in ("saved", "useful", "listed", "listed_gone", "listed_seen", "cut_pages"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.unseen += other.unseen
        self.cut_manifest = self.cut_manifest or other.cut_manifest
        self.broken_list = self.broken_list or other.broken_list
        for url, cause in other.faults.items():
            self.note(url, cause)
        self.examples = other.examples | self.examples

    @property
    def coverage(self) -> float:
        """Of the pages known to exist, by a manifest or by a link, the share that was read."""
        listed, known = self.listed - self.listed_gone, self.saved + self.unseen.total()
        return min(self.listed_seen / listed if listed else 1.0, self.saved / known if known else 0.0)


@dataclass(slots=True)
class Findings:
    """All that a verdict rests on."""

    tally: Tally = field(default_factory=Tally)
    kept: Tally = field(default_factory=Tally)  # the stored pages that were not read, as its `unseen`
    closed_roots: list[Obstacle] = field(default_factory=list)  # places that a link or the user named
    doubts: list[Obstacle] = field(default_factory=list)  # the home page, and guesses that looked right
    no_domain: Conclusion | None = None
    is_place: bool = False
    checked: int = 0  # addresses
    capped: bool = False
    has_unread_list: bool = False  # a manifest fails or breaks off, so what it does not name may still exist
    out_of_time: float | None = None  # the budget in seconds, once it is spent
    recovered: bool = False  # by the agent
    is_guess: bool = False  # Wikidata did not answer, so the domain is a guess
    warnings: list[str] = field(default_factory=list)

    @property
    def coverage(self) -> float:
        """The tally's own, unless more of the stored pages were left unread."""
        saved = self.tally.saved
        return min(self.tally.coverage, saved / (saved + self.kept.unseen.total()) if saved else 0.0)
