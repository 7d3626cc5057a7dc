"""After the crawl: four requests at most, which tell how the server is set up. They get no row.

Each probe gives None when its answer settles nothing, as a refusal, a server error or a timeout does.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from arpent.audits.crawl.seeds import PAGE
from arpent.audits.extractors.page import read_page
from arpent.audits.merge.walls import wall_in
from arpent.audits.models.crawls import Crawl
from arpent.audits.models.site_facts import SiteFact, with_learnt
from arpent.core.responses import GONE, Failure, Response
from arpent.core.tasks import together
from arpent.core.urls import authority_of, host_of, is_local_name, origin_of, registrable_domain, site_key
from arpent.crawler.parsers import ParseFailed, Parsers
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request
from arpent.sites.facts import Facts

MADE_UP_PATH = "/arpent-asks-for-a-missing-page"
_SECONDS = 6.0  # a firewall often leaves port 80 silent, and no audit should wait long for that
_REQUESTS = 6  # with the twins' robots.txt, each of which may have to wait out a crawl delay
_ICON = Request(max_bytes=1024)


async def probe_site(crawl: Crawl, wants: Callable[[str], bool], fetcher: Fetcher, parsers: Parsers) -> Crawl:
    """Gives the crawl with what was learnt. One that the user has kept to some addresses asks for no other."""
    if crawl.home is None or crawl.sitemap_only or not wants(origin_of(crawl.home) + MADE_UP_PATH):
        return crawl
    prober = _Prober(crawl.home, fetcher, parsers)
    seconds = _SECONDS + _REQUESTS * (await fetcher.robots(origin_of(crawl.home))).delay
    probes = {
        SiteFact.MISSING_PAGE: prober.missing_page,
        SiteFact.HTTP_TWIN: prober.http_twin,
        SiteFact.WWW_TWIN: prober.www_twin,
        SiteFact.NO_FAVICON: prober.no_favicon,
    }
    answers = await together(_within(seconds, probe) for probe in probes.values())
    return replace(crawl, site_facts=with_learnt(crawl.site_facts, crawl.id, dict(zip(probes, answers, strict=True))))


async def _within(seconds: float, probe: Callable[[], Awaitable[Any]]) -> Any:
    try:
        async with asyncio.timeout(seconds):
            return await probe()
    except TimeoutError:
        return None


class _Prober:
    def __init__(self, home: str, fetcher: Fetcher, parsers: Parsers) -> None:
        self._home, self._fetcher, self._parsers = home, fetcher, parsers
        self._host = host_of(home)
        self._is_local = is_local_name(self._host)
        self._has_twins = not self._is_local and authority_of(home) == self._host  # another port has none

    async def missing_page(self) -> tuple[str, ...] | None:
        response = await self._fetcher.get(origin_of(self._home) + MADE_UP_PATH, PAGE)
        if response.status in GONE:
            return ()
        page = await self._own_page(response)
        # With noindex is how Google asks an application that cannot answer 404 to say so.
        return page and (() if page.noindex() else (response.url, response.final_url))

    async def http_twin(self) -> str | None:
        if not (self._has_twins and self._home.startswith("https:")):
            return ""
        return await self._twin(f"http://{self._host}/", lambda page: page.final_url.startswith("http:"))

    async def www_twin(self) -> str | None:
        host, bare = self._host, site_key(self._home)
        if not self._has_twins or (host == bare and registrable_domain(host) != host):
            return ""
        twin = f"www.{host}" if host == bare else bare
        return await self._twin(
            self._home.replace(host, twin, 1),
            lambda page: host_of(page.final_url) == twin and host_of(page.canonical or page.final_url) != host,
        )

    async def no_favicon(self) -> bool | None:
        if self._is_local:
            return False
        response = await self._fetcher.get(f"{origin_of(self._home)}/favicon.ico", _ICON)
        if response.status in GONE:
            return True
        return response.is_html if response.ok else None

    async def _twin(self, url: str, is_copy: Callable[[Facts], bool]) -> str | None:
        if self._fetcher.credentials.are_withheld(f"http://{self._host}/"):
            return None  # a twin may be another server, which must not be sent the user's secrets
        response = await self._fetcher.get(url, PAGE)
        leaves = site_key(response.final_url) != site_key(url)
        if leaves or origin_of(response.final_url) == origin_of(self._home):
            return ""
        if response.status in GONE or response.failure in (Failure.DNS, Failure.CONNECTION):
            return ""
        page = await self._own_page(response)
        return page and (response.final_url if is_copy(page) else "")

    async def _own_page(self, response: Response) -> Facts | None:
        """Reads a page that the site itself gave, as a login or a firewall's challenge is not."""
        if response.status != 200 or not response.is_html or site_key(response.final_url) != site_key(self._home):
            return None
        try:
            reading = await self._parsers.call(read_page, response, True)
        except ParseFailed:
            return None
        return None if wall_in(response, reading.facts, len(reading.keys) // 8) else reading.facts
