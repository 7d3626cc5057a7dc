"""Read a site's keywords and the views of its map, and change some of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.core.progress import OnProgress
from arpent.db.workspace import Workspace
from arpent.keywords.coverage import run as coverage
from arpent.keywords.mapping import choices
from arpent.keywords.mapping.competition import competing_pages
from arpent.keywords.merge import total
from arpent.keywords.models.keywords import MappedKeyword, Verdict, keyword_key
from arpent.keywords.models.results import CompetingPage, GapSubject, KeywordCounts, KeywordFilter, Removal, View
from arpent.keywords.store.coverage import coverage_state
from arpent.keywords.store.targets import read_map
from arpent.keywords.store.views import keywords_at
from arpent.sites.actions import known_site


def list_keywords(workspace: Workspace, site: str, wanted: KeywordFilter) -> Iterator[MappedKeyword]:
    """Lists the mapped keywords, which are read as they are consumed. Bad input is refused at once."""
    found = known_site(workspace, site)
    coverage.keep_covered(workspace.database, found)
    return read_map(workspace.database, found.id, wanted)


def list_rivals(workspace: Workspace, site: str, search: str | None = None) -> Iterator[CompetingPage]:
    cannibalised = list_keywords(workspace, site, KeywordFilter(View.CANNIBALISATION, search))
    return (rival for keyword in cannibalised for rival in competing_pages(keyword))


def list_subjects(workspace: Workspace, site: str) -> Rows[GapSubject]:
    """Lists the gaps by subject, most searched for first."""
    counts, found = count_keywords(workspace, site), known_site(workspace, site)

    def read() -> Iterator[GapSubject]:
        gaps = read_map(workspace.database, found.id, KeywordFilter(View.GAPS))
        for _, group in groupby(gaps, lambda gap: gap.subject):
            members = list(group)
            totals = total(each.volume for each in members), total(each.impressions for each in members)
            yield GapSubject(members[0].subject or "", tuple(each.keyword for each in members), *totals)

    has_keywords = counts.keywords_mapped or counts.keywords_unmapped
    why_empty = "" if has_keywords else Message("No keyword has been imported for this site.")
    return Rows(read, counts.keyword_notes, why_empty)


def count_keywords(workspace: Workspace, site: str) -> KeywordCounts:
    found = known_site(workspace, site)
    coverage.keep_covered(workspace.database, found)
    return coverage.count_keywords(workspace, found)


def index_site(workspace: Workspace, site: str, on_progress: OnProgress) -> KeywordCounts:
    """Fetches the model, embeds the site's pages, and matches its keywords by meaning. It may take minutes."""
    found = known_site(workspace, site)
    coverage.cover_by_meaning(workspace, found, on_progress, always=True)
    return coverage.count_keywords(workspace, found)


def awaits_meaning(workspace: Workspace, site: str) -> bool:
    """Tells whether some keywords were matched by words alone, where a model could do better."""
    state = coverage_state(workspace.database, known_site(workspace, site).id)
    return bool(state.by_words) and not coverage.why_no_model(workspace)


def assign_keyword(workspace: Workspace, site: str, keyword: str, page: str) -> MappedKeyword:
    return choices.choose_target(workspace.database, known_site(workspace, site), keyword, page)


def unassign_keyword(workspace: Workspace, site: str, keyword: str) -> MappedKeyword:
    found = known_site(workspace, site)
    mapped = choices.choose_target(workspace.database, found, keyword, None)
    coverage.keep_covered(workspace.database, found)
    for row in keywords_at(workspace.database, found.id, [keyword_key(keyword)]):
        mapped = replace(mapped, **{name: getattr(row, name) for name in Verdict._fields})
    return mapped


def accept_keywords(workspace: Workspace, site: str, keywords: Sequence[str] = ()) -> list[MappedKeyword]:
    """Makes manual targets of the likely pages of these keywords, or of all that have one."""
    found = known_site(workspace, site)
    coverage.keep_covered(workspace.database, found)
    return choices.accept_likely(workspace.database, found, keywords)


def remove_keywords(workspace: Workspace, site: str, keywords: Sequence[str]) -> Removal:
    """Removes all of these keywords, or none if one is not in the pool."""
    return choices.remove_keywords(workspace.database, known_site(workspace, site), keywords)


def restore_keywords(workspace: Workspace, site: str, removal: int | None = None) -> Removal:
    """Undoes a removal, by default the last."""
    return choices.restore_keywords(workspace.database, known_site(workspace, site), removal)
