"""The pages that the search for documentation looks at: each is fetched and summarised once."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, TypeVarTuple

from arpent.core.errors import ArpentError
from arpent.core.responses import Response
from arpent.crawler.parser_process import describe_bug
from arpent.crawler.parsers import ParseFailed
from arpent.harvests.fetch.access import Access
from arpent.harvests.fetch.browsing import acts_by_itself, is_interstitial
from arpent.harvests.locate.page_summary import PageSummary, summarise_page
from arpent.harvests.models.findings import Cause, Obstacle

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_BARE_MENU = 20  # words, and links

_log = logging.getLogger(__name__)


class PageCache:
    def __init__(self, access: Access) -> None:
        self.access = access
        self.fetched = 0
        self.unreadable: list[Obstacle] = []  # the pages on which a reader raised
        self.absent_lists: set[str] = set()  # the manifests and sitemaps that do not exist
        self._opened: dict[str, asyncio.Task[tuple[Response, PageSummary]]] = {}

    async def open(self, url: str) -> tuple[Response, PageSummary]:
        if url not in self._opened:
            self._opened[url] = asyncio.create_task(self._open(url))
        return await asyncio.shield(self._opened[url])

    async def response(self, url: str) -> Response:
        return (await self.open(url))[0]

    def opened(self, url: str) -> Response | None:
        """The page's response if it is already here."""
        task = self._opened.get(url)
        return task.result()[0] if task and task.done() and not task.cancelled() else None

    async def read(self, url: str, reader: Callable[[*Arguments], T], *arguments: *Arguments) -> T | None:
        """Calls a reader of that page on a thread. An exception gives None, and costs no other page."""
        try:
            return await asyncio.to_thread(lambda: reader(*arguments))
        except Exception as error:  # noqa: BLE001
            self.unreadable.append(unreadable(url, error))
            return None

    def browse_everywhere(self) -> None:
        """From now on, `open` renders any page that is empty without scripts, if there is a browser."""
        if not self.access.browsing.everywhere:
            self.access.browsing.everywhere = True
            self.forget_closed_pages()

    def forget_closed_pages(self) -> None:
        """Forgets the pages that the browser, which has just been called for, may see more of."""
        for url, task in list(self._opened.items()):
            if task.done() and not task.cancelled() and not task.exception():
                response, summary = task.result()
                may_be_passed = self.access.browsing.covers(url) and is_interstitial(response)
                if may_be_passed or self._is_worth_rendering(response, summary):
                    del self._opened[url]

    async def close(self) -> None:
        for task in self._opened.values():
            task.cancel()
        await asyncio.gather(*self._opened.values(), return_exceptions=True)

    def _is_worth_rendering(self, response: Response, summary: PageSummary) -> bool:
        shows_little = summary.is_shell or max(len(summary.words), len(summary.links)) < _BARE_MENU
        can_render = self.access.browsing.covers(response.final_url) and not response.rendered
        return can_render and shows_little and acts_by_itself(response)

    async def _open(self, url: str) -> tuple[Response, PageSummary]:
        response = await self.access.get(url)
        self.fetched += 1
        if response.ok:
            self._opened.setdefault(response.final_url, self._opened[url])
        summary = await self._summary(response)
        if response.ok and self._is_worth_rendering(response, summary):
            rendered = await self.access.browsing.render(url, response)
            if rendered.status:
                return rendered, await self._summary(rendered)
        return response, summary

    async def _summary(self, response: Response) -> PageSummary:
        summary = await self.read(response.final_url, summarise_page, response)
        return summary or summarise_page(replace(response, body=b""))


def unreadable(url: str, error: Exception) -> Obstacle:
    """Log the exception, and give it as the page's obstacle. One that is not the page's, such as a full disk, rises."""
    if isinstance(error, ArpentError):
        raise error
    if isinstance(error, ParseFailed):  # which is logged where it happens
        return Obstacle(Cause.UNREADABLE, url, str(error))
    _log.error("%s could not be read", url, exc_info=error)
    return Obstacle(Cause.UNREADABLE, url, describe_bug(error))
