"""What a run knows of each stored page: what it was, and what became of its address."""

import re
from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from arpent.core.spill_store import SpillStore
from arpent.core.urls import fold_escapes
from arpent.harvests.crawl.visits import Visit
from arpent.harvests.models.documents import Sources, without_link_targets
from arpent.harvests.models.products import SavedPage

SHORT_TEXT = 1500  # characters
_FEW_WORDS = 10
_WORD = re.compile(r"[^\W_]+")


class PageDigest(NamedTuple):
    """Enough of a page to compare it with another."""

    title: str
    digest: bytes  # of its title and its text
    body: bytes  # of the text below its heading
    wording: bytes  # the same, without what a short notice may echo: the address, the time, a request's number
    length: int
    is_empty: bool
    sources: Sources


def digest_page(page: SavedPage, sources: Sources) -> PageDigest:
    text = page.markdown.strip()
    body = without_link_targets(text.partition("\n")[2] if text.startswith("# ") else text).strip()
    wording = body
    if len(body) <= SHORT_TEXT:
        echoed = set(_WORD.findall(page.url.lower()))
        words = (word for word in _WORD.findall(body.lower()) if word.isalpha() and word not in echoed)
        wording = " ".join((page.title, *words))
    is_empty = not body or ("\n" not in text and len(text.split(maxsplit=_FEW_WORDS)) < _FEW_WORDS)
    digests = (_digest(each) for each in (f"{page.title}\n{page.markdown}", body, wording))
    return PageDigest(page.title, next(digests), next(digests), next(digests), len(text), is_empty, sources)


class PageHistory:
    """Holds each page's stored and new state, by address. With no stored page it stays empty, and costs nothing."""

    def __init__(self, stored: Iterable[tuple[SavedPage, Sources]], spill: SpillStore) -> None:
        self.stored: MutableMapping[str, PageDigest] = spill.mapping()
        self.read: MutableMapping[str, PageDigest] = spill.mapping()  # what this run has saved, new pages included
        self.visits: MutableMapping[str, Visit] = spill.mapping()  # of stored pages that were not saved whole
        self.stored.update((page.url, digest_page(page, sources)) for page, sources in stored)
        self.size = len(self.stored)
        self._spellings: MutableMapping[str, str] = spill.mapping()
        self._spellings.update((fold_escapes(url), url) for url in self.stored if "%" in url)

    def as_stored(self, url: str) -> str:
        """A stored page keeps its address when the site writes its escapes in another way."""
        return self._spellings.get(fold_escapes(url), url) if self.size and "%" in url else url

    def note_visit(self, url: str, visit: Visit) -> None:
        if (url := self.as_stored(url)) in self.stored:
            document = visit.read.document and replace(visit.read.document, links=())
            self.visits[url] = replace(visit, read=replace(visit.read, document=document), shell=None)

    def absent(self) -> Iterator[str]:
        """The stored pages that this run has not saved."""
        return (url for url in self.stored if url not in self.read)

    def added(self) -> Iterator[str]:
        return (url for url in self.read if url not in self.stored)


def _digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=12).digest()
