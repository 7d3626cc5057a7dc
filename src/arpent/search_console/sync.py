"""A sync: ask Google for the days that are not stored, keep each, then import the period's sums."""

import asyncio
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from sys import intern

from arpent.core import limits
from arpent.core.errors import ArpentError, InputError
from arpent.core.messages import Message, Plural, sentences
from arpent.core.progress import OnProgress, Progress
from arpent.core.sites import Site, TypedSite
from arpent.core.text import one_line
from arpent.core.urls import site_key
from arpent.db.database import Database
from arpent.db.holding import holding
from arpent.db.threads import run_shielded
from arpent.db.workspace import Workspace
from arpent.keywords.imports.files import read_search_rows
from arpent.keywords.imports.run import run_import
from arpent.keywords.models.keywords import ImportKind, KeywordImport, Period, SearchRow
from arpent.keywords.models.results import ImportReport
from arpent.keywords.store.imports import delete_record
from arpent.keywords.store.pool import Pool, locked_pool
from arpent.search_console.analytics import Analytics, Day, Row, list_properties, no_access
from arpent.search_console.credentials import Credentials
from arpent.search_console.models import Span, SyncOptions
from arpent.search_console.properties import covering, holds
from arpent.search_console.session import Session, open_session
from arpent.search_console.store import days as store
from arpent.search_console.store.days import Stored
from arpent.sites.store import ensure_site, find_site

LAG_DAYS = 3  # the latest days have no final data
SCHEDULED_IMPORTS = 8  # that are kept, since each holds all of its keywords

_SURELY_KEPT = timedelta(days=475)  # an older day may have left Google's 16 months


@dataclass(frozen=True, slots=True)
class _Plan:
    analytics: Analytics
    wanted: Sequence[date]  # final, and not stored; newest first
    totals: dict[date, Row]


async def sync_site(
    workspace: Workspace, typed: TypedSite, credentials: Credentials, options: SyncOptions, on_progress: OnProgress
) -> ImportReport:
    database, organisation = workspace.database, workspace.organisation
    last = datetime.now(UTC).date() - timedelta(days=LAG_DAYS)
    period = [last - timedelta(days=back) for back in range(options.days)]
    site = await run_shielded(find_site, database, organisation, typed.key)
    url = site.url if site else f"{typed.origins[0]}/"
    stored = await run_shielded(store.read_stored, database, site.id) if site else []

    def notify(notice: str) -> None:
        on_progress(Progress("days", notice=notice))

    on_progress(Progress("days"))
    async with open_session(workspace.settings, credentials, patient=True, notify=notify) as session:
        plan = await _plan(session, url, one_line(options.property or ""), period, stored)
        if plan.wanted:
            site = site or await run_shielded(ensure_site, database, organisation, typed.key, url)
            async with holding(database, site.sync_claim, site.key):
                await _fetch(database, site, plan, on_progress)
    read = partial(_period_import, database, site, plan, period)
    return await asyncio.to_thread(run_import, workspace, typed, read, on_progress, dry_run=False, by_meaning=False)


def drop_old_scheduled(database: Database, site: Site, import_id: int) -> None:
    """Notes that a schedule made this import, and takes back its oldest. The map is made again when it is read."""
    for old in store.note_scheduled(database, site, import_id)[SCHEDULED_IMPORTS:]:
        with locked_pool(database, site) as pool:
            delete_record(pool, old)


async def _plan(session: Session, url: str, named: str, period: Sequence[date], stored: Sequence[Stored]) -> _Plan:
    """Takes the first property that has data: an account often has an empty one for another spelling of the site."""
    have = {each.name: each.days for each in stored}
    plans = []
    for name in [named] if named else await _candidates(session, url, list(have)):
        analytics, days = Analytics(session, name, url), have.get(name, {})
        missing = [day for day in period if day not in days]
        totals = await analytics.totals(missing[-1], missing[0]) if missing else {}
        # Google leaves out a day with no impression, one from before the property, and one that is not final.
        # Only a day between two that have data is surely the first kind.
        known = sorted([*totals, *days])
        quiet = {day for day in missing if known and known[0] < day < known[-1] and period[0] - day < _SURELY_KEPT}
        plans.append(_Plan(analytics, [day for day in missing if day in totals or day in quiet], totals))
        if totals or len(missing) < len(period):
            return plans[-1]
    return plans[0]


async def _candidates(session: Session, url: str, used: Sequence[str]) -> list[str]:
    """Lists the properties that hold the site. One that has given days comes first, so that its history goes on."""
    names = await list_properties(session)
    if found := covering(names, url):
        return sorted(found, key=lambda name: used.index(name) if name in used else len(used))
    shown = ", ".join(names[:10]) + (", …" if len(names) > 10 else "")
    others = Message("It can read {properties}.", properties=shown) if names else Message("It can read no property.")
    raise InputError(sentences(no_access(session, url), others))


async def _fetch(database: Database, site: Site, plan: _Plan, on_progress: OnProgress) -> None:
    for done, day in enumerate(plan.wanted):
        on_progress(Progress("days", done, len(plan.wanted)))
        try:
            found = await plan.analytics.day(day, plan.totals[day]) if day in plan.totals else Day(day)
        except ArpentError as error:
            if not done:
                raise
            kept = Plural(
                "{count} new day is kept, and the next sync goes on from there."
                "|{count} new days are kept, and the next sync goes on from there.",
                count=done,
            )
            raise type(error)(sentences(error.message, kept)) from None
        await run_shielded(store.add_day, database, site, plan.analytics.name, found)


def _period_import(
    database: Database, site: Site | None, plan: _Plan, period: Sequence[date], url: str
) -> KeywordImport:
    """Sums the stored days of the period, which comes newest first."""
    name, properties = plan.analytics.name, store.read_stored(database, site.id) if site else []
    stored = next((each for each in properties if each.name == name), None)
    days = [day for day in period if stored and day in stored.days]
    found, notes, span = read_search_rows((), url), [], Span(period[-1], period[0])
    if site and stored and days:
        store.note_synced(database, stored)
        rows, count = _summed(database, stored, days)
        span = Span(days[count - 1], days[0])
        found, pages = read_search_rows(rows, url), _page_clicks(database, site, stored, span)
        found = replace(found, page_clicks=pages, rows=found.rows or len(pages))
        notes = list(_notes(len(plan.wanted), len(period) - len(days), len(days) - count))
    read = Message("Read {name} from {first} to {last}.", name=name, first=str(span.first), last=str(span.last))
    outcome = "" if found.keywords else Message("It has no query for this site on those days.")
    covered = Period.between(span.first, span.last)
    return replace(found, notes=(sentences(read, outcome), *notes), file=name, kind=ImportKind.SYNC, period=covered)


def _notes(new: int, absent: int, left_out: int) -> Iterator[str]:
    yield Plural("{count} day is new.|{count} days are new.", count=new)
    if absent:
        yield Message("Google has no final data for {count} of the days. The next sync asks again.", count=absent)
    if left_out:
        yield Message(
            "The keywords leave out the oldest days ({count}), which would pass the limit of {rows} rows.",
            count=left_out,
            rows=limits.IMPORT_ROWS,
        )


def _summed(database: Database, stored: Stored, days: Sequence[date]) -> tuple[Iterator[SearchRow], int]:
    """Sums each query, page and country over as many of the days as an import can hold, and counts those days."""
    places: dict[tuple[str, ...], int] = {}
    sums, count = array("d"), 0  # plain numbers, since there may be millions
    for day in days:
        rows = store.read_queries(database, stored, day)
        if count and len(places) + len(rows) > limits.IMPORT_ROWS:
            break
        count += 1
        for keys, clicks, impressions, position in rows:
            if (at := places.get(tuple(keys))) is None:
                at = places[tuple(map(intern, keys))] = len(sums)
                sums.extend((0, 0, 0))
            sums[at] += clicks
            sums[at + 1] += impressions
            sums[at + 2] += position * impressions
    summed = (
        SearchRow(query, page, country, sums[at], sums[at + 1], sums[at + 2] / (sums[at + 1] or 1))
        for (query, page, country), at in places.items()
    )
    return summed, count


def _page_clicks(database: Database, site: Site, stored: Stored, span: Span) -> dict[str, int]:
    """Gives each page's clicks. One that an earlier import gave clicks, and that Google no longer lists, has none."""
    clicks = store.clicks_by_url(database, stored, span)
    if any(span.first <= day <= span.last for day in stored.cut):
        return clicks
    with database.read() as connection:
        earlier, _ = Pool(connection, site.id).page_clicks()
    lost = (url for url, count in earlier.items() if count and site_key(url) == site.key and holds(stored.name, url))
    return clicks | {url: 0 for url in lost if url not in clicks}
