"""Builds the index of a harvest's words and names."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from arpent.core import limits
from arpent.core.paging import chunks
from arpent.core.progress import OnProgress, Progress
from arpent.db.database import Database
from arpent.harvests.models.products import SavedPage
from arpent.harvests.store.documents import documents_after
from arpent.harvests.store.search_index import Indexing, extend_index, read_indexing
from arpent.search.definitions import definitions_in
from arpent.search.languages import language_of_text
from arpent.search.models import IndexedSection
from arpent.search.plain_text import linked_share, plain_text
from arpent.search.relevance import is_history, weight_of
from arpent.search.sections import sections_of
from arpent.search.terms import Terms

_TERMS_IN_A_ROW = 2500  # a long block of code takes several rows, since a `tsvector` holds 1 MB


def indexed_by_words(
    database: Database, organisation: int, keys: Sequence[str] | None, on_progress: OnProgress
) -> list[Indexing]:
    """Gives the standing harvests of these products, or of all, once the words of each are indexed."""
    terms = cache(Terms)
    while True:  # again when another search is building the same index, or a run has replaced a harvest meanwhile
        standing = read_indexing(database, organisation, keys)
        if all(each.is_whole for each in standing):
            return standing
        for each in standing:
            _index(database, each, terms, on_progress)


def _index(database: Database, done: Indexing, terms: Callable[[str], Terms], on_progress: OnProgress) -> None:
    """Works in short transactions, which leave room for other writers and lose little to an interruption."""
    while not done.is_whole:
        on_progress(Progress("words", done.pages))
        pages = documents_after(database, done.harvest_id, done.last_position)
        codes = {at: language_of_text(page.markdown, page.lang) for at, page in pages.items()}
        sections = [each for at, page in pages.items() for each in _sections(at, page, codes[at], terms(codes[at]))]
        languages = Counter(done.languages) + Counter(codes.values())
        last = max(pages, default=done.last_position)
        further = replace(done, last_position=last, languages=languages, is_whole=not pages)
        if not extend_index(database, done, further, sections):
            return
        done = further


def _sections(position: int, page: SavedPage, language: str, terms: Terms) -> Iterator[IndexedSection]:
    title, history = terms.of_text(page.title[: limits.HEADING_LENGTH]), is_history(page.url)
    for section in sections_of(page.markdown, page.title):
        headings = dict.fromkeys((*section.names, *section.headings[-1:]))
        heading = [term for each in headings for term in terms.of_text(each)]
        heading += [term for each in section.names for term in terms.of_name(each)]
        text = plain_text(source := page.markdown[section.body_start : section.end])
        weight = weight_of(history, linked_share(source, text))
        defined = [] if history else definitions_in(section, page.markdown)
        for some in list(chunks(terms.of_text(text), _TERMS_IN_A_ROW)) or [[]]:
            yield IndexedSection(position, section, weight, language, title, heading, some, defined)
            defined = []
