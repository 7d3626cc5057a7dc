"""Builds the index of a harvest's words and names."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from arpent.core import background
from arpent.core.progress import OnProgress, Progress
from arpent.crawler.parsers import ParseFailed, Parsers
from arpent.db.database import Database
from arpent.harvests.models.products import SavedPage
from arpent.harvests.store.documents import documents_after
from arpent.harvests.store.search_index import Indexing, extend_index, read_indexing
from arpent.search.indexed_pages import index_page
from arpent.search.models import IndexedPage

_WORTH_PROCESSES = 250_000  # characters in one batch of pages


def indexed_by_words(
    database: Database, organisation: int, keys: Sequence[str] | None, on_progress: OnProgress
) -> list[Indexing]:
    """Gives the standing harvests of these products, or of all, once the words of each are indexed."""
    while True:  # again when another search is building the same index, or a run has replaced a harvest meanwhile
        standing = read_indexing(database, organisation, keys)
        if not (unfinished := [each for each in standing if not each.is_whole]):
            return standing
        background.run(_index_all(database, unfinished, on_progress))


async def _index_all(database: Database, unfinished: Sequence[Indexing], on_progress: OnProgress) -> None:
    """Cuts a batch of pages while the one before is written. Short transactions leave room for other writers."""
    async with AsyncExitStack() as stack:
        parsers: Parsers | None = None

        async def batch_after(harvest_id: int, position: int) -> dict[int, IndexedPage]:
            nonlocal parsers
            pages = await asyncio.to_thread(documents_after, database, harvest_id, position)
            if parsers is None and sum(len(page.markdown) for page in pages.values()) > _WORTH_PROCESSES:
                parsers = await stack.enter_async_context(Parsers(index_page))
            return dict(
                zip(pages, await asyncio.gather(*(_cut(parsers, page) for page in pages.values())), strict=True)
            )

        for done in unfinished:
            pages = await batch_after(done.harvest_id, done.last_position)
            while not done.is_whole:
                further = _after(done, pages)
                writing = asyncio.to_thread(_write, database, done, further, pages, on_progress)
                is_ours, pages = await asyncio.gather(writing, batch_after(done.harvest_id, further.last_position))
                if not is_ours:
                    break
                done = further


async def _cut(parsers: Parsers | None, page: SavedPage) -> IndexedPage:
    if parsers:
        with suppress(ParseFailed):  # a huge page may need more time than a parser is given
            return await parsers.call(index_page, page.url, page.title, page.markdown, page.lang)
    return await asyncio.to_thread(index_page, page.url, page.title, page.markdown, page.lang)


def _after(done: Indexing, pages: Mapping[int, IndexedPage]) -> Indexing:
    languages = Counter(done.languages) + Counter(page.language for page in pages.values())
    return replace(done, last_position=max(pages, default=done.last_position), languages=languages, is_whole=not pages)


def _write(
    database: Database, done: Indexing, further: Indexing, pages: Mapping[int, IndexedPage], on_progress: OnProgress
) -> bool:
    on_progress(Progress("words", further.pages))
    return extend_index(database, done, further, pages)
