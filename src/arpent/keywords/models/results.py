"""What a user asks of a site's keywords, and is told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any, TypeVar

from arpent.core.messages import Message
from arpent.core.text import counted
from arpent.keywords.models.keywords import ImportKind

Counted = TypeVar("Counted", bound="KeywordCounts")


class View(StrEnum):
    UNMAPPED = "unmapped"
    LIKELY = "likely"
    GAPS = "gaps"
    WRONG_PAGES = "wrong-pages"
    CANNIBALISATION = "cannibalisation"


@dataclass(frozen=True, slots=True)
class KeywordFilter:
    view: View | None = None
    search: str | None = None


@dataclass(frozen=True, slots=True)
class CompetingPage:
    """One of the pages that compete for a keyword."""

    keyword: str
    url: str
    is_target: bool
    share: float  # of the keyword's impressions, in percent
    clicks: int | None
    impressions: int | None
    position: float | None
    as_of: str | None = None  # the date of these figures


@dataclass(frozen=True, slots=True, kw_only=True)
class KeywordCounts:
    """The keywords of a site's whole pool."""

    keywords_mapped: int = 0
    keywords_unmapped: int = 0  # the sum of the next three
    keywords_likely: int = 0
    keywords_gaps: int = 0
    keywords_unknown: int = 0
    keyword_notes: tuple[str, ...] = ()  # where words worked alone, and why some keywords are unknown

    @classmethod
    def of_result(cls, result: Mapping[str, Any]) -> "KeywordCounts":
        """Reads them from a job's stored result."""
        return cls(**{field.name: result[field.name] for field in fields(KeywordCounts) if field.name in result})

    def counted_in(self, report: Counted) -> Counted:
        return replace(report, **{field.name: getattr(self, field.name) for field in fields(KeywordCounts)})


@dataclass(frozen=True, slots=True)
class GapSubject:
    """Gaps that one new page would answer. The fields are those of `arpent keywords subjects --json`."""

    subject: str
    keywords: tuple[str, ...]
    volume: int | None
    impressions: int | None


@dataclass(frozen=True, slots=True)
class Removal:
    """Keywords that were removed together, or restored."""

    id: int
    keywords: Sequence[str]


@dataclass(frozen=True, slots=True)
class ImportReport(KeywordCounts):
    """The fields are those of `arpent keywords import --json`."""

    site: str
    rows: int
    keywords: int
    added: int
    pairs: int
    pages: int  # whose clicks came from a table of pages
    skipped: Mapping[str, int]
    notes: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    import_id: int | None = None  # None when nothing was stored
    kind: ImportKind = ImportKind.LIST
    period: str | None = None
    dry_run: bool = False
    unread_columns: tuple[str, ...] = ()  # that look like figures
    examples: tuple[str, ...] = ()  # the first keywords, as they were read

    def sentences(self) -> list[str]:
        """What was read and skipped."""
        held = [f"{counted(self.keywords, 'keyword')} ({self.added:,} new)"]
        if self.pairs:
            held.append(f"{self.pairs:,} of the rows with a page")
        if self.pages:
            held.append(f"the clicks of {counted(self.pages, 'page')}")
        skipped = (f"Skipped {counted(count, 'row')}: {reason}." for reason, count in self.skipped.items())
        outcome = f"{'Would import' if self.dry_run else 'Imported'} {counted(self.rows, 'row')}: {', '.join(held)}."
        unchanged = [] if self.import_id else ["Nothing was changed."]
        return [*self.notes, *([outcome] if self.rows else []), *skipped, *unchanged]


def column_warnings(unread: Sequence[str]) -> tuple[str, ...]:
    """The warning that names the columns which look like figures and were not read, if there are any."""
    names = ", ".join(f'"{name}"' for name in unread)
    return (Message("These columns look like figures and were not read: {names}.", names=names),) if unread else ()


@dataclass(frozen=True, slots=True)
class ImportRecord:
    """One import that stands. The fields are those of `arpent keywords imports --json`."""

    id: int
    file: str
    kind: ImportKind
    period: str | None
    rows: int
    keywords: int
    time: str


@dataclass(frozen=True, slots=True)
class UndoReport(KeywordCounts):
    """The fields are those of `arpent keywords undo --json`."""

    site: str
    undone: ImportRecord
