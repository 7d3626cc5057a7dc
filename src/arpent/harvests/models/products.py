"""A product whose documentation is wanted: what is asked, and the result."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from arpent.harvests.options import ResolveOptions as ResolveOptions


@dataclass(frozen=True, slots=True)
class Target:
    product: str  # as the user wrote it
    key: str  # names its folder; its words give it, unless another product has that key
    name: str | None = None
    address: str | None = None  # a domain or a URL
    is_place: bool = False  # the address is the documentation itself, rather than its vendor's home
    place: str | None = None  # its site's key, and any path; None for a name that has led nowhere yet
    lang: str = ""  # empty for the default
    lesson: str = ""  # the key of its own lesson


class Verdict(StrEnum):
    OK = "ok"
    PARTIAL = "partial"
    AGENT_RECOVERED = "agent_recovered"
    WAF_429 = "waf_429"
    WAF_403 = "waf_403"
    ROBOTS_DISALLOWED = "robots_disallowed"
    LOGIN_REQUIRED = "login_required"
    TRULY_EMPTY = "truly_empty"
    UNREACHABLE = "unreachable"
    UNRESOLVED = "unresolved"
    INCONCLUSIVE = "inconclusive"

    @property
    def is_success(self) -> bool:
        return self in (Verdict.OK, Verdict.AGENT_RECOVERED)


@dataclass(frozen=True, slots=True)
class Resolution:
    """The fields are those of `arpent docs resolve --json` and of `status.json`."""

    product: str
    verdict: Verdict
    verdict_reason: str
    message: str
    doc_roots: tuple[str, ...] = ()
    platform: str | None = None
    manifest: str | None = None
    pages: int = 0
    pages_listed: int = 0
    requests: int = 0
    escalation_level: int = 0
    learned: bool = False
    agent_used: bool = False
    tokens: int = 0
    folder: str | None = None
    status: str = "needs_recrawl"
    coverage: float = 0.0
    useful: int = 0
    quality: int = 0
    audit: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    pages_kept: int = 0  # that this run did not read, and that keep their earlier text
    resolved_at: str = ""
    seconds: float = 0.0
    refreshed: bool = False
    added: tuple[str, ...] = ()  # the next three hold URLs, when there was an earlier harvest to compare with
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    key: str = ""
    place: str | None = None
    lang: str | None = None  # None for the default

    @property
    def distinction(self) -> list[str]:
        """What tells it from a namesake, and its name does not say: its place and its language."""
        place = self.place if self.place and self.place.lower() not in self.product.lower() else None
        return [each for each in (place, self.lang) if each]


@dataclass(frozen=True, slots=True)
class SavedPage:
    url: str
    title: str
    markdown: str
    lang: str | None = None


LogLine = Mapping[str, object]
