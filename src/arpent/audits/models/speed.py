"""How fast a page is, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Annotated

from arpent.audits.options import Device
from arpent.core.messages import Message, Plural, sentences
from arpent.core.options import Option, Options

# Google's thresholds: a figure is good up to the first, and poor above the second.
THRESHOLDS = {"lcp_ms": (2500, 4000), "cls": (0.1, 0.25), "tbt_ms": (200, 600), "inp_ms": (200, 500)}
JUDGED = ("lcp_ms", "cls", "tbt_ms")


class Rating(StrEnum):
    GOOD = auto()
    NEEDS_IMPROVEMENT = auto()
    POOR = auto()


def rating(metric: str, value: float) -> Rating:
    good, poor = THRESHOLDS[metric]
    return Rating.GOOD if value <= good else Rating.POOR if value > poor else Rating.NEEDS_IMPROVEMENT


class SpeedCauseKind(StrEnum):
    REDIRECT = auto()
    SLOW_SERVER = auto()
    RENDER_BLOCKING = auto()
    LAZY_LCP_IMAGE = auto()
    LATE_LCP = auto()
    OVERSIZED_IMAGE = auto()
    LAYOUT_SHIFT = auto()
    LONG_TASKS = auto()


@dataclass(frozen=True, slots=True)
class SpeedCause:
    kind: SpeedCauseKind
    metric: str  # the figure that it worsens
    object: str  # a URL, or an element's selector
    summary: str


@dataclass(frozen=True, slots=True)
class VisitorFigures:
    """The 75th percentile of real visits in Chrome, from the Chrome UX Report."""

    scope: str  # `page`, or `origin` for a page with too few visits of its own
    lcp_ms: int | None
    inp_ms: int | None
    cls: float | None
    first_day: str | None
    last_day: str | None


@dataclass(frozen=True, slots=True)
class PageSpeed:
    """The fields are those of `arpent speed --json`. A page that could not be measured has a reason, and no figure."""

    url: str
    template: str | None
    device: Device
    measured_at: str
    lcp_ms: int | None = None
    cls: float | None = None
    tbt_ms: int | None = None
    fcp_ms: int | None = None
    ttfb_ms: int | None = None
    bytes: int | None = None
    requests: int | None = None
    lcp_element: str | None = None
    causes: Sequence[SpeedCause] = ()
    reason: str | None = None
    runs: int = 0  # that gave figures
    not_loaded: Mapping[str, str] = field(default_factory=dict)  # the first few, each with the reason
    machine_busy: bool = False  # other work kept this machine's processors busy, which lengthens every time
    crux: VisitorFigures | None = None

    @property
    def ratings(self) -> dict[str, Rating]:
        return {} if self.reason else {metric: rating(metric, getattr(self, metric)) for metric in JUDGED}


@dataclass(frozen=True, slots=True)
class SpeedSummary:
    """What one measurement of a site gave."""

    rows: Sequence[PageSpeed]
    warnings: Sequence[str]

    @property
    def measured(self) -> int:
        return sum(row.reason is None for row in self.rows)

    @property
    def poor(self) -> int:
        return sum(Rating.POOR in row.ratings.values() for row in self.rows)


def speed_caveats(rows: Sequence[PageSpeed]) -> list[str]:
    """Says what the figures of these pages leave out."""
    caveats: list[str] = []
    if failed := [row for row in rows if row.reason]:
        unmeasured = Plural(
            "{count} page could not be measured.|{count} pages could not be measured.", count=len(failed)
        )
        caveats.append(sentences(unmeasured, Message("{url}: {cause}.", url=failed[0].url, cause=failed[0].reason)))
    if lacking := [row for row in rows if row.not_loaded]:
        url, why = next(iter(lacking[0].not_loaded.items()))
        partial = Plural(
            "{count} page was timed without some of its files, so visitors may find it slower.|"
            "{count} pages were timed without some of their files, so visitors may find them slower.",
            count=len(lacking),
        )
        caveats.append(sentences(partial, Message("{url}: {cause}.", url=url[:200], cause=why)))
    if any(row.machine_busy for row in rows):
        caveats.append(Message("The measuring machine was busy with other work, so the times may be too long."))
    return caveats


@dataclass(frozen=True, kw_only=True)
class SpeedFilters(Options):
    history: Annotated[
        bool, Option(Message("Show earlier measurements"), "List every stored measurement, the newest first.")
    ] = False
