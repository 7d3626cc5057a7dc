"""Show the stored days: clicks over time, and a page's clicks before and after a change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from arpent.core.errors import InputError
from arpent.core.messages import Message, Plural
from arpent.core.sites import Site
from arpent.core.urls import normalise, on_origin, origin_of, site_key
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.search_console.models import ClickFilters, ClickHistory, ClickSpans, DayClicks, Span, Trend
from arpent.search_console.properties import holds
from arpent.search_console.spans import around_change, latest_two
from arpent.search_console.store.days import Stored, clicks_by_key, page_days, page_key, read_stored
from arpent.sites.actions import known_site


def click_history(workspace: Workspace, site: str, filters: ClickFilters) -> ClickHistory | None:
    """Gives the days of the site, or of one page. None if no day is stored."""
    found = known_site(workspace, site)
    properties = read_stored(workspace.database, found.id)
    if not properties:
        return None
    stored, *others = properties
    known = page_days(workspace.database, stored, _page(found, stored, filters.url)) if filters.url else stored.days
    whole = Span(min(stored.days), max(stored.days))
    count = min(whole.days, filters.days or whole.days)
    days = [known.get(day) or DayClicks(str(day)) for day in _each_day(whole)[-count:]]
    return ClickHistory(
        property=stored.name,
        days=days,
        clicks=sum(day.clicks or 0 for day in days),
        impressions=sum(day.impressions or 0 for day in days),
        trend=_trend(known, whole.last),
        caveats=list(_caveats(days, [each.name for each in others])),
    )


@dataclass(frozen=True, slots=True)
class ChangeClicks:
    """Pages' clicks around one change."""

    spans: ClickSpans
    _database: Database
    _stored: Stored

    def of(self, urls: Sequence[str]) -> list[tuple[int | None, int | None]]:
        """Gives each page's clicks before and after. They are None where the stored days cannot tell."""
        keys = {url: page_key(url) for url in urls if holds(self._stored.name, url)}
        before, after = (
            clicks_by_key(self._database, self._stored, span, set(keys.values())) if span else {}
            for span in (self.spans.before, self.spans.after)
        )
        return [(before.get(keys[url]), after.get(keys[url])) if url in keys else (None, None) for url in urls]


def change_clicks(database: Database, site: Site, earliest: str, latest: str) -> ChangeClicks | None:
    """Prepares the figures for what changed between two moments. None if the site has no stored day."""
    stored = read_stored(database, site.id)
    return ChangeClicks(around_change(stored[0].days, earliest, latest), database, stored[0]) if stored else None


def _page(site: Site, stored: Stored, typed: str) -> str:
    typed = typed.strip()
    has_host = typed.removeprefix("www.").partition("/")[0] == site.key
    url = normalise(f"//{typed}" if has_host else typed, site.url)
    if url is None or site_key(url) != site.key:
        raise InputError(Message("{url} is not a page of {site}.", url=typed[:200], site=site.key))
    prefix = normalise(stored.name)
    if not holds(stored.name, on_origin(origin_of(prefix), url) if prefix else url):
        raise InputError(Message("{url} is outside the property {name}.", url=url, name=stored.name))
    return url


def _each_day(span: Span) -> list[date]:
    return [span.first + timedelta(days=each) for each in range(span.days)]


def _trend(known: Mapping[date, DayClicks], last: date) -> Trend | None:
    spans = latest_two(known, last)
    if spans is None:
        return None
    previous, latest = (sum(known[day].clicks or 0 for day in _each_day(span)) for span in spans)
    return Trend(spans[1].days, latest, previous)


def _caveats(days: Sequence[DayClicks], other_properties: Sequence[str]) -> Iterator[str]:
    if missing := sum(day.clicks is None for day in days):
        yield Plural(
            "The figures of {count} day are not known, and the totals leave it out."
            "|The figures of {count} days are not known, and the totals leave them out.",
            count=missing,
        )
    if other_properties:
        names = ", ".join(other_properties)
        yield Message("Days are also stored from {names}. To see them, sync that property again.", names=names)
