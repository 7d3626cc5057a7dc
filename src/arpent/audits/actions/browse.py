"""A site's pages, a stretch at a time, and one page in full."""

import re
from collections.abc import Iterator
from itertools import islice

from arpent.audits.actions.rules import known_rule
from arpent.audits.judging import keep_judged
from arpent.audits.models.pages import Page
from arpent.audits.models.views import Finding, PageDetail, PageList, PageQuery, PageSort, StatusGroup
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.page_views import links_to, page_rows
from arpent.audits.store.pages import Spot, pages_at
from arpent.core.errors import InputError, NotFoundError
from arpent.core.paging import MAX_LIMIT, Window, chunks
from arpent.core.row_index import RowIndex, Selection
from arpent.core.sites import Site
from arpent.core.text import one_line
from arpent.db.page_ids import page_key
from arpent.db.workspace import Workspace
from arpent.keywords.mapping.run import keep_mapped
from arpent.keywords.store.views import keywords_of_page
from arpent.sites.actions import known_site
from arpent.sites.indexes import current_index, kept_index

_LISTED = 50


def page_index(workspace: Workspace, site: Site) -> RowIndex[Spot]:
    database, kept = workspace.database, kept_index(workspace.database, site.id, "pages")
    with kept.building:
        keep_judged(database, site.id, workspace.settings.thresholds)
        keep_mapped(database, site)
        return current_index(
            kept, database, site, lambda: RowIndex(list(PageSort), page_rows(database, site.id, ISSUES))
        )


def browse_pages(workspace: Workspace, site: str, query: PageQuery, window: Window) -> PageList:
    found = known_site(workspace, site)
    index = page_index(workspace, found)
    chosen = _select(index, query)
    items = pages_at(workspace.database, found.id, list(islice(chosen.ids, window.offset, window.end)), list(ISSUES))
    return PageList(items, chosen.total, len(index.ids), chosen.facets)


def matching_pages(workspace: Workspace, site: str, query: PageQuery) -> Iterator[Page]:
    """All of them, for an export. Bad input is refused by this call; the pages are read as they are consumed."""
    found = known_site(workspace, site)
    spots = _select(page_index(workspace, found), query).ids
    return (
        page
        for chunk in chunks(spots, MAX_LIMIT)
        for page in pages_at(workspace.database, found.id, chunk, list(ISSUES))
    )


def page_detail(workspace: Workspace, site: str, page_id: str) -> PageDetail:
    found, database = known_site(workspace, site), workspace.database
    key = page_key(database, found.id, page_id)
    spots = [spot for spot in page_index(workspace, found).ids if spot.key == key]
    for page in pages_at(database, found.id, spots, list(ISSUES)):
        findings = [Finding(ISSUES[id], evidence) for id, evidence in page.evidence.items()]
        keywords = keywords_of_page(database, found.id, spots[0].key, _LISTED)
        return PageDetail(page, findings, *links_to(database, found.id, spots[0], _LISTED), keywords)
    raise NotFoundError(f"{found.key} has no such page.")


def _select(index: RowIndex[Spot], query: PageQuery) -> Selection[Spot]:
    if query.status and query.status not in list(StatusGroup) and not re.fullmatch("0|[1-9][0-9]{2}", query.status):
        raise InputError(
            f"{query.status[:40]!r} is not a status. Give a code such as 404, or {', '.join(StatusGroup)}."
        )
    wanted = {"issue": query.issue and known_rule(query.issue).id, "severity": query.severity, "status": query.status}
    return index.select(wanted | {"state": query.state}, one_line(query.search).lower(), query.sort, query.descending)
