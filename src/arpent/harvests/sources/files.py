"""The pages that a run reads from files, and what it can prove of the stored pages that it did not read."""

from collections.abc import Callable, Iterable, MutableMapping
from dataclasses import replace
from itertools import islice

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.progress import Progress
from arpent.core.tasks import together
from arpent.harvests.crawl.page_writer import PageWriter, RootPages
from arpent.harvests.crawl.reading import ParsedPage
from arpent.harvests.crawl.visits import Visit
from arpent.harvests.fetch.page_cache import unreadable
from arpent.harvests.models.findings import Cause, Findings, Obstacle, PageCounts
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import describe
from arpent.harvests.sources.trees import read_file, url_of


class FilePages:
    def __init__(self, services: Services, writer: PageWriter) -> None:
        self.counts = PageCounts()
        self.roots: dict[str, str] = {}  # those that gave a page, each with its kind
        self.warnings: list[str] = []
        self.writer, self._services = writer, services
        self._pages = RootPages(writer, self.counts, services.options.max_pages, services.spill)
        self._unread: MutableMapping[str, Obstacle] = services.spill.mapping()  # by file

    def added_to(self, found: Findings) -> Findings:
        return replace(
            found.plus(Findings(warnings=self.warnings, capped=self._pages.capped)),
            counts=found.counts + self.counts,
            from_files=self.counts.saved > found.counts.saved,
        )

    def is_full(self) -> bool:
        return self._pages.is_full()

    def save(self, read: ParsedPage, source: str) -> None:
        document = read.document
        if document and not self.is_full() and self._pages.save(document, [read.digest, document.url], (source,)):
            self.counts.listed += 1
            self.counts.listed_seen += 1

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

    async def read_all(self, root: str, paths: Iterable[str], contents: Callable[[str], bytes | Obstacle]) -> None:
        """Converts and saves the files at these paths under a root, in their order."""
        waiting = iter(paths)
        while (batch := list(islice(waiting, self._services.parsers.capacity))) and not self.is_full():
            reads = await together(self._read(root, path, contents(path)) for path in batch)
            for path, read in zip(batch, reads, strict=True):
                if isinstance(read, Obstacle):
                    self.lose(url_of(root, path), read)
                else:
                    self.save(read, url_of(root, path))
            await self.commit()

    async def _read(self, root: str, path: str, data: bytes | Obstacle) -> ParsedPage | Obstacle:
        if isinstance(data, Obstacle):
            return data
        if len(data) > limits.DOCUMENT_BYTES:
            return self.too_large(url_of(root, path), limits.DOCUMENT_BYTES)
        try:
            return await self._services.parsers.call(read_file, root, path, data)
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
