"""List a site's crawls, and compare two of them."""

from arpent.audits.changes.comparing import compare, previous_crawl
from arpent.audits.merge.run import settle
from arpent.audits.models.changes import Comparison
from arpent.audits.models.crawls import Crawl
from arpent.audits.store.crawls import kept_crawls
from arpent.core.errors import InputError, NotFoundError
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site


def list_crawls(workspace: Workspace, site: str) -> list[Crawl]:
    """Newest first."""
    found = known_site(workspace, site)
    settle(workspace.database, found.id)
    return kept_crawls(workspace.database, found.id)


def compare_crawls(workspace: Workspace, site: str, before: int | None = None, after: int | None = None) -> Comparison:
    """By default, the last crawl and the one before it. The changes are read as they are consumed."""
    found, crawls = known_site(workspace, site), list_crawls(workspace, site)
    if len(crawls) < 2:
        raise NotFoundError(
            f"{found.key} has {'only one crawl' if crawls else 'no crawl'}, and it takes two to show changes. "
            f"Run `arpent audit {found.key}` again first."
        )
    later = crawls[0] if after is None else _known_crawl(crawls, found, after)
    earlier = previous_crawl(crawls, later.id) if before is None else _known_crawl(crawls, found, before)
    if earlier is None or earlier.id >= later.id:
        which = "No crawl that is kept is" if earlier is None else f"Crawl {earlier.id} is not"
        raise InputError(f"{which} earlier than crawl {later.id}. `arpent crawls {found.key}` lists them.")
    return compare(workspace.database, found, earlier, later, workspace.settings.thresholds)


def _known_crawl(crawls: list[Crawl], site: Site, id: int) -> Crawl:
    for crawl in crawls:
        if crawl.id == id:
            return crawl
    raise NotFoundError(f"{site.key} has no crawl {id}. `arpent crawls {site.key}` lists those that are kept.")
