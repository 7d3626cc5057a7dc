"""A site's structure: its totals by folder."""

from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from arpent.audits.actions.browse import list_pages
from arpent.audits.extent import extent_caveats
from arpent.audits.folders import PageFigures, folder_tree
from arpent.audits.models.folders import Folder, TreeFilters
from arpent.audits.models.issues import Severity
from arpent.audits.models.pages import Page
from arpent.audits.models.views import PageQuery
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.crawls import shown_crawl
from arpent.core.paging import Rows
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site


def list_folders(workspace: Workspace, site: str, filters: TreeFilters) -> Rows[Folder]:
    folders = folder_tree(_figures(list_pages(workspace, site, PageQuery())), filters.depth)
    crawl = shown_crawl(workspace.database, known_site(workspace, site).id)
    return Rows(lambda: folders, extent_caveats(crawl))


def _figures(pages: Iterable[Page]) -> Iterator[PageFigures]:
    for page in pages:
        if page.seen:
            errors = sum(ISSUES[id].severity is Severity.ERROR for id in page.issues)
            yield urlsplit(page.url).path, page.indexable, len(page.issues), errors, page.clicks
