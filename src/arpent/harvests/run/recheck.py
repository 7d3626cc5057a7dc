"""Asks again for the stored pages that no list and no link led to, and tells a moved manual from one that is down."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from arpent.core.responses import Failure
from arpent.core.spill_store import Queue, SpillStore
from arpent.core.tasks import together
from arpent.core.urls import site_key
from arpent.harvests.crawl.descriptions import Parts, visit_description
from arpent.harvests.crawl.listing import is_whole_text
from arpent.harvests.crawl.losses import CLOSED_IN_A_ROW, STOPPING
from arpent.harvests.crawl.page_writer import PageWriter
from arpent.harvests.crawl.reading import read_listed
from arpent.harvests.crawl.routes import is_route
from arpent.harvests.crawl.visits import Visit, is_permanent, visit_page
from arpent.harvests.fetch.access import MANIFEST
from arpent.harvests.fetch.page_cache import unreadable
from arpent.harvests.locate.roots import Vendor
from arpent.harvests.locate.scope import is_under
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.models.manifests import Description, ListedPage
from arpent.harvests.platforms import llms_full
from arpent.harvests.run.history import PageDigest, PageHistory
from arpent.harvests.run.services import Services


class Recheck:
    """Asks for pages and notes each answer. It saves nothing: an answer is judged beside all the others."""

    def __init__(self, services: Services, writer: PageWriter) -> None:
        self._services, self._journal, self._history = services, writer.journal, writer.history
        self._in_a_row: Counter[str] = Counter()  # failures, by site
        self._closed: dict[str, Obstacle] = {}  # the sites that are no longer asked

    async def run(self, urls: Iterable[str]) -> None:
        services = self._services
        pages: Queue[str] = services.spill.queue()
        parts: defaultdict[str, Queue[str]] = defaultdict(services.spill.queue)
        for url in urls:
            (parts[url.partition("#")[0]] if _is_part_of_a_file(url) else pages).append(url)
        waiting = iter(pages)
        await together(self._ask_each(waiting) for _ in range(services.width))
        for file, inside in parts.items():
            await self._ask_file(file, inside)

    async def _ask_each(self, urls: Iterator[str]) -> None:
        for url in urls:
            site = site_key(url)
            visit = Visit(obstacle=self._closed[site]) if site in self._closed else await self._ask(url)
            self._history.note_visit(url, visit)
            obstacle = visit.obstacle
            fails = obstacle is not None and obstacle.cause in (*STOPPING, Cause.SERVER_ERROR)
            self._in_a_row[site] = self._in_a_row[site] + 1 if fails else 0
            if obstacle and (visit.gave_up or self._in_a_row[site] >= CLOSED_IN_A_ROW):
                self._closed.setdefault(site, obstacle)
            await asyncio.sleep(0)  # a site that is closed makes none of these wait

    async def _ask(self, url: str) -> Visit:
        services, sources = self._services, self._history.stored[url].sources
        page, browsing = ListedPage(url, sources=sources or ()), services.access.browsing
        visit = await self._journal.visit(page, lambda page: visit_page(services, page))
        may_have_been_rendered = sources in (None, (url,))
        if visit.needs_scripts and may_have_been_rendered and browsing.is_possible:
            browsing.call_for(url)
            return await visit_page(services, page)
        return visit

    async def _ask_file(self, file: str, urls: Iterable[str]) -> None:
        """A file that is read whole, and no longer has a page, says of that page what a 404 would."""
        try:
            found = await (self._sections(file) if is_whole_text(ListedPage(file)) else self._operations(file))
        except Exception as error:  # noqa: BLE001
            found = Visit(obstacle=unreadable(file, error))
        if isinstance(found, Visit):
            obstacle = found.obstacle or Obstacle(Cause.EMPTY, file)
            visits, other = {}, Visit(status=410) if found.is_gone else Visit(obstacle=obstacle)
        else:
            visits = {read.document.url: found.visit_of(read) for read in found.pages if read.document}
            other = Visit(obstacle=found.lost) if found.lost else Visit(status=410)
        for url in urls:
            self._history.note_visit(url, visits.get(url, other))

    async def _operations(self, file: str) -> Parts | Visit:
        reads = await visit_description(self._services, Description(file))
        if reads == Parts([]):  # it is gone, or it is a page that embeds its description
            visit = await visit_page(self._services, ListedPage(file))
            embedded = next((each for each in visit.read.descriptions if each.url == file and each.text), None)
            if not embedded or (reads := await visit_description(self._services, embedded)) == Parts([]):
                return visit
        return Visit(obstacle=reads) if isinstance(reads, Obstacle) else reads

    async def _sections(self, file: str) -> Parts | Visit:
        access = self._services.access
        response = await access.get(file, MANIFEST)
        obstacle = await access.obstacle_in(response)
        if obstacle or response.cut:
            return Visit(obstacle=obstacle or Obstacle(Cause.CUT_SHORT, file))
        ask = llms_full.ask(file, is_later=not file.endswith("llms-full.txt"))
        pages = (await asyncio.to_thread(ask.read, response)).pages if response.ok else ()
        reads = [await self._services.parsers.call(read_listed, page) for page in pages]
        return Parts(reads) if reads else Visit(status=response.status)


def _is_part_of_a_file(url: str) -> bool:
    """An operation of an OpenAPI description, or a section of llms-full.txt."""
    return "#" in url and (not is_route(url) or is_whole_text(ListedPage(url)))


async def moved_roots(
    services: Services, vendor: Vendor, history: PageHistory, earlier: Iterable[str], current: Sequence[str]
) -> list[str]:
    """Of the earlier roots, gives those whose manual this run has read at a new place."""
    left = [root for root in earlier if root not in current]
    new = [root for root in current if left and not any(is_under(url, root) for url in history.stored)]
    return [root for root in left if new and await _has_moved(services, vendor, history, root, new)]


async def _has_moved(services: Services, vendor: Vendor, history: PageHistory, root: str, new: Sequence[str]) -> bool:
    """A new manual beside one that is down proves nothing, so two signs must agree, unless the root says it itself."""
    response = await services.pages.response(root)
    target = next((each for each in new if response.redirects and is_under(response.final_url, each)), None)
    if target and is_permanent(response) and not is_under(target, root):
        return True
    linked = (end.final_url if (end := services.pages.opened(url)) else url for url in vendor.menu)
    is_unlinked = vendor.home is not None and not any(is_under(url, root) for url in linked)
    has_no_host = response.failure == Failure.DNS
    if has_no_host and is_unlinked:
        return True
    is_left = target is not None or is_unlinked or has_no_host or response.status in (404, 410)
    still_answers = response.ok and not response.redirects
    return is_left and _reappears(
        services.spill, history, root, lambda page: page.body.hex() if still_answers else page.title
    )


def _reappears(spill: SpillStore, history: PageHistory, root: str, mark: Callable[[PageDigest], str]) -> bool:
    """Whether most of the root's pages share that mark with a new page."""
    marks = spill.keys(mark(history.read[url]) for url in history.added())
    found = Counter(mark(page) in marks for url, page in history.stored.items() if is_under(url, root))
    return found[True] > found[False]
