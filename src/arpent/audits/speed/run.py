"""A measurement from end to end: choose the pages, time each, and store it as it comes."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib.util import find_spec

import psutil

from arpent.audits.judging import keep_judged
from arpent.audits.models.speed import PageSpeed, SpeedSummary, speed_caveats
from arpent.audits.models.views import PageQuery
from arpent.audits.options import Device, SpeedOptions
from arpent.audits.speed.choosing import Choice, choose_pages
from arpent.audits.speed.crux import Crux
from arpent.audits.speed.figures import with_figures
from arpent.audits.store.crawls import shown_crawl
from arpent.audits.store.pages import known_page, pages_by_key, read_pages
from arpent.audits.store.speed import latest_speeds, save_speed
from arpent.core.clock import now
from arpent.core.errors import InputError
from arpent.core.messages import CommandHint, Message, Plural, sentences
from arpent.core.page_loads import DESKTOP, PHONE, PageLoad
from arpent.core.progress import OnProgress, Progress
from arpent.core.redaction import redact
from arpent.core.settings import Settings
from arpent.core.sites import Site, TypedSite, read_site
from arpent.core.urls import normalise, on_origin, site_key, url_key
from arpent.db.database import Database
from arpent.db.leases import Lease
from arpent.db.threads import run_shielded
from arpent.http.browser.chromium import CannotStart, Chromium
from arpent.http.browser.stopwatch import Stopwatch, stopwatch_for
from arpent.http.config import fetch_config
from arpent.http.fetcher import FetchConfig, Fetcher
from arpent.http.opening import open_site
from arpent.sites.store import note_answer

_EMULATIONS = {Device.MOBILE: PHONE, Device.DESKTOP: DESKTOP}
_OWN_LOAD = 2  # the processes that one throttled page keeps running
_NOT_AUDITED = sentences(
    Message("No audited page can be timed, so the site's templates are not known, and only one page is measured."),
    CommandHint("Run `arpent audit` on it first."),
)


def require_browser(settings: Settings) -> None:
    package = "" if find_spec("cryptography") else Message("run `pip install 'arpent[browser]'`")  # for the gateway
    if lack := Chromium(settings.browser).lack or package:
        raise InputError(Message("Measuring speed needs a browser: {lack}.", lack=lack))


def on_site(typed: str, origin: str) -> str:
    """Reads a URL of the site, whole or as a path."""
    text, key = typed.strip(), site_key(f"{origin}/")
    has_host = text.removeprefix("www.").partition("/")[0].lower() == key
    url = normalise(f"{origin.partition(':')[0]}://{text}" if has_host else text, f"{origin}/")
    if not text or url is None or site_key(url) != key:
        raise InputError(Message("{url} is not a page of {site}.", url=repr(text[:200]), site=key))
    return url


async def measure_pages(
    lease: Lease,
    settings: Settings,
    site: Site,
    typed: TypedSite,
    config: FetchConfig,
    options: SpeedOptions,
    on_progress: OnProgress,
) -> SpeedSummary:
    """Measures a site whose lease the caller holds. Raises `InputError` if the browser does not start."""
    database, rows = lease.database, list[PageSpeed]()
    on_progress(Progress("speed"))
    await asyncio.to_thread(keep_judged, database, site.id, settings.thresholds)  # which learns the templates
    crawl = await run_shielded(shown_crawl, database, site.id)
    try:
        async with (
            Fetcher(config, lambda notice: on_progress(Progress("", notice=notice))) as fetcher,
            stopwatch_for(fetcher, settings.browser, _EMULATIONS[options.device]) as stopwatch,
            _crux(settings, options.device) as crux,
        ):
            opening = await open_site(fetcher, typed)
            if crawl is None:
                await run_shielded(note_answer, lease, site, f"{opening.origin}/" if opening.answered else None)
            home = crawl.home if crawl else None
            choice, warnings = await asyncio.to_thread(_choose, database, site, typed, opening.origin, home, options)
            for url, template in choice.templates.items():
                on_progress(Progress("speed", len(rows), len(choice.templates)))
                address = replace(read_site(url), typed_http=typed.typed_http)
                fetcher.credentials.add(address)  # a token in it is sent, and is neither shown nor stored
                row = await _measured(stopwatch, PageSpeed(address.url, template, options.device, now()), options)
                rows.append(replace(row, crux=await crux.figures(row.url)) if crux else row)
                await run_shielded(save_speed, lease, site.id, crawl.id if crawl else 0, rows[-1])
            warnings += [crux.fault] if crux and crux.fault else []
    except CannotStart as error:
        fault = Message("Measuring speed needs a browser, but {cause}.", cause=error.args[0])
        raise InputError(sentences(fault, Message("Name another in ARPENT_BROWSER."))) from None
    on_progress(Progress("speed", len(rows), len(rows)))
    return SpeedSummary(rows, [*warnings, *speed_caveats(rows)])


async def _measured(stopwatch: Stopwatch, row: PageSpeed, options: SpeedOptions) -> PageSpeed:
    """Stops at the first load that fails, since each such load may take minutes."""
    loads: list[PageLoad] = []
    while len(loads) < options.runs:
        load = await stopwatch.load(row.url)
        if isinstance(load, str):
            if loads:
                break
            return replace(row, reason=redact(load))
        loads.append(load)
    return with_figures(replace(row, machine_busy=_is_machine_busy()), loads, _EMULATIONS[options.device])


def _is_machine_busy() -> bool:
    return psutil.getloadavg()[0] > (psutil.cpu_count() or 1) + _OWN_LOAD


def _choose(
    database: Database, site: Site, typed: TypedSite, origin: str, home: str | None, options: SpeedOptions
) -> tuple[Choice, list[str]]:
    if options.urls:
        return Choice(_templates_of(database, site, [on_site(url, origin) for url in options.urls])), []
    timed = {row.url for row in latest_speeds(database, site.id) if not row.reason}
    first = known_page(database, site.id, home or "")
    choice = choose_pages(read_pages(database, site.id, PageQuery()), options.pages, first and first.final_url, timed)
    if not choice.templates:
        return Choice({on_origin(origin, typed.url): None}), [_NOT_AUDITED]
    left = Plural(
        "{count} rarer template was not measured. Ask for more pages to cover it.|"
        "{count} rarer templates were not measured. Ask for more pages to cover them.",
        count=choice.templates_left,
    )
    return choice, [left] if choice.templates_left else []


def _templates_of(database: Database, site: Site, urls: Sequence[str]) -> dict[str, str | None]:
    known = {url_key(page.url): page.template for page in pages_by_key(database, site.id, list(map(url_key, urls)))}
    return {url: known.get(url_key(url)) for url in urls}


@asynccontextmanager
async def _crux(settings: Settings, device: Device) -> AsyncIterator[Crux | None]:
    if settings.crux_key is None:
        yield None
        return
    async with Fetcher(fetch_config(settings, [site_key(f"{settings.crux_url}/")], 1)) as fetcher:
        yield Crux(fetcher, settings.crux_url, settings.crux_key.get_secret_value().strip(), device)
