"""A person's choices: a keyword's page, likely pages that are accepted, and keywords that are removed or restored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.paging import CHUNK, chunks
from arpent.core.sites import Site
from arpent.core.text import one_line, tidy_text
from arpent.core.urls import normalise
from arpent.db.database import Database
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.run import store_targets
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import Keyword, MappedKeyword, keyword_key
from arpent.keywords.models.results import Removal
from arpent.keywords.store.imports import rebuild_keyword, restore_removed
from arpent.keywords.store.pool import Pool, locked_pool
from arpent.keywords.store.targets import likely_pages


def choose_target(database: Database, site: Site, text: str, page: str | None) -> MappedKeyword:
    """Sets one keyword's page, by URL or path. None hands the keyword back to automatic mapping."""
    with locked_pool(database, site) as pool:
        keyword, inventory = _known_keyword(pool, site, text), Inventory(pool.inventory())
        url = None if page is None else _known_url(inventory, site, page)
        (mapped,) = _choose(pool, inventory, [keyword], {keyword.key: url})
        if url is None:
            rebuild_keyword(pool, keyword.key)  # its imports may all have been undone
    return mapped


def accept_likely(database: Database, site: Site, texts: Sequence[str]) -> list[MappedKeyword]:
    """Makes manual targets of the likely pages of these keywords, or of all. One that has none refuses them all."""
    with locked_pool(database, site) as pool:
        likely = likely_pages(pool.connection, site.id)
        keywords = _known_keywords(pool, site, texts) or [each for each in pool.keywords() if each.key in likely]
        if lacking := next((keyword for keyword in keywords if keyword.key not in likely), None):
            fault = Message("“{keyword}” has no likely page, so nothing was accepted.", keyword=lacking.text)
            raise InputError(sentences(fault, CommandHint("Choose its page with `arpent keywords assign`.")))
        return _choose(pool, Inventory(pool.inventory()), keywords, likely) if keywords else []


def remove_keywords(database: Database, site: Site, texts: Sequence[str]) -> Removal:
    if not texts:
        raise InputError(Message("Choose a keyword first."))
    with locked_pool(database, site) as pool:
        keywords = _known_keywords(pool, site, texts)
        return Removal(pool.remove(keywords), [keyword.text for keyword in keywords])


def restore_keywords(database: Database, site: Site, removal: int | None) -> Removal:
    with locked_pool(database, site) as pool:
        if restored := restore_removed(pool, removal):
            return restored
        raise NotFoundError(Message("{site} has no such removal to undo.", site=site.key))


def _choose(
    pool: Pool, inventory: Inventory, keywords: Sequence[Keyword], urls: Mapping[str, str | None]
) -> list[MappedKeyword]:
    mapped = list(map_keywords([replace(each, manual_url=urls[each.key]) for each in keywords], inventory))
    for chunk in chunks(zip(keywords, mapped, strict=True), CHUNK):
        pool.choose({keyword.key: urls[keyword.key] for keyword, _ in chunk})
        store_targets(pool, [each for _, each in chunk])
    return mapped


def _known_keywords(pool: Pool, site: Site, texts: Sequence[str]) -> list[Keyword]:
    return [_known_keyword(pool, site, text) for text in {keyword_key(text): text for text in texts}.values()]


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
