"""A site's structure: its totals by folder, and a sitemap of its pages."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from arpent.audits.actions.browse import bring_up_to_date
from arpent.audits.caveats import count_pages
from arpent.audits.extent import extent_caveats
from arpent.audits.folders import folder_tree
from arpent.audits.models.folders import Folder, TreeFilters
from arpent.audits.models.sitemaps import Sitemap, SitemapPage
from arpent.audits.sitemap_files import MAX_URL_LENGTH, sitemap_files
from arpent.audits.store.contents import page_figures, page_urls, seen_pages
from arpent.audits.store.crawls import shown_crawl
from arpent.core.errors import NotFoundError
from arpent.core.messages import Message, sentences
from arpent.core.paging import Rows
from arpent.core.responses import Failure
from arpent.core.urls import origin_of, path_of
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site
from arpent.sites.facts import Facts, Wall
from arpent.sites.indexes import site_stamp


def list_folders(workspace: Workspace, site: str, filters: TreeFilters) -> Rows[Folder]:
    found, database = known_site(workspace, site), workspace.database
    bring_up_to_date(workspace, found)
    folders = _folders(database, found.id, site_stamp(database, found.id))
    shown = [each for each in folders if filters.depth is None or each.depth <= filters.depth]
    summary = {"pages": folders[0].pages if folders else 0}
    return Rows(lambda: shown, extent_caveats(shown_crawl(database, found.id)), summary=summary)


def list_sitemap_pages(workspace: Workspace, site: str) -> Rows[SitemapPage]:
    """Lists the pages that belong in the site's sitemap, and says which others may be missing from it."""
    found, database = known_site(workspace, site), workspace.database
    bring_up_to_date(workspace, found)
    crawl = shown_crawl(database, found.id)
    origin = origin_of((crawl and crawl.home) or found.url)
    counts = _sitemap_counts(database, found.id, origin, site_stamp(database, found.id))

    def read() -> Iterator[SitemapPage]:
        pages = (page for _, page in seen_pages(database, found.id) if _standing(page, origin) in ("fresh", "kept"))
        return (SitemapPage(page.url, page.in_sitemap) for page in pages)

    pages = {name: count_pages(count) for name, count in counts.items()}
    said = {
        "unread": Message("Left out, since the crawl could not read them: {pages}.", pages=pages.get("unread")),
        "kept": Message(
            "Listed as they were last read, since the crawl was kept out: {pages}.", pages=pages.get("kept")
        ),
        "elsewhere": Message(
            "Left out, since they are not on {origin}: {pages}.", origin=origin, pages=pages.get("elsewhere")
        ),
        "long": Message("Left out, since their URLs are too long for a sitemap: {pages}.", pages=pages.get("long")),
    }
    caveats = [*extent_caveats(crawl), *(sentence for name, sentence in said.items() if counts[name])]
    return Rows(read, caveats, summary={"origin": origin, "pages": counts["fresh"] + counts["kept"]})


def build_sitemap(workspace: Workspace, site: str, name: str = "sitemap.xml") -> Sitemap:
    """Builds the files, of which `name` is the one to give to search engines."""
    rows = list_sitemap_pages(workspace, site)
    if not rows.summary["pages"]:
        fault = Message(
            "No indexable page of {site} is known, so there is no sitemap to write.",
            site=known_site(workspace, site).key,
        )
        raise NotFoundError(sentences(fault, *rows.caveats))
    files = sitemap_files((page.url for page in rows.read()), rows.summary["origin"], name)
    return Sitemap(files, rows.summary["pages"], rows.caveats)


@lru_cache(maxsize=4)
def _folders(database: Database, site_id: int, stamp: str) -> list[Folder]:
    paths = (path_of(url) for _, url, seen in page_urls(database, site_id) if seen)
    return folder_tree(paths, page_figures(database, site_id))


@lru_cache(maxsize=4)
def _sitemap_counts(database: Database, site_id: int, origin: str, stamp: str) -> Counter[str]:
    return Counter(_standing(page, origin) for _, page in seen_pages(database, site_id))


def _standing(page: Facts, origin: str) -> str:
    """Says whether a page is listed, as `fresh` or `kept`, or why it is not."""
    if page.wall and not page.notes.read_at:
        is_meant = page.notes.googlebot_blocked or (page.redirects and page.wall is Wall.LOGIN)
        return "unwanted" if is_meant or page.failure == Failure.REDIRECT_LOOP else "unread"
    if not page.known.indexable:
        return "unwanted"
    if origin_of(page.url) != origin:
        return "elsewhere"
    return "long" if len(page.url) > MAX_URL_LENGTH else "kept" if page.notes.read_at else "fresh"
