"""The pages that a product's run has saved: each once, however many addresses and roots lead to it."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, MutableMapping
from dataclasses import dataclass

from arpent.core.spill_store import Keys, Queue, SpillStore
from arpent.core.text import one_line
from arpent.core.urls import path_of
from arpent.db.threads import run_shielded
from arpent.harvests.crawl.journal import Journal
from arpent.harvests.locate.languages import Languages, language_of, split_locale, stray_languages
from arpent.harvests.models.documents import Document, Sources
from arpent.harvests.models.findings import PageCounts
from arpent.harvests.models.products import SavedPage
from arpent.harvests.run.history import PageHistory, digest_page
from arpent.harvests.run.verdicts import USEFUL_WORDS
from arpent.harvests.store.documents import drop_documents, save_documents
from arpent.harvests.store.products import Harvest

_UNSAVED = 200  # pages
_PDF = re.compile(r"\.[pP][dD][fF]\b")


@dataclass(frozen=True, slots=True)
class WrittenPage:
    """What is remembered of a page once its text is in the database."""

    url: str
    position: int
    identities: tuple[int, ...]
    language: str
    useful: bool


def saved_page(document: Document, url: str) -> SavedPage:
    return SavedPage(url, one_line(document.title), document.markdown, one_line(document.lang or "") or None)


class PageWriter:
    def __init__(self, harvest: Harvest, history: PageHistory, spill: SpillStore) -> None:
        self.count = 0
        self.end = 0  # the position of the next page
        self.history = history
        self.asked: Keys[int] = spill.keys()  # the keys of the addresses that some root has taken on, as hashes
        self.naming_pdfs: Queue[int] = spill.queue()  # the positions of the pages that may link to one
        self.journal = Journal(harvest)
        self.harvest = harvest
        self._identities: Keys[int] = spill.keys()
        self._by_url: MutableMapping[str, WrittenPage] = spill.mapping()  # only where there is a merge to come
        self._unsaved: list[tuple[int, SavedPage]] = []
        self._sources: dict[int, Sources] = {}

    @property
    def is_due(self) -> bool:
        return len(self._unsaved) >= _UNSAVED

    def has(self, identities: Iterable[Hashable]) -> bool:
        return not self._identities.isdisjoint(map(hash, identities))

    def find(self, url: str) -> WrittenPage:
        return self._by_url[url]

    def put(self, document: Document, identities: Iterable[Hashable], sources: Sources) -> WrittenPage | None:
        """Saves a page. Gives None if a page with one of those identities is already there."""
        hashes = tuple(map(hash, identities))
        if not self._identities.isdisjoint(hashes):
            return None
        self._identities.update(hashes)
        page = saved_page(document, self.history.as_stored(document.url))
        useful = document.code_blocks > 0 or document.words >= USEFUL_WORDS
        written = WrittenPage(page.url, self.end, hashes, sys.intern(language_of(page.lang)), useful)
        self._unsaved.append((self.end, page))
        self._sources[self.end] = sources
        if _PDF.search(page.markdown):
            self.naming_pdfs.append(self.end)
        self.end += 1
        self.count += 1
        if self.history.size:
            self._by_url[page.url], self.history.read[page.url] = written, digest_page(page, sources)
        return written

    async def commit(self) -> None:
        await self.journal.commit()
        pages, sources, self._unsaved, self._sources = self._unsaved, self._sources, [], {}
        if pages:
            await run_shielded(save_documents, self.harvest, pages, sources)

    async def take_back(self, pages: Collection[WrittenPage]) -> None:
        self.count -= len(pages)
        for page in pages:
            self._identities.difference_update(page.identities)
            self.history.read.pop(page.url, None)
        if pages:
            await self.commit()
            await run_shielded(drop_documents, self.harvest, [page.position for page in pages])


_MIRROR_SHARE = 10  # a language with under a tenth of the pages is no translation of the manual


class RootPages:
    def __init__(self, writer: PageWriter, counts: PageCounts, most: int, spill: SpillStore) -> None:
        self.capped = False
        self._writer, self._counts, self._most, self._spill = writer, counts, most, spill
        self._saved: Queue[WrittenPage] = spill.queue()

    def is_full(self) -> bool:
        self.capped |= self._writer.count >= self._most
        return self.capped

    def save(self, document: Document, identities: Iterable[Hashable], sources: Sources) -> bool:
        if written := self._writer.put(document, identities, sources):
            self._saved.append(written)
            self._counts.saved += 1
            self._counts.useful += written.useful
        return written is not None

    def urls(self) -> Iterator[str]:
        return (page.url for page in self._saved)

    async def keep_language(self, languages: Languages) -> Iterable[str]:
        """Drops the translations that addresses do not show. A page in the chosen edition's own folder is none."""
        sizes = Counter(page.language for page in self._saved if page.language)
        most = max(sizes.values(), default=0)
        strays = [each for each in stray_languages(sizes, languages.language) if sizes[each] * _MIRROR_SHARE >= most]

        def is_translation(page: WrittenPage) -> bool:
            is_in_own_folder = languages.locale and split_locale(path_of(page.url))[0] == languages.locale
            return page.language in strays and not is_in_own_folder

        return await self.drop(is_translation) if strays else ()

    async def drop_all(self) -> None:
        await self.drop(lambda page: True)

    async def drop(self, is_dropped: Callable[[WrittenPage], bool]) -> Iterable[str]:
        """Takes back those pages, and gives their addresses."""
        pages = self._spill.queue(filter(is_dropped, self._saved))
        self._saved = self._spill.queue(page for page in self._saved if not is_dropped(page))
        self._counts.saved -= len(pages)
        self._counts.useful -= sum(page.useful for page in pages)
        await self._writer.take_back(pages)
        return (page.url for page in pages)
