"""Carries a site's keywords and inventory to the mapping, and its results back. It needs no network."""

from collections.abc import Iterable
from dataclasses import replace

from arpent.audits.merge.run import settle
from arpent.core.errors import NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.paging import CHUNK, chunks
from arpent.core.progress import OnProgress, Progress
from arpent.core.sites import Site
from arpent.core.text import one_line, tidy_text
from arpent.core.urls import normalise
from arpent.db.database import Database
from arpent.keywords.mapping.competition import PageClicks, competing_pages
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import Keyword, MappedKeyword, keyword_key
from arpent.keywords.store.imports import rebuild_keyword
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
            _store(pool, chunk)
            clicks.add(chunk)
            done += len(chunk)
            on_progress(Progress("map", done))
        exported, newer = pool.page_clicks()
        pool.set_ranking_pages(clicks.with_export(exported, inventory, newer))
        if done >= _LARGE_MAP:
            pool.refresh_statistics()


def choose_target(database: Database, site: Site, text: str, page: str | None) -> MappedKeyword:
    """Sets one keyword's page, by URL or path. None hands the keyword back to automatic mapping."""
    with locked_pool(database, site) as pool:
        keyword, inventory = _known_keyword(pool, site, text), Inventory(pool.inventory())
        url = None if page is None else _known_url(inventory, site, page)
        pool.choose(keyword.key, url)
        (mapped,) = map_keywords([replace(keyword, manual_url=url)], inventory)
        _store(pool, [mapped])
        if url is None:
            rebuild_keyword(pool, keyword.key)  # its imports may all have been undone
    return mapped


def remove_keyword(database: Database, site: Site, text: str) -> str:
    with locked_pool(database, site) as pool:
        keyword = _known_keyword(pool, site, text)
        pool.remove(keyword)
    return keyword.text


def _store(pool: Pool, mapped: Iterable[MappedKeyword]) -> None:
    pool.set_targets((keyword, bool(competing_pages(keyword))) for keyword in mapped)


def _known_keyword(pool: Pool, site: Site, text: str) -> Keyword:
    keyword = pool.find(keyword_key(text))
    if keyword is None:
        fault = Message("{site} has no keyword {typed}.", site=site.key, typed=repr(tidy_text(text)[:100]))
        hint = "Look for it with `arpent keywords list {site} --search TEXT`, or add it with `arpent keywords import`."
        raise NotFoundError(sentences(fault, CommandHint(hint, site=site.key)))
    return keyword


def _known_url(inventory: Inventory, site: Site, typed: str) -> str:
    text = one_line(typed)
    page = text and (inventory.find(text) or inventory.find(normalise(text, site.url) or ""))
    if not page:
        fault = Message("{typed} is not among the pages of {site}.", site=site.key, typed=repr(text[:200]))
        hint = "Look for it with `arpent pages {site} --search TEXT`; if it is new, run `arpent audit {site}` first."
        raise NotFoundError(sentences(fault, CommandHint(hint, site=site.key)))
    return page.url
