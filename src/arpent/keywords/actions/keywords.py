"""Read a site's keywords and the views of its map, and change one keyword."""

from collections.abc import Iterator

from arpent.db.workspace import Workspace
from arpent.keywords.mapping import run as mapping
from arpent.keywords.mapping.competition import competing_pages
from arpent.keywords.models.keywords import MappedKeyword
from arpent.keywords.models.results import CompetingPage, KeywordFilter, View
from arpent.keywords.store.targets import read_map
from arpent.sites.actions import known_site


def list_keywords(workspace: Workspace, site: str, wanted: KeywordFilter) -> Iterator[MappedKeyword]:
    """Lists the mapped keywords, which are read as they are consumed. Bad input is refused at once."""
    found = known_site(workspace, site)
    mapping.keep_mapped(workspace.database, found)
    return read_map(workspace.database, found.id, wanted)


def list_rivals(workspace: Workspace, site: str, search: str | None = None) -> Iterator[CompetingPage]:
    cannibalised = list_keywords(workspace, site, KeywordFilter(View.CANNIBALISATION, search))
    return (rival for keyword in cannibalised for rival in competing_pages(keyword))


def assign_keyword(workspace: Workspace, site: str, keyword: str, page: str) -> MappedKeyword:
    return mapping.choose_target(workspace.database, known_site(workspace, site), keyword, page)


def unassign_keyword(workspace: Workspace, site: str, keyword: str) -> MappedKeyword:
    return mapping.choose_target(workspace.database, known_site(workspace, site), keyword, None)


def remove_keyword(workspace: Workspace, site: str, keyword: str) -> str:
    """Removes a keyword, and gives it as it was spelled in the pool."""
    return mapping.remove_keyword(workspace.database, known_site(workspace, site), keyword)
