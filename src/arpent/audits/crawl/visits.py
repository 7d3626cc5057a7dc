"""The audit's `crawl` phase: how it visits a page, which links it follows, and what it keeps."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from arpent.audits.crawl.extraction import Extraction
from arpent.audits.crawl.render import read_rendered
from arpent.audits.crawl.seeds import PAGE
from arpent.audits.extractors.page import ParsedPage, read_page, response_facts
from arpent.audits.extractors.registry import current_set
from arpent.audits.links.references import PackedReferences
from arpent.audits.merge.walls import wall_in
from arpent.audits.models.crawls import Crawl
from arpent.audits.repeat.pages import KnownPages, Reader, Unchanged
from arpent.audits.repeat.revalidator import Revalidator
from arpent.audits.resources.answers import Answer, read_answer
from arpent.audits.store.crawls import save_batch
from arpent.core.clock import now
from arpent.core.messages import Message
from arpent.core.progress import OnProgress, Progress
from arpent.core.responses import Failure, Response
from arpent.core.urls import origin_of, site_key, url_key
from arpent.crawler.frontier import Frontier, Place
from arpent.crawler.parsers import ParseFailed, Parsers
from arpent.db.leases import Lease
from arpent.db.threads import run_shielded
from arpent.http.browser.renderer import Renderer
from arpent.http.fetcher import Fetcher
from arpent.sites.facts import Facts, unpack_keys


class AuditVisitor:
    def __init__(
        self,
        crawl: Crawl,
        lease: Lease,
        frontier: Frontier,
        fetcher: Fetcher,
        parsers: Parsers,
        fetched: dict[str, Response],
        on_progress: OnProgress,
        renderer: Renderer | None = None,
        *,
        reads_links: bool,
        broken: Collection[int],
        extraction: Extraction,
        revalidator: Revalidator,
    ) -> None:
        """`broken` holds the keys of the addresses outside the crawl that were failing when they were last asked."""
        self.crawl = crawl  # as last committed
        self.gave_up: Response | None = None
        self._lease, self._frontier, self._fetcher, self._parsers = lease, frontier, fetcher, parsers
        self._fetched, self._on_progress = fetched, on_progress
        self._renderer, self._reads_links = renderer, reads_links
        self._broken, self._extraction = broken, extraction
        self._texts: dict[int, bytes] = {}
        self._visited: list[tuple[Facts, bytes]] = []
        self._references: list[PackedReferences | None] = []
        self._answers: list[tuple[str, Answer, bool]] = []  # of the addresses that a page may also load
        self._unchanged: set[str] = set()  # of the pages that are visited and not yet taken
        self._taken_unchanged = crawl.unchanged
        scope = repr((current_set(), reads_links, extraction.extractors))
        keeps_external = self._keeps_external if crawl.check_external or broken else None
        reader = Reader(PAGE, scope, self._read, keeps_external, self._follows)
        self._known = KnownPages(lease.database, crawl.site_id, fetcher, revalidator, reader, fetched.values())

    async def visit(self, place: Place) -> ParsedPage | Response:
        """The response itself when its own site will not be asked any more."""
        url = place.url
        # Scripts may change a page whose HTML has not changed.
        found = self._fetched.pop(url, None) or await (
            self._fetcher.get(url, PAGE) if self._renderer else self._known.get(url)
        )
        if isinstance(found, Unchanged):
            response, reading, answer = found
            self._unchanged.add(url)
        elif found.gave_up and site_key(found.final_url) == site_key(url):
            return found
        else:
            response, answer = found, None if found.ok and found.is_html else read_answer(found, None)
            reading = await self._read_anew(response, answer)
        is_blocked = await self._blocks_googlebot(response)
        if answer:
            self._answers.append((url, answer, is_blocked))
        return _noting(reading, googlebot_blocked=True) if is_blocked else reading

    async def _read_anew(self, response: Response, answer: Answer | None) -> ParsedPage:
        reading = await self._read(response)
        if self._renderer:
            has_content = reading.facts.has_content
            return await read_rendered(self._renderer, response, reading, self._read) if has_content else reading
        if not self._extraction.is_whole(response.url):
            return reading
        return reading._replace(facts=self._known.stamped(reading.facts, response, answer))

    async def _blocks_googlebot(self, response: Response) -> bool:
        """Tells whether robots.txt forbids Googlebot the page, or the forbidden address that it redirects to."""
        stopped_on_site = response.failure == Failure.ROBOTS and site_key(response.final_url) == site_key(response.url)
        for url in (response.url, response.final_url) if stopped_on_site else (response.url,):
            if (await self._fetcher.robots(origin_of(url))).blocks_googlebot(url):
                return True
        return False

    async def _read(self, response: Response) -> ParsedPage:
        reading = await self._parse(response)
        if not self.crawl.check_external and (urls := reading.facts.notes.external_links):
            reading = _noting(reading, external_links=tuple(filter(self._keeps_external, urls)))
        reading = reading._replace(facts=await self._extraction.added_to(reading.facts, response))
        wall = wall_in(response, reading.facts, len(reading.keys) // 8)
        return _noting(reading, wall=wall.value) if wall else reading

    def _keeps_external(self, url: str) -> bool:
        return self.crawl.check_external or url_key(url) in self._broken

    async def _parse(self, response: Response) -> ParsedPage:
        if not (response.status and response.is_html):
            return ParsedPage(response_facts(response))
        with_external = self.crawl.check_external or bool(self._broken)
        try:
            return await self._parsers.call(read_page, response, self._reads_links, with_external)
        except ParseFailed as error:
            detail = Message("it could not be read: {cause}", cause=error.message)
            return ParsedPage(response_facts(response)._replace(detail=detail))

    def take(self, place: Place, result: ParsedPage | Response) -> bool:
        if isinstance(result, Response):
            self.gave_up = result
            return False
        page = result.facts._replace(in_sitemap=place.listed, crawled_at=now())
        self._visited.append((page, result.keys))
        if place.url in self._unchanged:
            self._unchanged.remove(place.url)
            self._taken_unchanged += 1
        elif page.text_key is not None:
            self._texts[page.text_key] = result.text
        self._references.append(result.references)
        if self._follows(result.keys):
            links, known = zip(result.links.split(), unpack_keys(result.keys), strict=True), self._frontier.keys
            self._frontier.add_links(url for url, key in links if key not in known)
        # The page behind a redirect is judged, and its links are followed, under its own address.
        moved = page.final_url != page.url and page.html and page.status == 200
        if moved and not self.crawl.sitemap_only and site_key(page.final_url) == site_key(page.url):
            self._frontier.add(page.final_url)
        return True

    def _follows(self, keys: bytes) -> bool:
        """Tells whether some of these links may join the frontier. Once false, it stays so."""
        is_closed = self.crawl.sitemap_only or (self._frontier.truncated and not self._frontier.room)
        return not is_closed and not self._frontier.keys.issuperset(unpack_keys(keys))

    async def commit(self) -> None:
        visited, self._visited = self._visited, []
        texts, self._texts = self._texts, {}
        references, answers, self._references, self._answers = self._references, self._answers, [], []
        self.crawl = replace(
            self.crawl,
            pages=self.crawl.pages + len(visited),
            truncated=self._frontier.truncated,
            unchanged=self._taken_unchanged,
        )
        places = self._frontier.changes()
        await run_shielded(save_batch, self._lease, self.crawl, places, visited, texts, references, answers)
        self._on_progress(Progress("crawl", self.crawl.pages, self._frontier.admitted))


def _noting(reading: ParsedPage, **notes: Any) -> ParsedPage:
    return reading._replace(facts=reading.facts.noting(**notes))
