"""A site's keywords, a stretch at a time."""

from collections.abc import Iterator
from itertools import islice

from arpent.core.paging import MAX_LIMIT, Window, chunks
from arpent.core.row_index import RowIndex, Selection
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.keywords.mapping.run import keep_mapped
from arpent.keywords.models.keywords import keyword_key
from arpent.keywords.models.views import KeywordList, KeywordQuery, KeywordRow, KeywordSort
from arpent.keywords.store.views import keyword_rows, keywords_at
from arpent.sites.actions import known_site
from arpent.sites.indexes import current_index, kept_index


def keyword_index(workspace: Workspace, site: Site) -> RowIndex[str]:
    database, kept = workspace.database, kept_index(workspace.database, site.id, "keywords")
    with kept.building:
        keep_mapped(database, site)
        return current_index(kept, database, site, lambda: RowIndex(list(KeywordSort), keyword_rows(database, site.id)))


def browse_keywords(workspace: Workspace, site: str, query: KeywordQuery, window: Window) -> KeywordList:
    found = known_site(workspace, site)
    index = keyword_index(workspace, found)
    chosen = _select(index, query)
    items = keywords_at(workspace.database, found.id, list(islice(chosen.ids, window.offset, window.end)))
    return KeywordList(items, chosen.total, len(index.ids), chosen.facets)


def matching_keywords(workspace: Workspace, site: str, query: KeywordQuery) -> Iterator[KeywordRow]:
    """Gives all the keywords that match, for an export. They are read as they are consumed."""
    found = known_site(workspace, site)
    keys = _select(keyword_index(workspace, found), query).ids
    return (
        keyword for chunk in chunks(keys, MAX_LIMIT) for keyword in keywords_at(workspace.database, found.id, chunk)
    )


def find_keyword(workspace: Workspace, site: str, keyword: str) -> KeywordRow | None:
    return next(iter(keywords_at(workspace.database, known_site(workspace, site).id, [keyword_key(keyword)])), None)


def _select(index: RowIndex[str], query: KeywordQuery) -> Selection[str]:
    wanted = {"view": query.view, "source": query.source}
    return index.select(wanted, keyword_key(query.search), query.sort, query.descending)
