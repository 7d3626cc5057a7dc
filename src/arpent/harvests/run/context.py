"""What the stages of one product's run share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from arpent.core.responses import Response
from arpent.core.settings import Settings
from arpent.core.spill_store import SpillStore
from arpent.crawler.parsers import Parsers
from arpent.harvests.fetch.access import Access
from arpent.harvests.fetch.browsing import is_interstitial
from arpent.harvests.fetch.interstitials import acts_by_itself
from arpent.harvests.locate.hints import DocsLikelihood
from arpent.harvests.locate.page_summary import PageSummary, summarise_page
from arpent.harvests.locate.roots import Owner
from arpent.harvests.models.findings import Findings, Obstacle
from arpent.harvests.models.lessons import Lesson, Pattern
from arpent.harvests.models.manifests import Listing
from arpent.harvests.models.products import Target
from arpent.harvests.options import ResolveOptions
from arpent.harvests.platforms.registry import Platform
from arpent.harvests.run.faults import try_reading
from arpent.harvests.run.log import RunLog
from arpent.harvests.store.products import Harvest

MIN_MANUAL_PAGES = 3  # pages; fewer are taken for a landing page until nothing better is found

_FEW_WORDS = 20


@dataclass(frozen=True, slots=True)
class Lead:
    """An address where documentation may be."""

    url: str
    source: str  # typed, learned, home, link, probe, list, landing or agent
    promise: DocsLikelihood = DocsLikelihood.STRONG
    depth: int = 0  # landing pages passed on the way
    root: str | None = None  # when a lesson or the agent states it
    probe: str | None = None
    lesson: Lesson | None = None
    patterns: tuple[Pattern, ...] = ()  # manifests that the agent found for that root

    @property
    def is_agents(self) -> bool:
        """Now or in an earlier run. It may lie inside another root, whose crawl does not reach it."""
        return self.source == "agent" or (
            self.source == "learned" and self.lesson is not None and self.lesson.source == "agent"
        )

    @property
    def is_guess(self) -> bool:
        return self.source in ("probe", "list")

    @property
    def is_listed(self) -> bool:
        """A list may hold the text or the twins of pages whose own addresses answer 404."""
        if self.lesson:
            return "llms" in (self.lesson.manifest or "")
        return self.source == "list" and self.promise > DocsLikelihood.NONE


@dataclass(frozen=True, slots=True)
class Entry:
    """A lead that answered as documentation could, or that is closed but may have an open manifest."""

    lead: Lead
    response: Response
    summary: PageSummary
    platform: Platform | None
    obstacle: Obstacle | None = None

    @property
    def url(self) -> str:
        return self.response.final_url


@dataclass(slots=True)
class Context:
    target: Target
    options: ResolveOptions
    settings: Settings
    access: Access
    parsers: Parsers
    harvest: Harvest
    trail: RunLog
    on_pages: Callable[[int, int], None]
    owner: Owner
    spill: SpillStore
    findings: Findings = field(default_factory=Findings)
    home: PageSummary | None = None
    lists_elsewhere: dict[str, Listing] = field(default_factory=dict)  # by site: another host's lists of its pages
    _opened: dict[str, asyncio.Task[tuple[Response, PageSummary]]] = field(default_factory=dict)

    async def open(self, url: str) -> tuple[Response, PageSummary]:
        """A page that the search looks at, asked for once however many leads name it."""
        if url not in self._opened:
            self._opened[url] = asyncio.create_task(self._open(url))
        return await asyncio.shield(self._opened[url])

    def opened(self, url: str) -> Response | None:
        task = self._opened.get(url)
        return task.result()[0] if task and task.done() and not task.cancelled() else None

    def browse_everywhere(self) -> None:
        """From now on, `open` renders any page that is empty without scripts, if there is a browser."""
        if not self.access.browsing.everywhere:
            self.access.browsing.everywhere = True
            self.forget_closed_pages()

    def forget_closed_pages(self) -> None:
        """Those that the browser, which has just been called for, may see more of."""
        for url, task in list(self._opened.items()):
            if task.done() and not task.cancelled() and not task.exception():
                response, summary = task.result()
                if self._is_for_browser(response, summary) or (
                    self.access.browsing.covers(url) and is_interstitial(response)
                ):
                    del self._opened[url]

    def _is_for_browser(self, response: Response, summary: PageSummary) -> bool:
        is_thin = summary.is_shell or (len(summary.words) < _FEW_WORDS and len(summary.links) < _FEW_WORDS)
        return (
            self.access.browsing.covers(response.final_url)
            and is_thin
            and acts_by_itself(response)
            and not response.rendered
        )

    async def close(self) -> None:
        for task in self._opened.values():
            task.cancel()
        await asyncio.gather(*self._opened.values(), return_exceptions=True)

    async def _open(self, url: str) -> tuple[Response, PageSummary]:
        response = await self.access.get(url)
        self.findings.checked += 1
        if response.ok:
            self._opened.setdefault(response.final_url, self._opened[url])
        summary = await self._summary(response)
        if response.ok and self._is_for_browser(response, summary):
            rendered = await self.access.browsing.render(url, response)
            if rendered.status:
                return rendered, await self._summary(rendered)
        return response, summary

    async def _summary(self, response: Response) -> PageSummary:
        summary = await try_reading(self.findings, response.final_url, summarise_page, response)
        return summary or summarise_page(replace(response, body=b""))
