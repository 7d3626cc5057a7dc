"""Asks again for the stored pages that no list and no link led to."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from arpent.core.spill_store import Queue
from arpent.core.tasks import together
from arpent.core.urls import site_key
from arpent.harvests.crawl.listing import is_whole_text
from arpent.harvests.crawl.losses import CLOSED_IN_A_ROW, STOPPING
from arpent.harvests.crawl.page_writer import PageWriter
from arpent.harvests.crawl.reading import Read, read_listed
from arpent.harvests.crawl.routes import is_route
from arpent.harvests.crawl.visits import Visit, visit_description, visit_page
from arpent.harvests.fetch.access import MANIFEST
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.models.manifests import Description, ListedPage
from arpent.harvests.platforms import llms_full
from arpent.harvests.run.context import Context
from arpent.harvests.run.faults import unreadable


class Recheck:
    """It notes each answer in the ledger, and saves nothing: an answer is judged beside all the others."""

    def __init__(self, context: Context, writer: PageWriter) -> None:
        self._context, self._journal, self._ledger = context, writer.journal, writer.ledger
        self._in_a_row: Counter[str] = Counter()  # failures, by site
        self._closed: dict[str, Obstacle] = {}  # the sites that are no longer asked

    async def run(self, urls: Iterable[str]) -> None:
        context = self._context
        pages: Queue[str] = context.spill.queue()
        parts: defaultdict[str, Queue[str]] = defaultdict(context.spill.queue)
        for url in urls:
            (parts[url.partition("#")[0]] if _is_part_of_a_file(url) else pages).append(url)
        waiting = iter(pages)
        await together(self._ask_each(waiting) for _ in range(context.options.concurrency + context.parsers.capacity))
        for file, inside in parts.items():
            await self._ask_file(file, inside)

    async def _ask_each(self, urls: Iterator[str]) -> None:
        for url in urls:
            site = site_key(url)
            visit = Visit(obstacle=self._closed[site]) if site in self._closed else await self._ask(url)
            self._ledger.note_visit(url, visit)
            obstacle = visit.obstacle
            fails = obstacle is not None and obstacle.cause in (*STOPPING, Cause.SERVER_ERROR)
            self._in_a_row[site] = self._in_a_row[site] + 1 if fails else 0
            if obstacle and (visit.gave_up or self._in_a_row[site] >= CLOSED_IN_A_ROW):
                self._closed.setdefault(site, obstacle)
            await asyncio.sleep(0)  # a site that is closed makes none of these wait

    async def _ask(self, url: str) -> Visit:
        context, sources = self._context, self._ledger.stored[url].sources
        page, browsing = ListedPage(url, sources=sources or ()), context.access.browsing
        visit = await self._journal.visit(page, lambda page: visit_page(context, page))
        is_shell = visit.obstacle is not None and visit.obstacle.cause == Cause.NEEDS_SCRIPTS
        may_have_been_rendered = sources in (None, (url,))
        if is_shell and may_have_been_rendered and browsing.is_possible:
            browsing.call_for(url)
            return await visit_page(context, page)
        return visit

    async def _ask_file(self, file: str, urls: Iterable[str]) -> None:
        """A file that is read whole, and no longer has a page, says of that page what a 404 would."""
        try:
            found = await (self._sections(file) if is_whole_text(ListedPage(file)) else self._operations(file))
        except Exception as error:  # noqa: BLE001
            found = Visit(obstacle=unreadable(file, error))
        if isinstance(found, Visit):
            visits = {}
            other = (
                Visit(status=410) if found.is_gone else Visit(obstacle=found.obstacle or Obstacle(Cause.EMPTY, file))
            )
        else:
            visits = {read.document.url: Visit(read) for read in found if read.document}
            other = Visit(status=410)
        for url in urls:
            self._ledger.note_visit(url, visits.get(url, other))

    async def _operations(self, file: str) -> list[Read] | Visit:
        reads = await visit_description(self._context, Description(file))
        if not reads:  # it is gone, or it is a page that embeds its description
            visit = await visit_page(self._context, ListedPage(file))
            embedded = next((each for each in visit.read.descriptions if each.url == file and each.text), None)
            if not (embedded and (reads := await visit_description(self._context, embedded))):
                return visit
        return Visit(obstacle=reads) if isinstance(reads, Obstacle) else reads

    async def _sections(self, file: str) -> list[Read] | Visit:
        access = self._context.access
        response = await access.get(file, MANIFEST)
        if obstacle := await access.obstacle_in(response) or (
            Obstacle(Cause.CUT_SHORT, file) if response.cut else None
        ):
            return Visit(obstacle=obstacle)
        ask = llms_full.ask(file, is_later=not file.endswith("llms-full.txt"))
        pages = (await asyncio.to_thread(ask.read, response)).pages if response.ok else ()
        return [await self._context.parsers.call(read_listed, page) for page in pages] or Visit(status=response.status)


def _is_part_of_a_file(url: str) -> bool:
    """An operation of an OpenAPI description, or a section of llms-full.txt."""
    return "#" in url and (not is_route(url) or is_whole_text(ListedPage(url)))
