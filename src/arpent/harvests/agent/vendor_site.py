"""The vendor's own pages, and the places that they link to: the only proof that another host is the vendor's."""

from collections.abc import AsyncGenerator, Sequence

from arpent.core.responses import Response
from arpent.core.sites import read_site
from arpent.core.tasks import together
from arpent.core.urls import host_of, path_of, site_key
from arpent.harvests.agent.views import ranked
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.hints import is_elsewhere, names_vendor
from arpent.harvests.locate.locator import Locator
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.scope import is_under
from arpent.harvests.platforms.places import as_folder, folders_above

_WALKED = 40
_AT_ONCE = 4


class VendorSite:
    def __init__(self, cache: PageCache, locator: Locator, address: str | None) -> None:
        self.pages: dict[str, PageSummary] = {}  # all that were opened and answered, whoever's they are
        self.links: dict[str, str] = {}  # those of the vendor's pages, with their text
        self._cache, self._locator, self._explorer, self._address = cache, locator, locator.explorer, address

    async def recall(self) -> None:
        """Take in what the code has opened. It asks for nothing new."""
        home = self._locator.vendor.home
        urls = [url for url, outcome in self._explorer.outcomes if outcome in ("found", "not documentation")]
        for url in dict.fromkeys((*([home.url] if home else ()), *urls)):
            if self._cache.opened(url):
                await self.open(url)

    async def open(self, url: str) -> tuple[Response, PageSummary]:
        response, summary = await self._cache.open(url)
        if response.ok:
            self.pages[summary.url] = summary
            if self.is_own(summary.url) and not summary.is_forum:  # anyone can post a link there
                self.links = summary.links | self.links | {url: text for url, text in summary.links.items() if text}
            elif url in self.links:
                self.links.setdefault(summary.url, self.links[url])
        return response, summary

    def page_running(self, script: str) -> str | None:
        return next((page.url for page in reversed(self.pages.values()) if path_of(script) in page.assets), None)

    def is_own(self, url: str) -> bool:
        vendor = self._locator.vendor
        if vendor.owns(url) or any(is_under(url, each.root) for each in self._explorer.roots):
            return True
        start = vendor.home.url if vendor.home else self._address
        return start is not None and is_under(url, folders_above(read_site(start).url)[:2][-1])

    async def is_vendors(self, pages: Sequence[PageSummary]) -> bool:
        """Whether a place's first pages are the vendor's. Anyone can write its name, so its link must lead there."""
        url, label = pages[0].url, self._locator.vendor.label
        if self.is_own(url):
            return True
        if not (texts := self._links_to(url)):
            async for _ in self.walk(abroad=False):
                if texts := self._links_to(url):
                    break
        if not texts:
            return False
        words = set(label.split("-"))
        about = sum(
            words <= page.words or "".join(label.split("-")) in page.words or any(map(self.is_own, page.links))
            for page in pages
        )
        return not label or about * 2 > len(pages) or any(names_vendor(text, label) for text in (url, *texts))

    async def walk(self, *, abroad: bool) -> AsyncGenerator[PageSummary]:
        """The pages that are open already, then a bounded number more, the likeliest first."""
        for page in list(self.pages.values()):
            yield page
        asked, left = set(self.pages), _WALKED
        while left > 0:
            links = ranked(self.links, self._locator.vendor.menu, self._locator.vendor.label)
            new = (url for url in links if url not in asked and not is_elsewhere(url))
            if not (urls := [url for url in new if abroad or self.is_own(url)][:_AT_ONCE]):
                return
            asked.update(urls)
            left -= len(urls)
            for response, summary in await together(map(self.open, urls)):
                if response.ok:
                    yield summary

    def _links_to(self, url: str) -> list[str]:
        is_whole_host = names_vendor(host_of(url), self._locator.vendor.label)
        return [
            text
            for link, text in self.links.items()
            if site_key(link) == site_key(url)
            and (is_whole_host or is_under(url, folders_above(link)[:2][-1]) or is_under(link, as_folder(url)))
        ]
