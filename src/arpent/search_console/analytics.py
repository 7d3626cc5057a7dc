"""The Search Analytics API: an account's properties, and a site's rows by day."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple
from urllib.parse import quote

from arpent.core.errors import InputError
from arpent.core.messages import Message, sentences
from arpent.core.urls import normalise, site_key
from arpent.search_console.properties import page_pattern
from arpent.search_console.session import NoAccessError, Session, not_googles

PAGE_ROWS = 25_000  # the most that one answer holds
DAY_ROWS = 50_000  # the most that Google gives of one day

_SITES = "/webmasters/v3/sites"
_ENDLESS_ROWS = 1_000_000


class Row(NamedTuple):
    keys: Sequence[str]  # in the order of the dimensions
    clicks: int
    impressions: int
    position: float


@dataclass(frozen=True, slots=True)
class Day:
    """All that Google says of a site on one day."""

    day: date
    total: Row | None = None  # None on a day with no impression
    pages: Sequence[Row] = ()
    queries: Sequence[Row] = ()  # by query, page and country
    is_cut: bool = False  # Google has more pages than it gives


async def list_properties(session: Session) -> list[str]:
    entries = (await session.call(_SITES)).get("siteEntry", [])
    try:
        return sorted(str(each["siteUrl"]) for each in entries if each["permissionLevel"] != "siteUnverifiedUser")
    except (KeyError, TypeError):
        raise not_googles() from None


def no_access(session: Session, subject: str) -> str:
    fault = Message("Search Console gives {name} no access to {site}.", name=session.credentials.name, site=subject)
    return sentences(fault, Message("Add that account under Settings, Users and permissions."))


@dataclass(frozen=True, slots=True)
class Analytics:
    """One site within one property. It asks for web search, and for final data alone."""

    session: Session
    name: str
    site_url: str

    async def totals(self, first: date, last: date) -> dict[date, Row]:
        """Gives the total of each day that has final data."""
        try:
            return {date.fromisoformat(row.keys[0]): row for row in await self._rows(first, last, "date")}
        except ValueError:
            raise not_googles() from None

    async def day(self, day: date, total: Row) -> Day:
        """Reads pages apart from queries, whose rows leave out those that Google hides for privacy."""
        pages = await self._rows(day, day, "page")
        queries = await self._rows(day, day, "query", "page", "country")
        return Day(day, total, self._of_site(pages, 0), self._of_site(queries, 1), len(pages) >= DAY_ROWS)

    def _of_site(self, rows: Sequence[Row], place: int) -> list[Row]:
        site, pages = site_key(self.site_url), {row.keys[place] for row in rows}
        own = {page for page in pages if (url := normalise(page)) and site_key(url) == site}
        return [row for row in rows if row.keys[place] in own]

    async def _rows(self, first: date, last: date, *dimensions: str) -> list[Row]:
        path = f"{_SITES}/{quote(self.name, safe='')}/searchAnalytics/query"
        query: dict[str, Any] = {"startDate": str(first), "endDate": str(last), "dimensions": dimensions}
        query |= {"type": "web", "dataState": "final", "rowLimit": PAGE_ROWS}
        if pattern := page_pattern(self.name, self.site_url):
            only_site = {"dimension": "page", "operator": "includingRegex", "expression": pattern}
            query["dimensionFilterGroups"] = [{"groupType": "and", "filters": [only_site]}]
        rows: dict[Sequence[str], Row] = {}  # rows that tie come in any order, so two answers may share one
        start = 0
        try:
            while more := _read(await self.session.call(path, query | {"startRow": start}), len(dimensions)):
                rows.update((row.keys, row) for row in more)
                start += len(more)
                if start > _ENDLESS_ROWS:
                    raise not_googles()
        except NoAccessError:
            raise InputError(no_access(self.session, self.name)) from None
        return list(rows.values())


def _read(answer: Mapping[str, Any], dimensions: int) -> list[Row]:
    try:
        return [_row(row, dimensions) for row in answer.get("rows") or ()]
    except (KeyError, TypeError, ValueError, OverflowError):
        raise not_googles() from None


def _row(row: Mapping[str, Any], dimensions: int) -> Row:
    keys, position = tuple(map(str, row["keys"])), float(row.get("position", 0))
    if len(keys) != dimensions or not math.isfinite(position):
        raise ValueError
    return Row(keys, round(row.get("clicks", 0)), round(row.get("impressions", 0)), position)
