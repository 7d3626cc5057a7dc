"""The words for page speed that the app and the report share."""

from typing import TYPE_CHECKING

from arpent.audits.models.speed import Rating, rating
from arpent.audits.options import Device
from arpent.core.messages import Message

if TYPE_CHECKING:
    from arpent.ui.i18n import Translator

TONES = {Rating.GOOD: "good", Rating.NEEDS_IMPROVEMENT: "warning", Rating.POOR: "error"}
LABELS: dict[str, str] = {
    Device.MOBILE: Message("Phone"),
    Device.DESKTOP: Message("Computer"),
    Rating.GOOD: Message("Good"),
    Rating.NEEDS_IMPROVEMENT: Message("Needs improvement"),
    Rating.POOR: Message("Poor"),
    "lcp_ms": Message("Main content shown (LCP)"),
    "cls": Message("Layout shift (CLS)"),
    "tbt_ms": Message("Time blocked (TBT)"),
    "page": Message("Visitors of this page"),
    "origin": Message("Visitors of the whole site"),
}


def written(_: "Translator", metric: str, value: float) -> str:
    if metric == "lcp_ms":
        return f"{_.number(value / 1000, 1)}\xa0s"
    return _.number(value, 2) if metric == "cls" else f"{_.number(value)}\xa0ms"


def tone(metric: str, value: float) -> str:
    return TONES[rating(metric, value)]


def verdict(_: "Translator", metric: str, value: float) -> str:
    return _.message(LABELS[rating(metric, value)])
