"""Reads a site's sitemaps and their indexes, several files at once but in their own order."""

import asyncio
from collections.abc import Callable, Iterable, MutableMapping, Sequence
from datetime import UTC, datetime

from arpent.core import limits
from arpent.core.messages import Message, Plural
from arpent.core.responses import Response
from arpent.core.tasks import sharing_the_loop, together
from arpent.core.urls import url_key
from arpent.crawler.frontier import Frontier
from arpent.crawler.sitemaps.listings import FileListings, SitemapEntry, add_listing
from arpent.crawler.sitemaps.reader import SitemapReader
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request, Sink

_AT_ONCE = 6
_WARNINGS = 10
_COUNTING_SECONDS = 1.0  # given to a file past the cap, to learn whether it is too large
_HEADERS = {"Accept": "application/xml,text/xml,*/*;q=0.8"}


class SitemapWalk:
    """Adds the pages that `keeps` accepts to the frontier, until it is full."""

    def __init__(
        self,
        fetcher: Fetcher,
        frontier: Frontier,
        keeps: Callable[[str], bool],
        choose_children: Callable[[list[str]], list[str]] = list,
        listings: MutableMapping[int, str] | None = None,
    ) -> None:
        """`listings` is filled with what else the sitemaps say of the pages, as JSON by key."""
        self.files: list[str] = []  # those that were sitemaps
        self.whole = True  # no file that may exist was left unread
        self.gave_up: Response | None = None
        self.malformed: dict[str, str] = {}  # the first flaw of each file, with `listings`
        self.gone: dict[str, str] = {}  # the files that the site names and does not have
        self._fetcher, self._frontier, self._keeps, self._choose_children = fetcher, frontier, keeps, choose_children
        self._listings = listings
        self._asked: set[str] = set()
        self._faults: list[str] = []

    @property
    def warnings(self) -> list[str]:
        further = len(self._faults) - _WARNINGS
        more = Plural("{count} more sitemap could not be read.|{count} more sitemaps could not be read.", count=further)
        return self._faults[:_WARNINGS] + [more] * (further > 0)

    async def read(self, urls: Sequence[str], depth: int = 0) -> None:
        """Files that the site itself names, so that each one that cannot be read gives a warning."""
        waiting = list(reversed(urls))
        while waiting and not self._frontier.truncated and not self.gave_up:
            batch = self._new(waiting.pop() for _ in range(min(_AT_ONCE, len(waiting))))
            if len(self._asked) > limits.SITEMAP_FILES:
                self._fault(Message("Only the first {count} sitemap files were read.", count=limits.SITEMAP_FILES))
                return
            for response, reader in await together(map(self._fetch, batch)):
                if reader is not None:
                    await self._take(response, reader, depth)
                elif not response.gave_up:
                    cause = _not_a_sitemap(response) if response.ok else response.outcome
                    unseen = not response.ok and response.status not in (404, 410)
                    if not unseen:
                        self.gone[response.url] = cause
                    fault = Message("The sitemap {url} cannot be read: {detail}.", url=response.url, detail=cause)
                    self._fault(fault, unseen=unseen)

    async def guess(self, urls: Sequence[str]) -> list[Response]:
        """Read the first of these that is a sitemap. Gives the responses of those that were not."""
        misses: list[Response] = []
        for batch in (urls[:1], urls[1:]):
            for response, reader in await together(map(self._fetch, self._new(batch))):
                if reader is not None:
                    await self._take(response, reader, 0)
                    return misses
                misses.append(response)
        return misses

    def _new(self, urls: Iterable[str]) -> list[str]:
        new = [url for url in dict.fromkeys(urls) if url not in self._asked]
        self._asked.update(new)
        return new

    async def _fetch(self, url: str) -> tuple[Response, SitemapReader | None]:
        readers: list[SitemapReader] = []

        def open_sink(final_url: str) -> Sink:
            # The cap, not the room left: the file may repeat pages. One more shows that the cap cuts.
            listings = None if self._listings is None else FileListings(datetime.now(UTC).date())
            readers.append(
                SitemapReader(final_url, self._keeps, self._frontier.cap + 1, listings, self._frontier.spill)
            )
            return feed

        def feed(part: bytes) -> bool:
            wants_more = readers[-1].feed(part)
            if wants_more and readers[-1].is_full and counting.when() is None:
                counting.reschedule(asyncio.get_running_loop().time() + _COUNTING_SECONDS)
            return wants_more

        request = Request(limits.MANIFEST_BYTES + 1, limits.MANIFEST_SECONDS, _HEADERS, open_sink=open_sink)
        try:
            async with asyncio.timeout(None) as counting:
                response = await self._fetcher.get(url, request)
        except TimeoutError:
            response = Response(url, url, 200)
        if response.gave_up:
            self.gave_up = response
        if readers:
            readers[-1].close(cut=not response.ok)
        return response, readers[-1] if readers and readers[-1].is_sitemap else None

    async def _take(self, response: Response, reader: SitemapReader, depth: int) -> None:
        self.files.append(response.url)
        self._asked.add(response.final_url)
        if fault := (reader.fault if response.ok else response.outcome):
            self._fault(Message("Only part of the sitemap {url} was read: {fault}.", url=response.url, fault=fault))
        if reader.flaw:
            self.malformed[response.url] = reader.flaw
        if reader.listings and self._listings is not None:
            self._keep_listings(self._listings, reader.listings, response.url, reader.pages)
        async for url in sharing_the_loop(reader.pages):
            self._frontier.add(url, listed=True)
        reader.pages.clear()
        children = self._choose_children([url for url in reader.children if url not in self._asked])
        if children and depth >= limits.SITEMAP_INDEX_DEPTH:
            self._fault(
                Message(
                    "The sitemap index {url} lies under {count} others, and its files were not read.",
                    url=response.url,
                    count=depth,
                )
            )
        else:
            await self.read(children, depth + 1)

    def _keep_listings(
        self, kept: MutableMapping[int, str], listings: FileListings, sitemap: str, pages: Iterable[str]
    ) -> None:
        if not self._frontier.room:
            listings.by_key = {key: text for key, text in listings.by_key.items() if key in self._frontier.keys}
        for key, text in listings.by_key.items():
            add_listing(kept, key, text)
        if listings.oversized and (first := next(iter(pages), None)):
            add_listing(kept, url_key(first), SitemapEntry(oversized_sitemap=sitemap).to_json())

    def _fault(self, sentence: str, *, unseen: bool = True) -> None:
        self.whole &= not unseen
        if sentence not in self._faults:
            self._faults.append(sentence)


def _not_a_sitemap(response: Response) -> str:
    is_html = response.media_type == "text/html"
    return Message("it is an HTML page, not a sitemap") if is_html else Message("it is not a sitemap")
