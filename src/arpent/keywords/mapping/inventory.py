"""Joins URLs from outside to a site's pages, and follows redirects and canonicals."""

import marshal
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from arpent.core.limits import REDIRECTS
from arpent.core.urls import fold_escapes, loose_key, normalise
from arpent.keywords.models.keywords import MappablePage


class Inventory(Mapping[str, MappablePage]):
    """Pages by URL. Each is held packed, in half the memory, and is a new object at each reading."""

    def __init__(self, pages: Iterable[MappablePage]) -> None:
        self._packed = {page.url: _packed(page) for page in pages}
        self._unfolded = {folded: url for url in self._packed if (folded := fold_escapes(url)) != url}

    def __getitem__(self, url: str) -> MappablePage:
        url = self._as_stored(url)
        final_url, canonical, *rest = marshal.loads(self._packed[url])
        return MappablePage(
            url, url if final_url is True else final_url, url if canonical is True else canonical, *rest
        )

    def __contains__(self, url: object) -> bool:
        return isinstance(url, str) and self._as_stored(url) in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)

    def find(self, url: str) -> MappablePage | None:
        """The page at this very URL, or else at another spelling of it."""
        return self.get(url) or self.get(normalise(url) or "") or self._best_spelling(url)

    def find_seen(self, url: str) -> MappablePage | None:
        """As `find`, but a spelling that the last crawl saw comes before an exact one that it did not."""
        page = self.find(url)
        return page if page is None or page.seen else self._best_spelling(url)

    def destination(self, page: MappablePage | None) -> MappablePage | None:
        """The indexable page, seen in the last crawl, that receives this page's claim on a keyword."""
        for _ in range(REDIRECTS):
            if page is None or not page.seen:
                return None
            named = page.final_url if redirects(page) else page.canonical
            following = self.find_seen(named) if named and named != page.url else page
            if following and following.url == page.url:
                return page if page.indexable else None
            page = following
        return None

    def _as_stored(self, url: str) -> str:
        if url in self._packed:
            return url
        folded = fold_escapes(url)
        return self._unfolded.get(folded, folded)

    def _best_spelling(self, url: str) -> MappablePage | None:
        return self.get(self._by_loose_key.get(hash(loose_key(url)), ""))

    @cached_property
    def _by_loose_key(self) -> dict[int, str]:
        best: dict[int, str] = {}
        for url in self:
            if (key := loose_key(url)) and (rival := best.setdefault(hash(key), url)) != url:
                best[hash(key)] = max(self[url], self[rival], key=_preference).url
        return best


def redirects(page: MappablePage) -> bool:
    return bool(page.final_url) and page.final_url != page.url


def _preference(page: MappablePage) -> tuple[bool, bool, int, str]:
    return page.seen, page.indexable, -len(page.url), page.url


def _packed(page: MappablePage) -> bytes:
    """Packs a page, with True in place of its own URL."""
    final_url, canonical = page.final_url == page.url or page.final_url, page.canonical == page.url or page.canonical
    rest = page.indexable, page.seen, page.title, page.h1, page.lang, page.status
    return marshal.dumps((final_url, canonical, *rest))
