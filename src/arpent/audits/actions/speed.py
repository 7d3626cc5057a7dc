"""Measure a site's speed, and read what was measured."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from arpent.audits.models.speed import JUDGED, PageSpeed, Rating, SpeedFilters, SpeedSummary, speed_caveats
from arpent.audits.options import SpeedOptions
from arpent.audits.store.speed import latest_speeds, read_speeds
from arpent.core import background
from arpent.core.options import about_option
from arpent.core.paging import Rows
from arpent.core.progress import OnProgress
from arpent.core.sites import Site, TypedSite, read_site
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site
from arpent.sites.store import ensure_site

_TREND_ROWS = 3000
_TREND_DAYS = 60


def measure_speed(
    workspace: Workspace, site: str, options: SpeedOptions, on_progress: OnProgress = lambda progress: None
) -> SpeedSummary:
    from arpent.audits.crawl.run import measure_site

    stored, typed = prepare_speed(workspace, site, options)
    return background.run(measure_site(workspace.database, workspace.settings, stored, typed, options, on_progress))


def prepare_speed(workspace: Workspace, site: str, options: SpeedOptions) -> tuple[Site, TypedSite]:
    """Does all that comes before the first request, whether a command or a job will make it."""
    from arpent.audits.crawl.run import own_headers
    from arpent.audits.speed.run import on_site, require_browser

    typed = read_site(site)
    options.check()
    own_headers(typed, options.as_audit())
    with about_option("urls"):
        for url in options.urls:
            on_site(url, typed.origins[0])
    require_browser(workspace.settings)
    return ensure_site(workspace.database, workspace.organisation, typed.key, f"{typed.origins[0]}/"), typed


def list_speeds(workspace: Workspace, site: str, filters: SpeedFilters) -> Rows[PageSpeed]:
    """Lists each page's last measurement on each device, the slowest first, or else the whole history."""
    database, site_id = workspace.database, known_site(workspace, site).id
    latest = slowest_first(latest_speeds(database, site_id))
    if not latest:
        return Rows(list)
    summary = {"ratings": _ratings(latest), "trend": _trend(list(islice(read_speeds(database, site_id), _TREND_ROWS)))}
    return Rows(
        lambda: read_speeds(database, site_id) if filters.history else latest, speed_caveats(latest), summary=summary
    )


def slowest_first(rows: Iterable[PageSpeed]) -> list[PageSpeed]:
    return sorted(rows, key=lambda row: (Rating.POOR not in row.ratings.values(), -(row.lcp_ms or 0)))


def _ratings(rows: Sequence[PageSpeed]) -> dict[str, dict[str, int]]:
    """Counts the pages by their rating, for each figure."""
    counts = {metric: Counter(row.ratings.get(metric) for row in rows) for metric in JUDGED}
    return {metric: {each: counts[metric][each] for each in Rating} for metric in JUDGED}


def _trend(newest_first: Sequence[PageSpeed]) -> dict[str, Any]:
    """Gives, by device and by day of measurement, the worst of each figure among the pages as they were last known."""
    known: defaultdict[str, dict[str, PageSpeed]] = defaultdict(dict)
    days: defaultdict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for row in reversed(newest_first):
        if row.reason is None:
            known[row.device][row.url] = row
            worst = {metric: max(getattr(each, metric) for each in known[row.device].values()) for metric in JUDGED}
            days[row.device][row.measured_at[:10]] = worst
    return {device: dict(list(by_day.items())[-_TREND_DAYS:]) for device, by_day in days.items()}
