"""A search in harvested documentation. A harvest is indexed when it is first searched, so that no run pays for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from arpent.core import limits
from arpent.db.database import Database
from arpent.harvests.models.products import SavedPage
from arpent.harvests.store.documents import documents_after
from arpent.harvests.store.search import Indexing, best_sections, extend_index, read_indexing
from arpent.search.models import IndexedSection, SearchHit
from arpent.search.relevance import snippet_of, weight_of
from arpent.search.sections import body_of, linked_share, sections_of
from arpent.search.terms import Terms, phrases_of
from arpent.search.words import language_code


def search(
    database: Database,
    organisation: int,
    keys: Sequence[str] | None,
    query: str,
    limit: int,
    on_indexing: Callable[[int], None],
) -> list[SearchHit]:
    terms = cache(Terms)
    searched, matches, phrases = None, [], []
    # Round again when another search is building the same index, or a run has replaced a harvest meanwhile.
    while (standing := read_indexing(database, organisation, keys)) != searched:
        if unfinished := [each for each in standing if not each.is_whole]:
            on_indexing(len(unfinished))
            for indexing in unfinished:
                _index(database, indexing, terms)
            continue
        phrases = phrases_of(query, map(terms, sorted({code for each in standing for code in each.languages})))
        searched, matches = standing, best_sections(database, organisation, keys, phrases, limit) if phrases else []
    hits = []
    for match in matches:
        snippet = snippet_of(body_of(match.markdown).strip() or match.heading, phrases, terms(_language(match.lang)))
        where = match.product_id, match.position, match.start
        hits.append(SearchHit(match.product, match.url, match.title, match.heading, snippet, *where))
    return hits


def _index(database: Database, done: Indexing, terms: Callable[[str], Terms]) -> None:
    """In short transactions, which leave room for other writers and lose little to an interruption."""
    while not done.is_whole:
        pages = documents_after(database, done.harvest_id, done.last_position)
        sections = [each for at, page in pages.items() for each in _sections(at, page, terms(_language(page.lang)))]
        languages = done.languages | {_language(page.lang) for page in pages.values()}
        last = max(pages, default=done.last_position)
        further = replace(done, last_position=last, languages=languages, is_whole=not pages)
        if not extend_index(database, done, further, sections):
            return
        done = further


def _sections(position: int, page: SavedPage, terms: Terms) -> Iterator[IndexedSection]:
    title, previous = terms.of_text(page.title[: limits.HEADING_LENGTH]), None
    for section in sections_of(page.markdown, page.title):
        markdown = page.markdown[section.start : section.end]
        name = terms.of_name(section.heading) if section.heading != previous else []  # a long section's first part
        heading, previous = terms.of_text(section.heading) + name, section.heading
        weight = weight_of(page.url, linked_share(markdown))
        yield IndexedSection(position, section, weight, title, heading, terms.of_text(body_of(markdown)))


def _language(tag: str | None) -> str:
    return language_code(tag) or "en"
