"""The pages that one root has put on the product's shelf."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from arpent.discover.languages import stray_languages
from arpent.model.documents import Document, Sources
from arpent.model.findings import Tally
from arpent.model.scratch import Queue, Scratch
from arpent.runs.docs.shelf import Shelf, Shelved


class RootPages:
    def __init__(self, shelf: Shelf, tally: Tally, most: int, scratch: Scratch) -> None:
        self.capped = False
        self._shelf, self._tally, self._most, self._scratch = shelf, tally, most, scratch
        self._saved: Queue[Shelved] = scratch.queue()

    def is_full(self) -> bool:
        self.capped |= self._shelf.count >= self._most
        return self.capped

    def save(self, document: Document, identities: Iterable[Hashable], sources: Sources) -> bool:
        if shelved := self._shelf.put(document, identities, sources):
            self._saved.append(shelved)
            self._tally.saved += 1
            self._tally.useful += shelved.useful
        return shelved is not None

    async def keep_language(self, chosen: str) -> None:
        strays = stray_languages(Counter(page.language for page in self._saved if page.language), chosen)
        if strays:
            await self._drop(lambda page: page.language in strays)

    async def drop_all(self) -> None:
        await self._drop(lambda page: True)

    async def _drop(self, is_dropped: Callable[[Shelved], bool]) -> None:
        pages = self._scratch.queue(filter(is_dropped, self._saved))
        self._saved = self._scratch.queue(page for page in self._saved if not is_dropped(page))
        self._tally.saved -= len(pages)
        self._tally.useful -= sum(page.useful for page in pages)
        await self._shelf.take_back(pages)
