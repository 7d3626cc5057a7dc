"""The pages that a product's run has saved: each once, however many addresses and roots lead to it."""

import sys
from collections.abc import Collection, Hashable, Iterable, MutableMapping
from dataclasses import dataclass

from arpent.core.spill_store import Keys, SpillStore
from arpent.core.text import one_line
from arpent.db.threads import run_shielded
from arpent.harvests.crawl.journal import Journal
from arpent.harvests.locate.languages import language_of
from arpent.harvests.models.documents import Document, Sources
from arpent.harvests.models.products import SavedPage
from arpent.harvests.run.ledger import Ledger, summarise
from arpent.harvests.run.quality import USEFUL_WORDS
from arpent.harvests.store.documents import drop_documents, save_documents
from arpent.harvests.store.products import Harvest

_UNSAVED = 200  # pages


@dataclass(frozen=True, slots=True)
class Shelved:
    """What is remembered of a page once its text is in the database."""

    url: str
    position: int
    identities: tuple[int, ...]
    language: str
    useful: bool


def saved_page(document: Document, url: str) -> SavedPage:
    return SavedPage(url, one_line(document.title), document.markdown, one_line(document.lang or "") or None)


class PageWriter:
    def __init__(self, harvest: Harvest, ledger: Ledger, spill: SpillStore) -> None:
        self.count = 0
        self.end = 0  # the position of the next page
        self.ledger = ledger
        self.asked: Keys[int] = spill.keys()  # the keys of the addresses that some root has taken on, as hashes
        self.journal = Journal(harvest)
        self._harvest = harvest
        self._identities: Keys[int] = spill.keys()
        self._by_url: MutableMapping[str, Shelved] = spill.mapping()  # only where there is a merge to come
        self._unsaved: list[tuple[int, SavedPage]] = []
        self._sources: dict[int, Sources] = {}

    @property
    def is_due(self) -> bool:
        return len(self._unsaved) >= _UNSAVED

    def has(self, identities: Iterable[Hashable]) -> bool:
        return not self._identities.isdisjoint(map(hash, identities))

    def find(self, url: str) -> Shelved:
        return self._by_url[url]

    def put(self, document: Document, identities: Iterable[Hashable], sources: Sources) -> Shelved | None:
        """None if a page with one of those identities is already there."""
        hashes = tuple(map(hash, identities))
        if not self._identities.isdisjoint(hashes):
            return None
        self._identities.update(hashes)
        page = saved_page(document, self.ledger.as_stored(document.url))
        useful = document.code_blocks > 0 or document.words >= USEFUL_WORDS
        shelved = Shelved(page.url, self.end, hashes, sys.intern(language_of(page.lang)), useful)
        self._unsaved.append((self.end, page))
        self._sources[self.end] = sources
        self.end += 1
        self.count += 1
        if self.ledger.size:
            self._by_url[page.url], self.ledger.read[page.url] = shelved, summarise(page, sources)
        return shelved

    async def commit(self) -> None:
        await self.journal.commit()
        pages, sources, self._unsaved, self._sources = self._unsaved, self._sources, [], {}
        if pages:
            await run_shielded(save_documents, self._harvest, pages, sources)

    async def take_back(self, pages: Collection[Shelved]) -> None:
        self.count -= len(pages)
        for page in pages:
            self._identities.difference_update(page.identities)
            self.ledger.read.pop(page.url, None)
        if pages:
            await self.commit()
            await run_shielded(drop_documents, self._harvest, [page.position for page in pages])
