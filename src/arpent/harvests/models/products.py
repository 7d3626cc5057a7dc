"""A product whose documentation is wanted: what is asked, and the result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from arpent.harvests.models.editions import page_language

CANCELLED = "cancelled"  # the `verdict_reason` of a run whose job was cancelled

LeftOut = Mapping[str, Mapping[str, Any]]  # by cause: a `count` of pages, and some `examples` of their addresses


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
    version: str = ""  # empty for the current one

    @property
    def edition(self) -> tuple[str, str]:
        return self.lang, self.version

    @property
    def edition_name(self) -> str:
        """What ends its key when another edition has the plain one: `fr`, `2.1`, `fr-2.1` or `en`."""
        return "-".join(filter(None, self.edition)) or "en"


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
    lang: str | None = None  # with `version`, that of the saved pages; None if unknown
    version: str | None = None
    asked_lang: str | None = None  # with `asked_version`, what tells the product's editions apart; None for the default
    asked_version: str | None = None
    left_out: LeftOut = field(default_factory=dict)

    def of(self, product: Target) -> "Resolution":
        """Gives the result with what identifies its product."""
        lang, version = product.edition
        return replace(
            self, key=product.key, place=product.place, asked_lang=lang or None, asked_version=version or None
        )

    def language_of(self, page: "SavedPage") -> str | None:
        return page_language(page.url, page.lang, self.lang)

    @property
    def pages_read(self) -> int:
        return max(self.pages - self.pages_kept, 0)

    @property
    def distinction(self) -> list[str]:
        """What tells it from a namesake, and its name does not say: its place and its edition."""
        place = self.place if self.place and self.place.lower() not in self.product.lower() else None
        return [each for each in (place, self.asked_lang, self.asked_version) if each]


@dataclass(frozen=True, slots=True)
class SavedPage:
    url: str
    title: str
    markdown: str
    lang: str | None = None


LogLine = Mapping[str, object]
