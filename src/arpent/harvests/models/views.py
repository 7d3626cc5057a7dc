"""What is asked of the products and of the log, and what they hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from arpent.harvests.models.products import Resolution, Verdict


@dataclass(frozen=True, slots=True)
class DocsTotals:
    """By each product's latest result."""

    products: int
    statuses: Mapping[str, int]
    verdicts: Mapping[Verdict, int]
    mean_quality: float | None  # of the products whose latest run saved a page
    pages: int  # that can be downloaded
    with_agent: int
    tokens: int


@dataclass(frozen=True, slots=True)
class AgentDay:
    day: str
    runs: int
    with_agent: int
    tokens: int


@dataclass(frozen=True, slots=True)
class HitRate:
    name: str
    tried: int  # products
    found: int


@dataclass(frozen=True, slots=True)
class HitRates:
    runs: int  # the latest, from whose log the rates come
    probes: list[HitRate]
    manifests: list[HitRate]


class ProductSort(StrEnum):
    RECENT = "recent"
    PRODUCT = "product"
    QUALITY = "quality"
    PAGES = "pages"
    COVERAGE = "coverage"
    USEFUL = "useful"


@dataclass(frozen=True, slots=True)
class ProductQuery:
    search: str = ""
    status: str | None = None
    verdict: Verdict | None = None
    sort: ProductSort = ProductSort.RECENT
    descending: bool = True


@dataclass(frozen=True, slots=True)
class ProductRow:
    id: int
    key: str
    result: Resolution
    pages: int  # that can be downloaded, which may be an earlier run's


@dataclass(frozen=True, slots=True)
class ProductDetail:
    id: int
    key: str
    name: str
    result: Resolution | None  # None until a run has ended
    running: bool  # its latest run has not ended, and the trail is that run's
    pages: int  # that can be downloaded, which may be an earlier run's
    trail: list[Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class DocumentRow:
    position: int
    url: str
    title: str


class LogSource(StrEnum):
    RESOLVER = "resolver"
    QUEUE = "queue"
    SCHEDULE = "schedule"


@dataclass(frozen=True, slots=True)
class LogQuery:
    source: LogSource | None = None
    reason: str | None = None  # a `verdict_reason`, a verdict, or a job's state
    search: str = ""  # in the product's or the site's name


@dataclass(frozen=True, slots=True)
class LogEntry:
    """A stage of the resolver, or the latest event of a job."""

    time: str
    source: LogSource
    subject: str
    stage: str  # or the job's kind
    verdict_reason: str | None  # or the job's state
    message: str
    product_id: int | None = None
    job_id: int | None = None
    line: Mapping[str, Any] | None = None
