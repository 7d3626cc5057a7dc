"""Reads the pages that may cover a keyword, and how much of their site is known."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, select

from arpent.core.messages import Message
from arpent.core.paging import CHUNK
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.schema.audit import crawls, pages
from arpent.db.schema.joins import WITH_FACTS
from arpent.keywords.coverage.site_text import SiteText, TextPage
from arpent.sites.facts import Facts, Wall
from arpent.sites.store import inventory_state
from arpent.sites.stored_facts import FACT_COLUMNS, from_row
from arpent.sites.texts import read_texts

_UNREAD_SHARE = 0.1  # of the pages, past which a subject that was not found may well be on one of them
_ALL_LINKS = 2  # a crawl's `inherited_links`, when an earlier one followed every link
_WALLED = Message("Too many of the site's pages could not be read.")
_NO_TEXT = Message("The text of too many pages is not stored. Audit the site again.")
_SHELLS = Message("Too many pages have no text until their scripts run.")


class StoredSite(NamedTuple):
    text: SiteText
    state: str  # changes whenever the pages do
    why_unknown: str  # why the site may cover a subject that its stored pages lack; empty if it was read


def read_site_text(database: Database, site_id: int) -> StoredSite:
    query = select(*FACT_COLUMNS).select_from(WITH_FACTS).where(pages.c.site_id == site_id, pages.c.seen)
    indexable, unread = [], Counter[str]()
    with database.read() as connection:
        state, why_unknown = inventory_state(connection, site_id), _why_partial(connection, site_id)
        for row in connection.execute(query.execution_options(yield_per=CHUNK)):
            page = from_row(row).known
            if page.indexable:
                indexable.append(text_page(page))
            unread[_why_unread(page)] += 1
    del unread[""]
    if unread.total() > _UNREAD_SHARE * (len(indexable) + unread[_WALLED]):
        why_unknown = why_unknown or unread.most_common(1)[0][0]
    if not indexable:
        why_unknown = why_unknown or Message("No indexable page is known.")
    return StoredSite(SiteText(indexable, partial(read_texts, database, site_id)), state, why_unknown)


def text_page(page: Facts) -> TextPage:
    texts = (text or "" for text in (page.title, page.h1, page.meta_description, page.lang))
    return TextPage._make((url_key(page.url), page.url, *texts, page.text_key))


def _why_unread(page: Facts) -> str:
    # Search engines are kept from a cart or an account too, but may read what robots.txt forbids only to others.
    if page.wall and page.wall is not Wall.LOGIN and not page.notes.googlebot_blocked:
        return _WALLED
    if not page.indexable:
        return ""
    if page.values.get("is_shell") and page.render_differences is None:
        return _SHELLS
    return _NO_TEXT if page.text_key is None and page.own_words != 0 and page.word_count else ""


def _why_partial(connection: Connection, site_id: int) -> str:
    query = select(crawls).where(crawls.c.site_id == site_id, crawls.c.merged > 0).order_by(crawls.c.id.desc())
    last = connection.execute(query.limit(1)).first()
    if last is None:
        return Message("No page of the site has been crawled yet.")
    if last.inherited_links == _ALL_LINKS:
        return ""
    if last.state != "done":
        return Message("The last crawl has not ended, so the site may have other pages.")
    if last.truncated:
        return Message("The last crawl stopped at its limit of pages, so the site has others.")
    if last.options.get("include") or last.options.get("exclude"):
        return Message("The last crawl kept to some paths, so the site may have other pages.")
    if last.options.get("sitemap_only") and last.sitemap != "whole" and not last.inherited_sitemap:
        return Message("The last crawl read only what the sitemaps list, so the site may have other pages.")
    return ""
