"""The pages that a product's run has saved: each once, however many addresses and roots lead to it."""

import sys
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass

from arpent.discover.languages import language_of
from arpent.judge.quality import USEFUL_WORDS
from arpent.model.documents import Document
from arpent.model.products import SavedPage
from arpent.model.scratch import Keys, Scratch
from arpent.model.text import one_line
from arpent.runs.docs.journal import Journal
from arpent.runs.tasks import to_the_end
from arpent.store.documents import drop_documents, save_documents
from arpent.store.products import Harvest


@dataclass(frozen=True, slots=True)
class Shelved:
    """What is remembered of a page once its text is in the database."""

    position: int
    identities: tuple[int, ...]
    language: str
    useful: bool


class Shelf:
    def __init__(self, harvest: Harvest, scratch: Scratch) -> None:
        self.count = 0
        self.asked: Keys[int] = scratch.keys()  # the keys of the addresses that some root has taken on, as hashes
        self.journal = Journal(harvest, scratch)
        self._harvest = harvest
        self._identities: Keys[int] = scratch.keys()
        self._next = 0
        self._unsaved: list[tuple[int, SavedPage]] = []

    def put(self, document: Document, identities: Iterable[Hashable]) -> Shelved | None:
        """None if a page with one of those identities is already there."""
        hashes = tuple(map(hash, identities))
        if not self._identities.isdisjoint(hashes):
            return None
        self._identities.update(hashes)
        lang = one_line(document.lang or "") or None
        self._unsaved.append((self._next, SavedPage(document.url, one_line(document.title), document.markdown, lang)))
        self._next += 1
        self.count += 1
        useful = document.code_blocks > 0 or document.words >= USEFUL_WORDS
        return Shelved(self._next - 1, hashes, sys.intern(language_of(lang)), useful)

    async def commit(self) -> None:
        await self.journal.commit()
        pages, self._unsaved = self._unsaved, []
        if pages:
            await to_the_end(save_documents, self._harvest, pages)

    async def take_back(self, pages: Collection[Shelved]) -> None:
        self.count -= len(pages)
        for page in pages:
            self._identities.difference_update(page.identities)
        if pages:
            await self.commit()
            await to_the_end(drop_documents, self._harvest, [page.position for page in pages])
