"""What is asked of a site's list of keywords, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from arpent.keywords.models.keywords import MappedKeyword, Source


class KeywordFacet(StrEnum):
    MAPPED = "mapped"
    LIKELY = "likely"
    GAPS = "gaps"
    UNKNOWN = "unknown"
    WRONG_PAGES = "wrong-pages"
    CANNIBALISATION = "cannibalisation"


class KeywordSort(StrEnum):
    CLICKS = "clicks"
    KEYWORD = "keyword"
    TARGET = "target"
    IMPRESSIONS = "impressions"
    POSITION = "position"
    VOLUME = "volume"


@dataclass(frozen=True, slots=True)
class KeywordQuery:
    search: str = ""  # in the keyword or in its target's URL
    view: KeywordFacet | None = None
    source: Source | None = None
    sort: KeywordSort = KeywordSort.CLICKS
    descending: bool = True


@dataclass(frozen=True, slots=True)
class KeywordRow(MappedKeyword):
    page_id: str | None = None  # of the target
    wrong_page: bool = False
    cannibalised: bool = False


@dataclass(frozen=True, slots=True)
class KeywordList:
    items: list[KeywordRow]
    total: int
    site_total: int
    facets: Mapping[str, Mapping[str, int]]  # keywords by `view` and `source`
    cannot_tell: Sequence[KeywordFacet] = ()  # the views that need data which no import has given
    notes: Sequence[str] = ()  # where words worked alone, and why some keywords are unknown
