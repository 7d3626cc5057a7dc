"""What a root's crawl saw and does not save, and why."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, MutableMapping

from arpent.core.spill_store import Keys, SpillStore
from arpent.harvests.convert.syntax import link_targets
from arpent.harvests.crawl.duplicates import Compilations
from arpent.harvests.crawl.generated_lists import ListingMarks
from arpent.harvests.crawl.page_writer import RootPages
from arpent.harvests.crawl.reading import ParsedPage
from arpent.harvests.locate.marketing import is_marketing
from arpent.harvests.locate.scope import RootScope
from arpent.harvests.models.documents import Document
from arpent.harvests.models.findings import Omission
from arpent.harvests.models.products import LeftOut
from arpent.harvests.platforms.twins import twin_key
from arpent.harvests.run.verdicts import USEFUL_WORDS

_EXAMPLES = 5
_BARE_WORDS = 10


class Omissions:
    """Judges the pages that were read, and keeps the cause for each address that is left out."""

    def __init__(
        self, scope: RootScope, spill: SpillStore, *, may_sell: bool, has_sales_menu: Callable[[Document], bool]
    ) -> None:
        self.needless: Keys[str] = spill.keys()  # the listings and compilations, of which no stored copy is kept
        self._scope, self._may_sell, self._has_sales_menu = scope, may_sell, has_sales_menu
        self._by_page: MutableMapping[str, tuple[Omission, str]] = spill.mapping()
        self._marks, self._compilations = ListingMarks(spill), Compilations(spill)

    def __iter__(self) -> Iterator[tuple[Omission, str]]:
        return iter(self._by_page.values())

    def note(self, url: str, cause: Omission) -> None:
        if self._scope.is_reported(url):
            self._by_page[twin_key(url)] = cause, url

    def is_listing(self, url: str) -> bool:
        """Whether its address tells it, by the listings that have been read."""
        is_told = self._marks.tells(url) and not self._scope.patterns.includes(url)
        if is_told:
            self._discard(url, Omission.LISTING)
        return is_told

    def judge(self, read: ParsedPage, document: Document, *, listed: bool) -> Omission | None:
        """Says why a page is not to be saved, if it is not."""
        scope, url = self._scope, document.url
        if scope.lists_only(url):
            return Omission.LISTING if scope.patterns.allows(url) else Omission.EXCLUDED
        is_one_line = "\n" not in document.markdown.strip() and document.words < _BARE_WORDS
        if (is_one_line and not (listed and document.markdown)) or self._chooses_version(document):
            return Omission.NO_TEXT
        if scope.patterns.includes(url):
            return None
        if read.is_source:
            self._marks.saw_listing(url)
            self.needless.add(url)
            return Omission.LISTING
        if (self._may_sell or scope.shares_host) and is_marketing(
            document.markdown, has_code=document.code_blocks > 0, has_sales_menu=self._has_sales_menu(document)
        ):
            return Omission.NOT_DOCUMENTATION
        return Omission.OTHER_LANGUAGE if scope.omission(url) == Omission.OTHER_LANGUAGE else None

    def saved(self, read: ParsedPage, document: Document) -> None:
        self._by_page.pop(twin_key(document.url), None)
        self._compilations.add(document)
        if read.usage_mark:
            self._marks.saw_listing(document.url, read.usage_mark)
        else:
            self._marks.saw_page(document.url)

    async def sweep(self, pages: RootPages) -> None:
        """Takes back the saved pages that only the others could show up: lists of uses, compilations, translations."""
        compilations = {url for url in self._compilations.found() if not self._scope.patterns.includes(url)}
        for url in compilations:
            self._discard(url, Omission.DUPLICATE)
        if compilations or self._marks.known:
            await pages.drop(lambda page: page.url in compilations or self.is_listing(page.url))
        for url in await pages.keep_language(self._scope.languages):
            self.note(url, Omission.OTHER_LANGUAGE)

    def _discard(self, url: str, cause: Omission) -> None:
        self.needless.add(url)
        self.note(url, cause)

    def _chooses_version(self, document: Document) -> bool:
        if document.words >= USEFUL_WORDS or document.code_blocks:
            return False
        shown = filter(self._scope.holds, link_targets(document.markdown).intersection(document.links))
        kept = [self._scope.versions.keeps(link) for link in shown]
        return any(kept) and 2 * sum(kept) <= len(kept)


def tally(omitted: Iterable[tuple[Omission, str]], spill: SpillStore) -> LeftOut:
    """Counts each page once, though several roots may have left it out. A root that holds it knows best why."""
    causes: MutableMapping[str, tuple[Omission, str]] = spill.mapping()
    for cause, url in omitted:
        if cause != Omission.OUTSIDE_ROOT or twin_key(url) not in causes:
            causes[twin_key(url)] = cause, url
    counts, examples = Counter[Omission](), defaultdict[Omission, list[str]](list)
    for cause, url in causes.values():
        counts[cause] += 1
        examples[cause] += [url] * (counts[cause] <= _EXAMPLES)
    return {cause.value: {"count": count, "examples": examples[cause]} for cause, count in counts.most_common()}
