"""Rules about the pages whose speed was measured, at Google's thresholds for a poor experience."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Evidence, Severity
from arpent.audits.models.speed import THRESHOLDS, PageSpeed, Rating
from arpent.audits.options import Device
from arpent.audits.rules.rule import Need, PageScope, rule
from arpent.core.messages import Message, joined
from arpent.core.urls import url_key
from arpent.sites.facts import Facts

_DEVICES = {Device.MOBILE: Message("on a phone"), Device.DESKTOP: Message("on a computer")}


@rule(
    "lcp-poor",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its main content appears late",
    "Have the largest element appear within 2.5 s: answer sooner, defer the styles and scripts that block rendering, "
    "and send its image early and at the size at which it is shown.",
    needs=[Need.SPEED],
)
def lcp_poor(page: Facts, site: SiteContext) -> str | None:
    return _poor(page, site, "lcp_ms")


@rule(
    "cls-poor",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its content jumps while it loads",
    "Give images, frames and banners their room from the start, and insert nothing above what is already shown.",
    needs=[Need.SPEED],
)
def cls_poor(page: Facts, site: SiteContext) -> str | None:
    return _poor(page, site, "cls")


@rule(
    "tbt-poor",
    Severity.WARNING,
    PageScope.CONTENT,
    "It is slow to respond while it loads",
    "Remove the scripts that the page does not need, load the others later, and split their long tasks.",
    needs=[Need.SPEED],
)
def tbt_poor(page: Facts, site: SiteContext) -> str | None:
    return _poor(page, site, "tbt_ms")


def finding_key(row: PageSpeed) -> int:
    """Names a page on one device, so that two crawls are compared only on what both have measured."""
    return url_key(f"{row.device} {row.url}")


def _poor(page: Facts, site: SiteContext, metric: str) -> str | None:
    if not site.speeds:
        return None
    rows = [row for row in site.speeds.get(url_key(page.url), ()) if row.ratings[metric] is Rating.POOR]
    return Evidence(joined([_said(row, metric) for row in rows], "; "), map(finding_key, rows)) if rows else None


def _said(row: PageSpeed, metric: str) -> str:
    unit = " ms" if metric.endswith("_ms") else ""
    figure = Message(
        "{name} {value}{unit} {device} ({day}), over {most}{unit}",
        name=metric[:3].upper(),
        value=getattr(row, metric),
        unit=unit,
        device=_DEVICES[row.device],
        day=row.measured_at[:10],
        most=THRESHOLDS[metric][1],
    )
    return joined([figure, next((cause.summary for cause in row.causes if cause.metric == metric), "")], ". ")
