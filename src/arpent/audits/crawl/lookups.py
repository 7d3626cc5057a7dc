"""After the crawl: asks for the addresses that its pages name and that it did not visit. They get no row."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from arpent.audits.crawl.seeds import PAGE
from arpent.audits.extractors.page import read_page, response_facts
from arpent.audits.models.crawls import Crawl
from arpent.audits.store.crawls import read_lookups, save_lookups
from arpent.core import limits
from arpent.core.messages import Message, Plural
from arpent.core.progress import OnProgress, Progress
from arpent.core.responses import GONE, Failure, Response
from arpent.core.tasks import together
from arpent.core.urls import origin_of, site_key, url_key
from arpent.crawler.frontier import Frontier
from arpent.crawler.parsers import ParseFailed, Parsers
from arpent.db.database import Database
from arpent.db.leases import Lease
from arpent.db.threads import run_shielded
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import read_naming_facts

_STATUS_ONLY = Request(max_bytes=1024, html_only=True)
_HOSTS_AT_ONCE = 16
_SILENCES = 3  # in a row, after which a host's other links are left alone
_BATCH = 50


async def look_up(
    lease: Lease, crawl: Crawl, frontier: Frontier, fetcher: Fetcher, parsers: Parsers, on_progress: OnProgress
) -> Crawl:
    """Gives the crawl, with a warning for what could not be checked."""
    own, external = await asyncio.to_thread(_named, lease, crawl, frontier)
    warnings: list[str] = []
    if len(own) > limits.LOOKUPS:
        warnings.append(
            Message(
                "Only {count} canonicals and hreflang versions outside the crawl were checked.", count=limits.LOOKUPS
            )
        )
    waiting = islice(own, limits.LOOKUPS)
    while batch := list(islice(waiting, _BATCH)):
        answers = await together(_read(url, fetcher, parsers) for url in batch)
        await run_shielded(save_lookups, lease, crawl.id, [page for page in answers if page])
    if external:
        links = _external_links(min(len(external), limits.LOOKUPS))
        on_progress(Progress("crawl", notice=Message("Checking {links}.", links=links)))
        settled = await _check(external[: limits.LOOKUPS], fetcher)
        await run_shielded(save_lookups, lease, crawl.id, settled)
        if unknown := len(external) - len(settled):
            warnings.append(
                Message(
                    "Could not tell whether {count} of {links} work: forbidden, refused, unanswered, or past the first "
                    "{most}. They do not count as broken.",
                    count=unknown,
                    links=_external_links(len(external)),
                    most=limits.LOOKUPS,
                )
            )
    return replace(crawl, warnings=(*crawl.warnings, *warnings))


def _external_links(count: int) -> str:
    return Plural("{count} external link|{count} external links", count=count)


def known_failures(database: Database, crawl: Crawl | None) -> set[int]:
    """The keys of the addresses that a crawl holds as failing, without being its pages."""
    return {url_key(page.url) for page in read_lookups(database, crawl.id) if page.is_error} if crawl else set()


def _named(lease: Lease, crawl: Crawl, frontier: Frontier) -> tuple[list[str], list[str]]:
    """Canonicals and alternates on the site, unless the user has limited what is asked of it; and external links."""
    own: dict[str, None] = {}
    external: dict[str, None] = {}
    limited = crawl.sitemap_only or crawl.truncated
    if limited and not crawl.check_external:
        return [], []
    for page in read_naming_facts(lease.database, crawl.id, crawl.pages):
        if crawl.check_external and len(external) <= 10 * limits.LOOKUPS:
            external.update(dict.fromkeys(page.notes.external_links))
        if page.has_content and not limited and len(own) <= limits.LOOKUPS:
            # A look-up runs no script, and would miss the links back that one adds.
            alternates = page.alternates if page.indexable and not crawl.render else ()
            for url in (page.canonical, *(url for _, url in alternates)):
                is_new = url and url_key(url) not in frontier.keys
                if url and is_new and site_key(url) == site_key(page.url) and frontier.wants(url):
                    own[url] = None
    return list(own), list(external)


async def _read(url: str, fetcher: Fetcher, parsers: Parsers) -> Facts | None:
    response = await fetcher.get(url, PAGE)
    if response.gave_up:
        return None
    try:
        page = (await parsers.call(read_page, response, False)).facts if response.is_html else response_facts(response)
    except ParseFailed:
        return None
    is_blocked = (await fetcher.robots(origin_of(url))).blocks_googlebot(url)
    return page.noting(googlebot_blocked=is_blocked)


async def _check(urls: list[str], fetcher: Fetcher) -> list[Facts]:
    """The links that surely work, or are surely broken. Each host is asked for one at a time."""
    by_host: defaultdict[str, list[str]] = defaultdict(list)
    for url in urls:
        by_host[site_key(url)].append(url)
    hosts = iter(by_host.values())
    statuses: Counter[int] = Counter()
    settled: list[Facts] = []

    async def check_hosts(waiting: Iterator[list[str]]) -> None:
        for of_host in waiting:
            silences = 0
            for url in of_host:
                response = await _ask(url, fetcher)
                statuses[response.status] += 1
                if response.status in GONE or response.failure == Failure.DNS:
                    settled.append(
                        Facts(url, response.final_url, response.status, response.failure, redirects=response.redirects)
                    )
                elif 200 <= response.status < 400:
                    detail = "only its status was read"
                    settled.append(Facts(url, response.final_url, response.status, None, detail, response.redirects))
                is_silent = response.status == 429 or response.failure in (Failure.TIMEOUT, Failure.CONNECTION)
                if (silences := (silences + 1) * is_silent) == _SILENCES:
                    break

    await together(check_hosts(hosts) for _ in range(_HOSTS_AT_ONCE))
    # When no other host answers at all, it is this machine that cannot resolve their names.
    online = any(statuses)
    return [page for page in settled if page.status or online]


async def _ask(url: str, fetcher: Fetcher) -> Response:
    """Asks for a status, without waiting out another site's pauses as it would the audited one's."""
    try:
        async with asyncio.timeout(2 * fetcher.config.page_seconds):
            return await fetcher.get(url, _STATUS_ONLY)
    except TimeoutError:
        return Response(url, url, failure=Failure.TIMEOUT)
