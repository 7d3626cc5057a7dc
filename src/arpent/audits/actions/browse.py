"""Read a site's pages: all that match, a sorted stretch of them, or one in full."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from arpent.audits.actions.rules import fact_labels, known_rule
from arpent.audits.judging import keep_judged
from arpent.audits.links.listing import linking_pages
from arpent.audits.models.issues import IssueAtStake
from arpent.audits.models.pages import Page
from arpent.audits.models.views import PageDetail, PageIssue, PageList, PageQuery, PageSort, StatusGroup
from arpent.audits.narrowing import Narrowed, narrow
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.causes import groups_of_page
from arpent.audits.store.issues import read_issues_at_stake
from arpent.audits.store.pages import index_rows, pages_by_key, read_pages
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import MAX_LIMIT, Window, chunks
from arpent.core.row_index import RowIndex, Selection
from arpent.core.sites import Site
from arpent.core.text import one_line
from arpent.db.page_ids import page_key
from arpent.db.workspace import Workspace
from arpent.keywords.mapping.run import keep_mapped
from arpent.keywords.store.views import keywords_of_page
from arpent.search.words import folded_text
from arpent.sites.actions import known_site
from arpent.sites.indexes import current_index, kept_index

_LISTED = 50


def list_pages(workspace: Workspace, site: str, query: PageQuery) -> Iterator[Page]:
    """Streams them unsorted, in flat memory. Bad input is refused by this call, before any page is read."""
    query, found = _checked(query), known_site(workspace, site)
    bring_up_to_date(workspace, found)
    return read_pages(workspace.database, found.id, query, narrow(workspace.database, found, query).keys)


def query_caveats(workspace: Workspace, site: str, query: PageQuery) -> Sequence[str]:
    """Says which pages the query's filters could not judge."""
    return narrow(workspace.database, known_site(workspace, site), query).caveats


def list_issues_at_stake(workspace: Workspace, site: str) -> Iterator[IssueAtStake]:
    found = known_site(workspace, site)
    bring_up_to_date(workspace, found)
    return read_issues_at_stake(workspace.database, found.id, ISSUES)


def page_index(workspace: Workspace, site: Site) -> RowIndex[int]:
    database, kept = workspace.database, kept_index(workspace.database, site.id, "pages")
    with kept.building:
        bring_up_to_date(workspace, site)
        return current_index(kept, database, site, list(PageSort), index_rows(database, site.id))


def browse_pages(
    workspace: Workspace, site: str, query: PageQuery, window: Window, *, seen_only: bool = False
) -> PageList:
    """With `seen_only`, a list with no filter leaves out the pages that are no longer seen, as totals do."""
    found = known_site(workspace, site)
    index = page_index(workspace, found)
    narrowed = narrow(workspace.database, found, query)
    chosen = _select(index, query, narrowed)
    not_seen = index.counts("status").get(StatusGroup.NOT_SEEN, 0)
    if seen_only and not_seen and not query.is_filtered:
        lost = set(_select(index, PageQuery(status=StatusGroup.NOT_SEEN), narrowed).ids)
        chosen = chosen._replace(ids=(key for key in chosen.ids if key not in lost), total=chosen.total - not_seen)
    keys = list(islice(chosen.ids, window.offset, window.end))
    pages = pages_by_key(workspace.database, found.id, keys)
    return PageList(pages, chosen.total, len(index.ids), chosen.facets, narrowed.caveats, not_seen)


def matching_pages(workspace: Workspace, site: str, query: PageQuery) -> Iterator[Page]:
    """Streams them sorted, for an export. Bad input is refused by this call, before any page is read."""
    found = known_site(workspace, site)
    chosen = _select(page_index(workspace, found), query, narrow(workspace.database, found, query))
    return (
        page for chunk in chunks(chosen.ids, MAX_LIMIT) for page in pages_by_key(workspace.database, found.id, chunk)
    )


def page_detail(workspace: Workspace, site: str, page_id: str) -> PageDetail:
    found, database = known_site(workspace, site), workspace.database
    key = page_key(database, found.id, page_id)
    bring_up_to_date(workspace, found)
    for page in pages_by_key(database, found.id, keys := [] if key is None else [key]):
        groups = groups_of_page(database, found.id, keys[0], list(page.evidence))
        findings = [PageIssue(ISSUES[id], evidence, groups.get(id)) for id, evidence in page.evidence.items()]
        keywords = keywords_of_page(database, found.id, keys[0], _LISTED)
        linking = linking_pages(database, found.id, page.url, _LISTED)
        total = len(linking) if len(linking) < _LISTED else max(page.links_in or 0, _LISTED)
        return PageDetail(page, findings, linking, total, keywords, fact_labels())
    raise NotFoundError(Message("{site} has no such page.", site=found.key))


def bring_up_to_date(workspace: Workspace, site: Site) -> None:
    keep_judged(workspace.database, site.id, workspace.settings.thresholds)
    keep_mapped(workspace.database, site)


def _select(index: RowIndex[int], query: PageQuery, narrowed: Narrowed) -> Selection[int]:
    query, keys = _checked(query), narrowed.keys
    keeps = None if keys is None else keys.__contains__
    return index.select(query.facets, query.search, query.sort, query.descending, keeps)


def _checked(query: PageQuery) -> PageQuery:
    status = query.status or "0"
    if status not in list(StatusGroup) and not re.fullmatch("0|[1-9][0-9]{2}", status):
        if status.lstrip("-").isdigit():
            raise InputError(
                Message("{status} is not an HTTP status. Give one such as 404, or 0 for no answer.", status=status[:40])
            )
        raise InputError(
            Message(
                "{status} is not a status. Give a code such as 404, or {groups}.",
                status=repr(status[:40]),
                groups=", ".join(StatusGroup),
            )
        )
    search = one_line(query.search)
    return replace(query, issue=query.issue and known_rule(query.issue).id, search=folded_text(search) or search)
