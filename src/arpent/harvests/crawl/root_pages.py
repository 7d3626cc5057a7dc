"""The pages that one root has put on the product's writer."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from arpent.core.spill_store import Queue, SpillStore
from arpent.core.urls import path_of
from arpent.harvests.crawl.page_writer import PageWriter, Shelved
from arpent.harvests.locate.languages import Languages, split_locale, stray_languages
from arpent.harvests.models.documents import Document, Sources
from arpent.harvests.models.findings import Tally

_MIRROR_SHARE = 10  # a language with under a tenth of the pages is no translation of the manual


class RootPages:
    def __init__(self, writer: PageWriter, tally: Tally, most: int, spill: SpillStore) -> None:
        self.capped = False
        self._writer, self._tally, self._most, self._spill = writer, tally, most, spill
        self._saved: Queue[Shelved] = spill.queue()

    def is_full(self) -> bool:
        self.capped |= self._writer.count >= self._most
        return self.capped

    def save(self, document: Document, identities: Iterable[Hashable], sources: Sources) -> bool:
        if shelved := self._writer.put(document, identities, sources):
            self._saved.append(shelved)
            self._tally.saved += 1
            self._tally.useful += shelved.useful
        return shelved is not None

    async def keep_language(self, languages: Languages) -> None:
        """Drops the translations that addresses do not show. A page in the chosen edition's own folder is none."""
        counts = Counter(page.language for page in self._saved if page.language)
        most = max(counts.values(), default=0)
        strays = [each for each in stray_languages(counts, languages.language) if counts[each] * _MIRROR_SHARE >= most]

        def is_translation(page: Shelved) -> bool:
            is_in_own_folder = languages.locale and split_locale(path_of(page.url))[0] == languages.locale
            return page.language in strays and not is_in_own_folder

        if strays:
            await self._drop(is_translation)

    async def drop_all(self) -> None:
        await self._drop(lambda page: True)

    async def _drop(self, is_dropped: Callable[[Shelved], bool]) -> None:
        pages = self._spill.queue(filter(is_dropped, self._saved))
        self._saved = self._spill.queue(page for page in self._saved if not is_dropped(page))
        self._tally.saved -= len(pages)
        self._tally.useful -= sum(page.useful for page in pages)
        await self._writer.take_back(pages)
