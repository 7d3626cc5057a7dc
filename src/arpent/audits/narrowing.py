"""Finds the pages that are under a path, hold a text, have a cause, or that an extractor found something on."""

from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from arpent.audits.caveats import count_pages
from arpent.audits.extractors.custom import extracted_of
from arpent.audits.models.views import PageQuery
from arpent.audits.store.causes import read_cause_keys
from arpent.audits.store.contents import page_urls, seen_pages, text_keys
from arpent.audits.store.extractors import site_extractors
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.sites import Site
from arpent.core.text import one_line
from arpent.core.urls import normalise, path_of, site_key
from arpent.db.database import Database
from arpent.html.page_text import plain_text
from arpent.search.words import folded_text
from arpent.sites.indexes import site_stamp
from arpent.sites.texts import read_texts


class Narrowed(NamedTuple):
    keys: frozenset[int] | None = None  # None for every page
    caveats: tuple[str, ...] = ()


def narrow(database: Database, site: Site, query: PageQuery) -> Narrowed:
    """Applies the filters of the query that the index of pages does not hold."""
    found = []
    if under := one_line(query.under):
        found.append(_under(database, site, under))
    if wanted := one_line(query.extracted):
        found.append(_extracted(database, site, wanted))
    if phrase := folded_text(one_line(query.text)):
        found.append(_holding(database, site, phrase, site_stamp(database, site.id)))
    if query.cause:
        if (of_cause := read_cause_keys(database, site.id, one_line(query.cause))) is None:
            raise no_such_cause(site, query.cause)
        found.append((of_cause, ""))
    if not found:
        return Narrowed()
    keys = frozenset.intersection(*(keys for keys, _ in found))
    return Narrowed(keys, tuple(caveat for _, caveat in found if caveat))


def no_such_cause(site: Site, id: str) -> NotFoundError:
    gone = Message("{site} has no cause {id}. It may have been mended or ignored.", site=site.key, id=repr(id[:40]))
    return NotFoundError(sentences(gone, CommandHint("See: arpent causes {site} --all", site=site.key)))


def _under(database: Database, site: Site, typed: str) -> tuple[frozenset[int], str]:
    if url := normalise(typed) or (typed.removeprefix("www.").startswith(f"{site.key}/") and f"https://{typed}"):
        if site_key(url) != site.key:
            raise InputError(Message("{url} is not on {site}.", url=url, site=site.key))
        typed = path_of(url)
    folder = unquote(f"/{typed.rstrip('*').strip('/')}").rstrip("/") + "/"
    pages = page_urls(database, site.id)
    return frozenset(key for key, url, _ in pages if f"{unquote(path_of(url))}/".startswith(folder)), ""


def _extracted(database: Database, site: Site, wanted: str) -> tuple[frozenset[int], str]:
    """Reads `NAME` as any value, `NAME=TEXT` as a value that holds the text, and `NAME=` as no value."""
    name, equals, text = (part.strip() for part in wanted.partition("="))
    extractors = [each for each in site_extractors(database, site.id) if each.name == name]
    if not extractors:
        hint = CommandHint("`arpent extractors list {site}` lists them.", site=site.key)
        raise InputError(sentences(Message("{site} has no extractor named {name}.", site=site.key, name=name), hint))
    keys, unread, phrase = set(), 0, folded_text(text)
    for key, page in seen_pages(database, site.id):
        values = extracted_of(page.values, extractors).get(name)
        if values is None:
            unread += page.known.has_content
        elif not values if equals and not text else any(phrase in folded_text(value) for value in values):
            keys.add(key)
    caveat = Message("Left out, since {name} has not read them: {pages}.", name=name, pages=count_pages(unread))
    return frozenset(keys), caveat if unread else ""


@lru_cache(maxsize=4)
def _holding(database: Database, site: Site, phrase: str, stamp: str) -> tuple[frozenset[int], str]:
    """Searches each text once. The result is kept while `stamp` holds, for the next page of the same search."""
    wanted, lacking = set(), 0
    for _, text_key, seen in text_keys(database, site.id):
        if text_key is None:
            lacking += seen
        else:
            wanted.add(text_key)
    remedy = Message("Audit the site again.")
    if lacking and not wanted:
        fault = Message("No text of {site} is stored, since an earlier version of arpent crawled it.", site=site.key)
        raise InputError(sentences(fault, remedy))
    found = {key for key, body in read_texts(database, site.id, wanted) if phrase in folded_text(plain_text(body))}
    caveat = Message("Not searched, since no text of them is stored: {pages}.", pages=count_pages(lacking))
    keys = frozenset(key for key, text_key, _ in text_keys(database, site.id) if text_key in found)
    return keys, sentences(caveat, remedy) if lacking else ""
