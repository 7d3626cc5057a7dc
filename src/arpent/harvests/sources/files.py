"""The pages that a run reads from files, and what it can prove of the stored pages that it did not read."""

import os
from collections.abc import Callable, Collection, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import nsmallest
from itertools import islice
from zlib import crc32

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.progress import Progress
from arpent.core.tasks import together
from arpent.core.url_patterns import UrlFilter
from arpent.crawler.parsers import ParseFailed
from arpent.harvests.convert.documents import read_template
from arpent.harvests.crawl.duplicates import Compilations
from arpent.harvests.crawl.page_writer import PageWriter, RootPages
from arpent.harvests.crawl.reading import ParsedPage
from arpent.harvests.crawl.templates import SAMPLE_PAGES
from arpent.harvests.crawl.visits import Visit
from arpent.harvests.fetch.page_cache import unreadable
from arpent.harvests.models.findings import Cause, Findings, Obstacle, Omission, PageCounts
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import describe
from arpent.harvests.sources.trees import HTML, as_response, in_one_language, read_file, url_of
from arpent.html.furniture import NO_TEMPLATE, Template


class FilePages:
    def __init__(self, services: Services, writer: PageWriter) -> None:
        self.counts = PageCounts()
        self.roots: dict[str, str] = {}  # those that gave a page, each with its kind
        self.warnings: list[str] = []
        # Each file that was left out, with the cause; and each PDF that was saved, with None.
        self.omitted: MutableMapping[str, Omission | None] = services.spill.mapping()
        self._patterns, self._excluded = UrlFilter(services.options.include, services.options.exclude), ""
        self.writer, self._services = writer, services
        self._pages = RootPages(writer, self.counts, services.options.max_pages, services.spill)
        self._unread: MutableMapping[str, Obstacle] = services.spill.mapping()  # by file

    def added_to(self, found: Findings) -> Findings:
        doubts = [Obstacle(Cause.EXCLUDED, self._excluded)] if self._excluded and not self.writer.count else []
        return replace(
            found.plus(Findings(doubts=doubts, warnings=self.warnings, capped=self._pages.capped)),
            counts=found.counts + replace(self.counts, listed=self.counts.saved, listed_seen=self.counts.saved),
            from_files=self.counts.saved > found.counts.saved,
        )

    def is_full(self) -> bool:
        return self._pages.is_full()

    def save(self, read: ParsedPage, source: str) -> None:
        document = read.document
        if document and not self.is_full() and not self._pages.save(document, [read.digest, document.url], (source,)):
            self.omitted[document.url] = Omission.DUPLICATE

    def lose(self, file: str, obstacle: Obstacle) -> None:
        """Counts a file as documentation that was seen and not saved."""
        self.counts.miss(obstacle)
        self.counts.note(file, describe(obstacle))
        self._unread[file] = obstacle

    def too_large(self, file: str, most: int) -> Obstacle:
        return Obstacle(Cause.TOO_LARGE, file, Message("over {size} MB", size=most // 10**6))

    async def commit(self) -> None:
        await self.writer.commit()
        self._services.on_progress(Progress("crawl", self.writer.count, self.writer.count))

    def choose(self, root: str, paths: Collection[str]) -> list[str]:
        """Gives the paths that are in the wanted language and that the user's patterns allow, in reading order."""
        in_language = in_one_language(paths, self._services.options.lang)
        self.omitted.update((url_of(root, path), Omission.OTHER_LANGUAGE) for path in sorted({*paths} - {*in_language}))
        return [path for path in in_language if self.allows(url_of(root, path))]

    def allows(self, file: str) -> bool:
        if not self._patterns.allows(file):
            self.omitted[file], self._excluded = Omission.EXCLUDED, self._excluded or file
        return self._patterns.allows(file)

    async def read_all(self, root: str, paths: Sequence[str], contents: Callable[[str], bytes | Obstacle]) -> None:
        """Converts and saves the files at these paths under a root, in their order."""
        template, compilations = await self._template(paths, contents), Compilations(self._services.spill)
        waiting = iter(paths)
        while (batch := list(islice(waiting, self._services.parsers.capacity))) and not self.is_full():
            reads = await together(self._read(root, path, contents(path), template) for path in batch)
            for url, read in zip((url_of(root, path) for path in batch), reads, strict=True):
                if isinstance(read, Obstacle):
                    self.lose(url, read)
                elif read.document is None or read.is_source:
                    self.omitted[url] = Omission.LISTING if read.is_source else Omission.NO_TEXT
                else:
                    self.save(read, url)
                    compilations.add(read.document)
            await self.commit()
        repeating = {url for url in compilations.found() if not self._patterns.includes(url)}
        self.omitted.update(
            dict.fromkeys(await self._pages.drop(lambda page: page.url in repeating), Omission.DUPLICATE)
        )

    async def _template(self, paths: Sequence[str], contents: Callable[[str], bytes | Obstacle]) -> Template:
        """Learns what the HTML files repeat, from a sample that changes little when a file is added."""
        pages = (path for path in paths if path.lower().endswith(HTML))
        sample = {
            path: contents(path) for path in nsmallest(SAMPLE_PAGES, pages, lambda path: crc32(os.fsencode(path)))
        }
        responses = [as_response(path, data) for path, data in sample.items() if isinstance(data, bytes)]
        with suppress(ParseFailed):  # it is logged, and the file at fault fails again by itself
            return await self._services.parsers.call(read_template, responses) if responses else NO_TEMPLATE
        return NO_TEMPLATE

    async def _read(self, root: str, path: str, data: bytes | Obstacle, template: Template) -> ParsedPage | Obstacle:
        if isinstance(data, Obstacle):
            return data
        if len(data) > limits.DOCUMENT_BYTES:
            return self.too_large(url_of(root, path), limits.DOCUMENT_BYTES)
        selector = self._services.options.selector
        try:
            return await self._services.parsers.call(read_file, root, path, data, template, selector)
        except Exception as error:  # noqa: BLE001
            return unreadable(url_of(root, path), error)

    def account_for(self, holds: Callable[[str], bool], obstacle: Obstacle | None = None) -> None:
        """Tells the merge what became of the stored pages, not saved by this run, whose file that test chooses.

        With no obstacle, the place that held them was read whole and no longer has them, which is as good as a 404.
        """
        history = self.writer.history
        for url in history.absent():
            file, sources = url.partition("#")[0], history.stored[url].sources or ()
            if url not in history.visits and holds(file):
                cut = Obstacle(Cause.NOT_ASKED, url) if self._pages.capped else None
                reason = self._unread.get(file) or obstacle or cut
                history.note_visit(url, Visit(obstacle=reason, status=0 if reason else 410, sources=sources))
