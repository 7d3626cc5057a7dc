"""What can be wrong with a page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self


class Severity(StrEnum):
    """How much an issue matters, worst first."""

    ERROR = "error"
    WARNING = "warning"
    NOTICE = "notice"


@dataclass(frozen=True, slots=True)
class Issue:
    id: str
    severity: Severity
    summary: str
    advice: str

    def seems_meant(self, pages: int, indexable: int) -> bool:
        """Tells whether the owner likely means it: sites keep carts and copies out of the index, not most pages."""
        may_be_meant = self.id in ("noindex", "canonical-mismatch", "robots-blocked", "googlebot-blocked")
        return may_be_meant and pages <= 4 * indexable

    def urgency(self, pages: int, clicks: int, indexable: int) -> tuple[int, int, bool]:
        """The key that sorts every list of what to fix first. Ties stay in the order of the rules."""
        rank = -1 if self.id == "site-not-indexable" else list(Severity).index(self.severity)
        return rank, -clicks, self.seems_meant(pages, indexable)


class Evidence(str):
    """What a rule says of a page, with the keys of the things that are at fault. Each is a finding of its own."""

    text: str  # which may be a `Message`
    objects: tuple[int, ...]
    names: Mapping[str, str]  # of those things, each with what is wrong with it; a page of the crawl needs none

    def __new__(cls, text: str, objects: Iterable[int], names: Mapping[str, str] | None = None) -> Self:
        evidence = super().__new__(cls, text)
        evidence.text, evidence.objects, evidence.names = text, tuple(sorted(set(objects))), names or {}
        return evidence


class KeywordTarget(NamedTuple):
    """As much of a mapped keyword as the rules need."""

    keyword: str
    source: str | None
    target_url: str | None
    ranking_url: str | None


def by_reason(not_checked: Mapping[str, str]) -> dict[str, list[str]]:
    """The rules that share each reason."""
    groups: dict[str, list[str]] = {}
    for id, reason in not_checked.items():
        groups.setdefault(reason, []).append(id)
    return groups


@dataclass(frozen=True, slots=True)
class IssueAtStake:
    clicks: int
    url: str
    issue: str
    severity: Severity
    evidence: str
