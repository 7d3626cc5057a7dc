"""A site's keywords, a stretch at a time."""

from collections.abc import Iterator
from itertools import chain, islice

from arpent.core.paging import MAX_LIMIT, Window, chunks
from arpent.core.row_index import RowIndex, Selection
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.keywords.coverage.run import coverage_notes, keep_covered
from arpent.keywords.mapping.competition import competing_pages
from arpent.keywords.models.keywords import keyword_key
from arpent.keywords.models.results import CompetingPage
from arpent.keywords.models.views import KeywordFacet, KeywordList, KeywordQuery, KeywordRow, KeywordSort
from arpent.keywords.store.imports import has_pairs
from arpent.keywords.store.views import keyword_rows, keywords_at
from arpent.search.words import folded_text
from arpent.sites.actions import known_site
from arpent.sites.indexes import current_index, kept_index


def keyword_index(workspace: Workspace, site: Site) -> RowIndex[str]:
    database, kept = workspace.database, kept_index(workspace.database, site.id, "keywords")
    with kept.building:
        keep_covered(database, site)
        return current_index(kept, database, site, list(KeywordSort), keyword_rows(database, site.id))


def browse_keywords(workspace: Workspace, site: str, query: KeywordQuery, window: Window) -> KeywordList:
    found = known_site(workspace, site)
    index = keyword_index(workspace, found)
    chosen = _select(index, query)
    items = keywords_at(workspace.database, found.id, list(islice(chosen.ids, window.offset, window.end)))
    cannot_tell = [KeywordFacet.WRONG_PAGES, KeywordFacet.CANNIBALISATION]
    if index.counts("data"):
        cannot_tell = [] if has_pairs(workspace.database, found.id) else cannot_tell[1:]
    return KeywordList(
        items, chosen.total, len(index.ids), chosen.facets, cannot_tell, coverage_notes(workspace, found)
    )


def matching_keywords(workspace: Workspace, site: str, query: KeywordQuery) -> Iterator[KeywordRow]:
    """Gives all the keywords that match, for an export. They are read as they are consumed."""
    found = known_site(workspace, site)
    keys = _select(keyword_index(workspace, found), query).ids
    return (
        keyword for chunk in chunks(keys, MAX_LIMIT) for keyword in keywords_at(workspace.database, found.id, chunk)
    )


def matching_rivals(workspace: Workspace, site: str, query: KeywordQuery) -> Iterator[CompetingPage]:
    """Gives the pages that compete for the keywords that match."""
    return chain.from_iterable(map(competing_pages, matching_keywords(workspace, site, query)))


def find_keyword(workspace: Workspace, site: str, keyword: str) -> KeywordRow | None:
    return next(iter(keywords_at(workspace.database, known_site(workspace, site).id, [keyword_key(keyword)])), None)


def _select(index: RowIndex[str], query: KeywordQuery) -> Selection[str]:
    wanted = {"view": query.view, "source": query.source}
    return index.select(wanted, folded_text(keyword_key(query.search)), query.sort, query.descending)
