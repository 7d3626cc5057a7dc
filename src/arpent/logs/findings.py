"""Joins crawlers' hits to a site's inventory, and totals them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from arpent.audits.models.pages import Page
from arpent.core.urls import origin_of, without_tracking
from arpent.logs.crawlers import Origin
from arpent.logs.models import CrawlerTotals, Finding, LoggedPage
from arpent.logs.ownership import is_page
from arpent.logs.store import target_key, time_of
from arpent.sites.crawlers import CRAWLERS

GOOGLEBOT = "googlebot"
_BY_NAME = {each.name.lower(): each for each in CRAWLERS}


class Known(NamedTuple):
    """What the audit knows of one path and query."""

    indexable: bool
    is_error: bool
    is_unlinked: bool


class Inventory:
    """A site's pages by path and query, since a log does not tell HTTP from HTTPS."""

    def __init__(self, origin: str, pages: Iterable[Page], *, has_every_link: bool) -> None:
        self.origin, self.has_every_link = origin, has_every_link
        self._known: dict[int, Known] = {}
        shared: dict[Known, Known] = {}
        for page in pages:
            target = _target(page.url)
            if page.seen and (page.indexable or target_key(target) not in self._known):
                known = Known(page.indexable, page.status >= 400, page.links_in == 0 and target != "/")
                self._known[target_key(target)] = shared.setdefault(known, known)

    def __len__(self) -> int:
        return len(self._known)

    def get(self, target: str) -> Known | None:
        return self._known.get(target_key(target))


def logged_pages(rows: Iterable[Any], inventory: Inventory, *, has_googlebot: bool) -> Iterator[LoggedPage]:
    """Gives each address that was asked for, from the rows of `hits_by_target`."""
    for target, group in groupby(rows, lambda row: row.target):
        hits, statuses, last = Counter[str](), Counter[str](), 0
        for row in group:
            hits[row.crawler] += row.hits
            statuses[str(row.status)] += row.hits
            last = max(last, row.last_at)
        known = inventory.get(target)
        is_unlinked = known.is_unlinked if known else is_page(target) and not _is_tagged(target, inventory)
        is_optional = target == "/robots.txt" and max(statuses) == "404"
        has_error = max(statuses) >= "400" and not is_optional
        found = {
            Finding.NEVER_ASKED: has_googlebot and known and known.indexable and GOOGLEBOT not in hits,
            Finding.UNLINKED: GOOGLEBOT in hits and inventory.has_every_link and is_unlinked,
            Finding.CRAWLER_ERROR: has_error and not (known and known.is_error),
        }
        findings = [finding for finding, holds in found.items() if holds]
        yield LoggedPage(inventory.origin + target, dict(hits), time_of(last), bool(known), dict(statuses), findings)


def with_unasked(logged: Iterable[LoggedPage], pages: Iterable[Page]) -> Iterator[LoggedPage]:
    """Adds the indexable pages that no crawler at all asked for."""
    asked = set()
    for page in logged:
        asked.add(target_key(_target(page.url)))
        yield page
    for unasked in pages:
        if unasked.seen and unasked.indexable and target_key(_target(unasked.url)) not in asked:
            yield LoggedPage(unasked.url, {}, None, True, {}, [Finding.NEVER_ASKED])


def crawler_totals(rows: Sequence[Any]) -> list[CrawlerTotals]:
    """Totals the rows of `hits_by_day`, the busiest crawler first."""
    totals = {name: CrawlerTotals(name, _BY_NAME[name].owner, _BY_NAME[name].use) for name in {r.crawler for r in rows}}
    for row in rows:
        total = totals[row.crawler]
        if row.origin == Origin.IMPOSTOR:
            total.impostors += row.hits
            continue
        total.hits += row.hits
        total.verified += row.hits * (row.origin == Origin.VERIFIED)
        total.redirects += row.hits * (300 <= row.status < 400 and row.status != 304)
        total.errors += row.hits * (row.status >= 400)
        total.with_parameters += row.hits * row.has_query
        total.last_hit = max(total.last_hit or "", time_of(row.last_at))
    return sorted(totals.values(), key=lambda total: (-total.hits, total.crawler))


def daily_totals(rows: Sequence[Any]) -> dict[str, dict[str, int]]:
    days: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row.origin != Origin.IMPOSTOR:
            days[row.day][row.crawler] += row.hits
    return {day: dict(days[day].most_common()) for day in sorted(days)}


def _is_tagged(target: str, inventory: Inventory) -> bool:
    """Tells whether it is a known page with a campaign's parameters, to which only other sites link."""
    return "?" in target and inventory.get(_target(without_tracking(inventory.origin + target))) is not None


def _target(url: str) -> str:
    return url.removeprefix(origin_of(url))
