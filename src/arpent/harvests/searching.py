"""A search in harvested documentation. A harvest is indexed when it is first searched, so that no run pays for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from arpent.core import limits
from arpent.core.paging import chunks
from arpent.db.database import Database
from arpent.harvests.models.editions import page_language
from arpent.harvests.models.products import SavedPage
from arpent.harvests.store.documents import documents_after
from arpent.harvests.store.search import Indexing, best_sections, editions_of, extend_index, read_indexing
from arpent.search.models import IndexedSection, SearchHit, WholeSection
from arpent.search.plain_text import linked_share, plain_text
from arpent.search.relevance import snippet_of, weight_of
from arpent.search.sections import address_of, sections_of, text_of
from arpent.search.terms import Terms, phrases_of
from arpent.search.words import language_code

_TERMS_IN_A_ROW = 2500  # a long block of code takes several rows, since a `tsvector` holds 1 MB


def search(
    database: Database,
    organisation: int,
    keys: Sequence[str] | None,
    query: str,
    limit: int,
    on_indexing: Callable[[int], None],
    whole_length: int = 0,
) -> list[WholeSection]:
    """Finds the best sections. One that was cut comes with all its parts, if they fit in `whole_length` characters."""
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
        searched = standing
        matches = best_sections(database, organisation, keys, phrases, limit, whole_length) if phrases else []
    found, editions = [], editions_of(database, (match.product_id for match in matches))
    for match in matches:
        heading = match.headings[-1] if match.headings else ""
        snippet = snippet_of(plain_text(match.body).strip() or heading, phrases, terms(_language(match.lang)))
        what = match.product, address_of(match.url, match.anchor), match.title, heading, snippet
        where = match.product_id, match.position, match.start, match.headings
        lang, version = editions.get(match.product_id, (None, None))
        hit = SearchHit(*what, *where, page_language(match.url, match.lang, lang), version, match.url)
        found.append(WholeSection(hit, text_of(match.markdown, match.table_header), text_of(match.whole, "")))
    return found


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
    title = terms.of_text(page.title[: limits.HEADING_LENGTH])
    for section in sections_of(page.markdown, page.title):
        headings = dict.fromkeys((*section.names, *section.headings[-1:]))
        heading = [term for each in headings for term in terms.of_text(each)]
        heading += [term for each in section.names for term in terms.of_name(each)]
        weight = weight_of(page.url, linked_share(page.markdown[section.start : section.end]))
        body = terms.of_text(plain_text(page.markdown[section.body_start : section.end]))
        for some in list(chunks(body, _TERMS_IN_A_ROW)) or [[]]:
            yield IndexedSection(position, section, weight, title, heading, some)


def _language(tag: str | None) -> str:
    return language_code(tag) or "en"
