"""Carries a site's keywords and inventory to the mapping, and its results back. It needs no network."""

from collections.abc import Iterable

from arpent.audits.merge.run import settle
from arpent.core.paging import CHUNK, chunks
from arpent.core.progress import OnProgress, Progress
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.keywords.mapping.competition import PageClicks, competing_pages
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import MappedKeyword
from arpent.keywords.store.pool import Pool, locked_pool, needs_mapping

_LARGE_MAP = 1000


def keep_mapped(database: Database, site: Site, on_progress: OnProgress = lambda progress: None) -> None:
    """Map again if the keywords or the inventory have changed. Every reader calls it, so no interruption shows."""
    settle(database, site.id)
    if not needs_mapping(database, site.id):
        return
    with locked_pool(database, site) as pool:
        if not pool.start_map():
            return
        inventory, clicks, done = Inventory(pool.inventory()), PageClicks(), 0
        for chunk in chunks(map_keywords(pool.keywords(), inventory), CHUNK):
            store_targets(pool, chunk)
            clicks.add(chunk)
            done += len(chunk)
            on_progress(Progress("map", done))
        exported, newer = pool.page_clicks()
        pool.set_ranking_pages(clicks.with_export(exported, inventory, newer))
        if done >= _LARGE_MAP:
            pool.refresh_statistics()


def store_targets(pool: Pool, mapped: Iterable[MappedKeyword]) -> None:
    pool.set_targets((keyword, bool(competing_pages(keyword))) for keyword in mapped)
