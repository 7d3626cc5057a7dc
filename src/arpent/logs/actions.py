"""Import a site's server logs, read what they show, and forget them."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import BinaryIO

from arpent.audits.actions.browse import list_pages
from arpent.audits.extent import extent_caveats
from arpent.audits.models.crawls import LinkCoverage
from arpent.audits.models.views import PageQuery
from arpent.audits.store.crawls import shown_crawl
from arpent.core import background
from arpent.core.errors import InputError
from arpent.core.files import expanded, open_given
from arpent.core.messages import CommandHint, Message, Plural, sentences
from arpent.core.paging import Rows
from arpent.core.progress import OnProgress
from arpent.core.settings import Settings
from arpent.core.sites import Site
from arpent.core.urls import origin_of, site_key
from arpent.db.workspace import Workspace
from arpent.logs.crawlers import RANGES, Verifier
from arpent.logs.files import LogFile
from arpent.logs.findings import GOOGLEBOT, Inventory, crawler_totals, daily_totals, logged_pages, with_unasked
from arpent.logs.importing import import_log
from arpent.logs.models import (
    CrawlerTotals,
    Finding,
    FindingTotals,
    LoggedPage,
    LoggedPageFilters,
    LogImport,
    LogSummary,
    Period,
)
from arpent.logs.ownership import bare_host, names_the_site, own_hosts, why_foreign
from arpent.logs.store import delete_hits, hits_by_day, hits_by_target
from arpent.sites.actions import known_site
from arpent.tabular.tables import upload_name

_EXAMPLES = 10
_CHART_DAYS = 366
_ENOUGH_DAYS = 28  # Google comes back to a quiet page about monthly
_NO_LOG = sentences(
    Message("No crawler's request has been imported for these dates."),
    CommandHint("Add a log with `arpent logs import SITE FILE`."),
)


def import_files(
    workspace: Workspace, site: str, paths: Sequence[Path], on_progress: OnProgress, *, force: bool = False
) -> list[LogImport]:
    """Imports files of this machine. All are checked before any is stored."""
    found = known_site(workspace, site)
    check, verifier = _checker(workspace, found, force), Verifier(partial(_fetch, workspace.settings))
    with ExitStack() as pipes:

        def opened(path: Path, stack: ExitStack) -> LogFile:
            return LogFile(stack.enter_context(open_given(path)), str(path))

        # A pipe cannot be read twice. A file is opened again, since a year of them would not fit in memory.
        held = {path: opened(path, pipes) for path in paths if not os.path.isfile(expanded(path))}  # noqa: PTH113 (it never raises)
        hosts, reports = {}, []
        for path in paths:
            with ExitStack() as stack:
                hosts[path] = check(held.get(path) or opened(path, stack))
        for path in dict.fromkeys(paths):
            with ExitStack() as stack:
                log = held.get(path) or opened(path, stack)
                reports.append(import_log(workspace.database, found.id, log, hosts[path], verifier, on_progress))
    return reports


def upload_log(workspace: Workspace, site: str, file: BinaryIO, name: str, *, force: bool = False) -> LogImport:
    found, log = known_site(workspace, site), LogFile(file, upload_name(name))
    hosts, verifier = _checker(workspace, found, force)(log), Verifier(partial(_fetch, workspace.settings))
    return import_log(workspace.database, found.id, log, hosts, verifier, lambda progress: None)


def remove_logs(workspace: Workspace, site: str) -> int:
    return delete_hits(workspace.database, known_site(workspace, site).id)


def list_logged_pages(workspace: Workspace, site: str, filters: LoggedPageFilters) -> Rows[LoggedPage]:
    logs = _Logs(workspace, known_site(workspace, site), filters)
    crawler, text = (filters.crawler or "").strip().lower(), (filters.search or "").strip().lower()

    def read() -> Iterator[LoggedPage]:
        for page in logs.pages(unasked_too=filters.show is Finding.NEVER_ASKED):
            is_shown = filters.show is None or filters.show in page.findings
            if is_shown and (not crawler or crawler in page.hits) and text in page.url.lower():
                yield page

    return Rows(read, logs.caveats(), "" if logs.days else _NO_LOG)


def summarise_logs(workspace: Workspace, site: str, period: Period) -> LogSummary:
    period.check()
    logs = _Logs(workspace, known_site(workspace, site), period)
    counts, examples = Counter[Finding](), {finding: list[str]() for finding in Finding}
    for page in logs.pages(unasked_too=True):
        counts.update(page.findings)
        for finding in page.findings:
            examples[finding] += [page.url] * (counts[finding] <= _EXAMPLES)
    hits = sum(each.hits for each in logs.crawlers)
    spent = {"redirects": "redirects", "errors": "errors", "parameters": "with_parameters"}
    return LogSummary(
        min(logs.days, default=None),
        max(logs.days, default=None),
        hits,
        {name: round(sum(getattr(c, field) for c in logs.crawlers) / hits, 4) for name, field in spent.items() if hits},
        logs.crawlers,
        logs.days,
        {each: FindingTotals(counts[each] if logs.can_tell(each) else None, examples[each]) for each in Finding},
        logs.caveats() if logs.days else [_NO_LOG],
    )


def list_crawlers(workspace: Workspace, site: str, period: Period) -> Rows[CrawlerTotals]:
    """Gives the summary as a listing: a row for each crawler, and the rest as its figures."""
    summary = summarise_logs(workspace, site, period)
    figures = {name: value for name, value in asdict(summary).items() if name not in ("crawlers", "caveats")}
    figures["empty_days"] = _empty_days(summary)
    return Rows(lambda: summary.crawlers, summary.caveats if summary.days else (), _NO_LOG, summary=figures)


def _empty_days(summary: LogSummary) -> list[str]:
    """Lists the days of the logs' last year that have no hit, so that a chart shows the gap."""
    if not (summary.first_day and summary.last_day):
        return []
    first, last = date.fromisoformat(summary.first_day), date.fromisoformat(summary.last_day)
    days = ((last - timedelta(back)).isoformat() for back in range(min((last - first).days, _CHART_DAYS)))
    return sorted(day for day in days if day not in summary.days)


class _Logs:
    """A site's hits over a period, beside its inventory."""

    def __init__(self, workspace: Workspace, site: Site, period: Period) -> None:
        self._workspace, self._site, self._period = workspace, site, period
        self._crawl, rows = shown_crawl(workspace.database, site.id), hits_by_day(workspace.database, site.id, period)
        self.crawlers, self.days = crawler_totals(rows), daily_totals(rows)
        self._google_days = sum(GOOGLEBOT in hits for hits in self.days.values())

    def can_tell(self, finding: Finding) -> bool:
        if finding is Finding.CRAWLER_ERROR or not self._google_days or self._crawl is None:
            return finding is Finding.CRAWLER_ERROR and bool(self.days)
        return finding is Finding.NEVER_ASKED or self._crawl.link_coverage is LinkCoverage.ALL

    def pages(self, *, unasked_too: bool) -> Iterator[LoggedPage]:
        if not self.days:
            return iter(())
        workspace, site, has_googlebot = self._workspace, self._site, bool(self._google_days)
        inventory = _inventory(workspace, site)
        rows = hits_by_target(workspace.database, site.id, self._period)
        logged = logged_pages(rows, inventory, has_googlebot=has_googlebot)
        is_wanted = unasked_too and has_googlebot
        return with_unasked(logged, list_pages(workspace, site.key, PageQuery())) if is_wanted else logged

    def caveats(self) -> list[str]:
        if not self.days:
            return []
        caveats = extent_caveats(self._crawl)
        span = (date.fromisoformat(max(self.days)) - date.fromisoformat(min(self.days))).days + 1
        if not self._google_days:
            caveats.append(Message("The logs have no request from Googlebot, so they cannot tell what it skips."))
        elif len(self.days) < max(_ENOUGH_DAYS, span / 2):
            caveats.append(
                Plural(
                    "The logs cover {count} day, so Google may have asked for other pages on other days.|"
                    "The logs cover {count} days, so Google may have asked for other pages on other days.",
                    count=len(self.days),
                )
            )
        if count := sum(each.hits - each.verified for each in self.crawlers):
            caveats.append(
                Plural(
                    "{count} request was not checked against its crawler's published addresses.|"
                    "{count} requests were not checked against their crawlers' published addresses.",
                    count=count,
                )
            )
        return caveats


def _inventory(workspace: Workspace, site: Site) -> Inventory:
    crawl = shown_crawl(workspace.database, site.id)
    has_every_link = crawl is not None and crawl.link_coverage is LinkCoverage.ALL
    return Inventory(origin_of(site.url), list_pages(workspace, site.key, PageQuery()), has_every_link=has_every_link)


def _checker(workspace: Workspace, site: Site, force: bool) -> Callable[[LogFile], frozenset[str]]:
    """Makes the function that refuses another site's log, and gives the hosts whose lines count."""
    host, inventory = bare_host(site.url), _inventory(workspace, site)

    def is_known(target: str) -> bool:
        return inventory.get(target) is not None

    def check(log: LogFile) -> frozenset[str]:
        if force or names_the_site(log.sample, host):
            return own_hosts(log.sample, host)
        if why := why_foreign(log.sample, host, is_known if len(inventory) else None, inventory.has_every_link):
            fault = Message("{file} seems to be another site's log: {why}.", file=log.report.file, why=why)
            way_out = CommandHint("If it is that of {site}, add --force.", site=site.key)
            raise InputError(sentences(fault, Message("Nothing was imported."), way_out))
        return frozenset()

    return check


def _fetch(settings: Settings, url: str) -> bytes:
    """Fetches a crawler's list of addresses, from its owner or from the user's copy. Gives nothing on any fault."""
    from arpent.http.config import fetch_config
    from arpent.http.fetcher import Fetcher
    from arpent.http.transport import Request

    if (copies := settings.crawler_ranges_url) == "off":
        return b""
    if copies:
        url = f"{copies.rstrip('/')}/{next(name for name, own in RANGES.items() if own == url)}.json"

    async def get() -> bytes:
        async with Fetcher(fetch_config(settings, [site_key(url)] if copies else [], 1)) as fetcher:
            response = await fetcher.get(url, Request(is_api=True))
        return response.body if response.ok else b""

    return background.run(get())
