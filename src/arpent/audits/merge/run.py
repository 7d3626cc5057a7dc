"""Merges a crawl with what was known of its site. It is the only way in which the site's pages change.

A merged crawl holds the whole known state: the pages that it read, and a copy of each known page that it neither
read nor proved gone. So the rules, the keyword map, comparisons and pruning each need only one crawl.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlalchemy import Connection

from arpent.audits.merge.decisions import is_beyond_sight, is_kept_out, may_hide_links, merged_page
from arpent.audits.merge.walls import Outage, find_outage
from arpent.audits.models.crawls import Crawl, CrawlState, SitemapState
from arpent.audits.store.crawls import current_crawls, last_crawl, latest_crawl, save_progress
from arpent.audits.store.merging import LinkedPage, MergeStore
from arpent.core import limits
from arpent.core.clock import now
from arpent.core.paging import CHUNK, chunks
from arpent.core.sites import Site
from arpent.core.url_patterns import UrlFilter
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.leases import Lease, why_taken
from arpent.sites.facts import Facts, pack_keys, unpack_keys
from arpent.sites.store import stored_site
from arpent.sites.stored_facts import has_partly_read


def finish_crawl(lease: Lease, crawl: Crawl) -> Crawl | Outage:
    crawl = replace(crawl, state=CrawlState.DONE, finished_at=now())
    with lease.write() as connection:
        last_crawl(connection, crawl.site_id, lock=True)
        outcome = _merge(connection, crawl)
        if isinstance(outcome, Crawl):
            save_progress(connection, outcome)
        return outcome


def merge_unfinished(lease: Lease, site: Site) -> Crawl | Outage | None:
    """Merge what the site's last crawl has read, if it stopped early. It can still be resumed."""
    is_scattered = len(current_crawls(lease.database, site.id)) > 1
    with lease.write() as connection:
        crawl = last_crawl(connection, site.id, lock=True)
        if crawl and crawl.pages and (crawl.pages > crawl.merged or is_scattered):
            return _merge(connection, crawl)
        return crawl


def settle(database: Database, site_id: int) -> None:
    """Merges what a crawl had read when its process died. A crawl that is running is left alone."""
    last = latest_crawl(database, site_id)
    if last is None or last.pages == last.merged or (site := stored_site(database, site_id)) is None:
        return
    with database.read() as connection:
        if why_taken(connection, {site.claim: site.key}):
            return
    with database.write() as connection:
        is_free = not why_taken(connection, {site.claim: site.key})
        if is_free and (crawl := last_crawl(connection, site_id, lock=True)) and crawl.pages > crawl.merged:
            _merge(connection, crawl)


def _merge(connection: Connection, crawl: Crawl) -> Crawl | Outage:
    if not crawl.pages:
        return crawl
    store = MergeStore(connection, crawl)
    base, known = store.base(), store.count_known()
    if outage := find_outage(crawl, _with_earlier(store, known), known):
        store.discard()
        return outage
    if base:
        crawl = replace(crawl, inherited_links=base.link_coverage, inherited_sitemap=base.knows_sitemap)
    hidden, saw_content = _take_pages(store, crawl, known)
    unread = store.unread_keys()
    kept = _out_of_sight(store, unread, hidden) if crawl.is_whole and saw_content else set(unread)
    store.mark_not_seen(key for key in unread if key not in kept)
    start = max(crawl.max_pages, crawl.pages, crawl.spans[1].stop)  # past all that a resumed crawl can add
    for chunk in chunks(enumerate((key for key in unread if key in kept), start), CHUNK):
        pages = store.known([key for _, key in chunk])
        store.write({at: pages[key] for at, key in chunk})
        store.show(chunk)
    crawl = replace(crawl, merged=crawl.pages, carried=len(kept), carried_at=start)
    if base and (unanswered := store.lookup_keys(base) - store.lookup_keys(crawl)):
        store.copy_lookups(base, unanswered.intersection(_named(store, crawl)))
    store.save(crawl)
    return crawl


def _with_earlier(store: MergeStore, known: int) -> Iterator[tuple[Facts, Facts | None]]:
    for chunk in store.read(range(store.crawl.merged, store.crawl.pages)):
        earlier = store.known([url_key(page.facts.url) for _, page in chunk] if known else ())
        for _, (page, *_) in chunk:
            was = earlier.get(url_key(page.url))
            yield page, was.facts if was else None


def _take_pages(store: MergeStore, crawl: Crawl, known: int) -> tuple[set[int], bool]:
    """Put the crawl's pages in the inventory. Gives the keys of those that a page it could not read had led to,
    and whether it read any content."""
    wanted, hidden, saw_content = UrlFilter(crawl.include, crawl.exclude), set[int](), False
    saw_less = not (crawl.is_whole and crawl.robots_read) or crawl.sitemap == SitemapState.PARTIAL
    links_cut = has_partly_read(store.connection, crawl.id, crawl.pages)
    for chunk in store.read(range(crawl.pages)):
        fresh = {at: url_key(page.facts.url) for at, page in chunk if at >= crawl.merged}
        doubtful = {
            at for at, page in chunk if at in fresh and (links_cut or (known and (saw_less or _may_have_lost(page))))
        }
        earlier = store.known([fresh[at] for at in doubtful])
        changed = {}
        for at, page in chunk:
            saw_content = saw_content or (page.facts.has_content and not page.facts.wall)
            if at in doubtful:
                was = earlier.get(fresh[at])
                if was and may_hide_links(
                    page.facts, was.facts, is_home=page.facts.url == crawl.home, has_links=bool(page.links)
                ):
                    hidden.update(_leads(was))
                facts = merged_page(crawl, page.facts, was.facts if was else None, wanted, links_cut=links_cut)
                source = was.source if was and facts.notes.read_at else None
                merged = LinkedPage(facts, _merged_links(page, was) if was else page.links, source)
                if merged != page:
                    changed[at] = merged
            elif page.facts.wall:
                hidden.update(unpack_keys(page.links))
        store.write(changed)
        store.show(fresh.items())
    return hidden, saw_content


def _merged_links(page: LinkedPage, was: LinkedPage) -> bytes:
    if is_kept_out(page.facts, was.facts):
        return pack_keys(_leads(was))
    if page.facts.is_partly_read:
        # Capped, or a page whose links are new each time would grow for ever.
        return pack_keys(dict.fromkeys(unpack_keys(page.links) + unpack_keys(was.links)[: 2 * limits.LINKS_PER_PAGE]))
    return page.links


def _may_have_lost(page: LinkedPage) -> bool:
    return bool(page.facts.wall or page.facts.detail or not page.links)


def _leads(page: LinkedPage) -> tuple[int, ...]:
    """The pages that it links or redirects to."""
    known = page.facts.known
    moved = known.final_url != known.url and not known.wall
    return (url_key(known.final_url),) if moved else unpack_keys(page.links)


def _out_of_sight(store: MergeStore, unread: Iterable[int], hidden: set[int]) -> set[int]:
    """Picks, of the pages that a whole crawl did not find, those behind something that it could not read."""
    left = set(unread)
    found = left & hidden
    for chunk in chunks(left, CHUNK):
        found.update(key for key, page in store.known(chunk).items() if is_beyond_sight(store.crawl, page.facts))
    kept: set[int] = set()
    while found:
        kept |= found
        left -= found
        leads = (key for chunk in chunks(found, CHUNK) for page in store.known(chunk).values() for key in _leads(page))
        found = left.intersection(leads)
    return kept


def _named(store: MergeStore, crawl: Crawl) -> Iterator[int]:
    """The keys of the canonicals, alternates and external links of the known state."""
    for page in (page.facts for span in crawl.spans for chunk in store.read(span) for _, page in chunk):
        urls = page.canonical or "", *(url for _, url in page.alternates), *page.notes.external_links
        yield from map(url_key, urls)
