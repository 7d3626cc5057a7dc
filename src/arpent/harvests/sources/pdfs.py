"""Harvests PDF files: one that is typed, and those that a manual's pages link to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import host_of, normalise, path_of, registrable_domain, without_tracking
from arpent.db.threads import run_shielded
from arpent.harvests.convert.syntax import link_targets
from arpent.harvests.crawl.reading import finished
from arpent.harvests.crawl.visits import is_permanent
from arpent.harvests.fetch.page_cache import unreadable
from arpent.harvests.models.findings import Cause, Obstacle, Omission
from arpent.harvests.models.products import SavedPage
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import ENOUGH_COVERAGE, describe
from arpent.harvests.sources.files import FilePages
from arpent.harvests.sources.repeats import SavedText
from arpent.harvests.store.documents import documents_at, read_documents
from arpent.http.transport import Request

if TYPE_CHECKING:
    from arpent.harvests.convert.pdf.chapters import Pdf

PDF_BYTES = 100_000_000
LINKED_PDFS = 500

_REQUEST = Request(PDF_BYTES, 300.0, {"Accept": "application/pdf,*/*;q=0.8"})
_FIRST_PAGE = "#page="  # ends the source of every page that comes from a PDF


def is_pdf(response: Response) -> bool:
    return response.ok and (b"%PDF-" in response.body[:1024] and not response.body.lstrip().startswith(b"<"))


def is_named_pdf(url: str) -> bool:
    return path_of(url).lower().endswith(".pdf")


class PdfHarvest:
    def __init__(self, services: Services, files: FilePages, earlier_harvest: int | None) -> None:
        self._services, self._files, self._earlier = services, files, earlier_harvest
        self._saved: SavedText | None = None

    async def follow_links(self, named: Sequence[str], met: Iterable[str], keeps: Callable[[str], bool]) -> None:
        """Reads the files that are `named`, those that pages link to or a crawl `met`, and those of stored pages."""
        files = self._files
        await files.writer.commit()
        linked = await run_shielded(lambda: list(dict.fromkeys(filter(keeps, chain(self._linked(), met)))))
        stored = await run_shielded(lambda: list(dict.fromkeys(self._stored())))
        urls = [
            url for url in dict.fromkeys((*named, *linked, *stored)) if url not in files.omitted and files.allows(url)
        ]
        for url in urls[:LINKED_PDFS]:
            if not files.is_full():
                async with self._services.log.stage("crawl"):
                    await self.fetch(url, is_promised=url in named or url in stored)
        for url in urls[LINKED_PDFS:]:
            files.lose(url, Obstacle(Cause.NOT_ASKED, url, Message("over {count} files", count=LINKED_PDFS)))
        if stored:
            files.account_for(set(stored).__contains__)

    async def fetch(self, url: str, *, is_promised: bool) -> bool:
        """Reads a file, and says whether that settles its address: it may also be a web page, or nothing.

        A file that is closed on purpose is no loss, unless it was promised as documentation.
        """
        access, response = self._services.access, self._services.pages.opened(url)
        if response is None or response.cut or response.failure:  # it was opened as a page, whose limits are lower
            response = await access.get(url, _REQUEST)
        obstacle = await access.obstacle_or_login(response, url)
        if response.status in (404, 410):
            self._files.omitted[url] = None
            return False
        if obstacle and obstacle.cause in (Cause.LOGIN, Cause.ROBOTS) and not is_promised:
            self._files.warnings.append(describe(obstacle))
        elif obstacle or not response.ok:
            await self.take(url, obstacle or Obstacle(Cause.REFUSED, url, response.outcome))
        elif response.cut:
            await self.take(url, self._files.too_large(url, PDF_BYTES))
        elif response.is_html and not is_pdf(response):
            if url not in self._stored() or is_permanent(response):
                return False
            await self.take(url, Obstacle(Cause.DAMAGED, url, Message("it is a web page, not a PDF")))
        else:
            await self.take(url, response.body)
        return True

    async def take(self, url: str, data: bytes | Obstacle) -> None:
        """Saves a file's chapters, unless the manual's pages already say the same.

        PDFs are not compared with each other: the manuals of two models may differ in a few figures alone.
        """
        files, pdf = self._files, data if isinstance(data, Obstacle) else await self._parse(url, data)
        files.omitted[url] = Omission.UNREAD_FILE if isinstance(pdf, Obstacle) else None
        if isinstance(pdf, Obstacle):
            files.lose(url, pdf)
            return
        saved, texts = self._saved or await self._saved_text(), [document.markdown for document, _ in pdf.chapters]
        is_beside_pages = files.writer.count > 0
        if is_beside_pages and not url.startswith("file:") and await run_shielded(saved.is_other_language, texts):
            files.omitted[url] = Omission.OTHER_LANGUAGE
            return
        news = await run_shielded(saved.news_in, texts)
        for (document, page), is_new in zip(pdf.chapters, news, strict=True):
            if is_new:
                files.save(finished(document), f"{url}{_FIRST_PAGE}{page}")
        if not any(news):
            files.omitted[url] = Omission.DUPLICATE
        elif pdf.unread_pages:
            self._note_unread_pages(url, pdf)
        if any(news) and not is_beside_pages and not url.startswith("file:"):
            files.roots[url] = "pdf"
        await files.commit()

    def _note_unread_pages(self, url: str, pdf: "Pdf") -> None:
        files = self._files
        detail = Message("{count} of its {pages} pages", count=pdf.unread_pages, pages=pdf.pages)
        obstacle = Obstacle(Cause.SCANNED, url, detail)
        if 1 - pdf.unread_pages / pdf.pages >= ENOUGH_COVERAGE or pdf.unread_pages == 1 < pdf.pages - 1:
            files.warnings.append(describe(obstacle))  # a cover, or a few figures
            return
        files.lose(url, obstacle)
        if files.counts.saved == files.writer.count:
            files.counts.unread_part = files.counts.unread_part or obstacle

    async def _parse(self, url: str, data: bytes) -> "Pdf | Obstacle":
        from arpent.harvests.convert.pdf.chapters import PDF_PAGES, read_pdf  # few products need PDFium

        try:
            pdf = await self._services.parsers.call(read_pdf, url, data)
        except Exception as error:  # noqa: BLE001
            return unreadable(url, error)
        if pdf.fault == Cause.TOO_LARGE:
            return Obstacle(pdf.fault, url, Message("over {count} pages", count=PDF_PAGES))
        return Obstacle(pdf.fault, url) if pdf.fault else pdf

    async def _saved_text(self) -> SavedText:
        """Reads the saved pages, with the stored ones that the merge has yet to ask for: they may still stand."""
        saved = self._saved = SavedText(self._services.spill)
        writer, history = self._files.writer, self._files.writer.history
        await writer.commit()

        def fill() -> None:
            for page in self._pages_of(writer.harvest.id):
                saved.add(page.markdown)
            for page in self._pages_of(self._earlier) if self._earlier and history.size else ():
                is_waiting = page.url not in history.read and not page.url.startswith("file:")
                if is_waiting and not _file_of(history.stored[page.url].sources or ()):
                    saved.add(page.markdown)

        await run_shielded(fill)
        return saved

    def _pages_of(self, harvest: int) -> Iterable[SavedPage]:
        return read_documents(self._files.writer.harvest.lease.database, harvest)

    def _linked(self) -> Iterator[str]:
        """Gives the PDFs on the vendor's own domain that a page's content links to. Others are only cited."""
        writer = self._files.writer
        for page in documents_at(writer.harvest.lease.database, writer.harvest.id, writer.naming_pdfs):
            if "/blob/" not in page.url and not page.url.startswith("file:"):
                domain = registrable_domain(host_of(page.url))
                for url in filter(None, map(normalise, sorted(link_targets(page.markdown)))):
                    if is_named_pdf(url) and registrable_domain(host_of(url)) == domain:
                        yield without_tracking(url)

    def _stored(self) -> Iterator[str]:
        files = (_file_of(page.sources or ()) for page in self._files.writer.history.stored.values())
        return (file for file in files if file and not file.startswith("file:"))


def _file_of(sources: Sequence[str]) -> str | None:
    """Gives the PDF that a stored page came from, if it came from one."""
    return next((source.partition("#")[0] for source in sources if _FIRST_PAGE in source), None)
