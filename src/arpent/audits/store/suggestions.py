"""What suggestions read of a site's pages: the dead, those that stand for another, and the orphans."""

from collections.abc import Collection, Iterator

from sqlalchemy import and_, func, or_, select

from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.schema.audit import crawls, facts, pages
from arpent.db.schema.joins import RANKS, WITH_FACTS
from arpent.db.schema.keywords import ranking_pages
from arpent.db.schema.references import link_figures
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import FACT_COLUMNS, from_row

_GONE = (404, 410)  # a server error or a refusal does not show that a page is gone


def dead_addresses(database: Database, site_id: int) -> list[str]:
    """Gives them by their clicks. Where a redirect leads to a dead address, that is the one to redirect."""
    query = select(func.coalesce(facts.c.final_url, facts.c.url)).select_from(
        WITH_FACTS.outerjoin(ranking_pages, RANKS)
    )
    query = query.where(pages.c.site_id == site_id, facts.c.status.in_(_GONE))
    rows = database.rows(query.order_by(func.coalesce(ranking_pages.c.clicks, 0).desc(), facts.c.url))
    return list(dict.fromkeys(url for (url,) in rows))


def last_readings(database: Database, site_id: int, urls: Collection[str]) -> dict[str, Facts]:
    """Gives each address as the last stored crawl that could read it saw it."""
    of_site = facts.c.crawl_id.in_(select(crawls.c.id).where(crawls.c.site_id == site_id))
    query = select(*FACT_COLUMNS).where(of_site, facts.c.status == 200, facts.c.html, facts.c.redirects.is_(None))
    found = (
        database.rows(query.where(facts.c.url.in_(some)).order_by(facts.c.crawl_id))
        for some in chunks(urls, 10 * CHUNK)
    )
    return {row.url: from_row(row) for rows in found for row in rows}


def living_with_queries(database: Database, site_id: int) -> Iterator[str]:
    """Gives the addresses that have a query, and are not known to be dead."""
    query = select(facts.c.url).select_from(WITH_FACTS).where(pages.c.site_id == site_id, facts.c.url.contains("?"))
    return (url for (url,) in database.rows(query.where(facts.c.status.not_in(_GONE))))


def stand_ins(database: Database, site_id: int) -> dict[int, int]:
    """Gives, by the key of each address that redirects or has another canonical, the key of the page that it names."""
    names_another = or_(facts.c.final_url.is_not(None), facts.c.canonical != facts.c.url)
    query = select(pages.c.key, func.coalesce(facts.c.canonical, facts.c.final_url)).select_from(WITH_FACTS)
    return {key: url_key(url) for key, url in database.rows(query.where(pages.c.site_id == site_id, names_another))}


def unlinked_pages(database: Database, site_id: int) -> set[int]:
    """Gives the keys of the pages to which no page links."""
    own = and_(link_figures.c.crawl_id == pages.c.crawl_id, link_figures.c.position == pages.c.position)
    query = select(pages.c.key).select_from(pages.join(link_figures, own))
    return {key for (key,) in database.rows(query.where(pages.c.site_id == site_id, link_figures.c.links_in == 0))}


def places_of_pages(database: Database, site_id: int) -> dict[int, tuple[int, int]]:
    """Gives the crawl and the position of each page that is still seen, by its key."""
    query = select(pages.c.key, pages.c.crawl_id, pages.c.position).where(pages.c.site_id == site_id, pages.c.seen)
    return {key: (crawl, position) for key, crawl, position in database.rows(query)}
