"""A site's earlier crawls: read to be compared, and pruned."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import delete, func, select, update

from arpent.audits.models.changes import Sighting
from arpent.audits.models.crawls import Crawl, CrawlState
from arpent.core.paging import CHUNK
from arpent.db.database import Database
from arpent.db.schema.audit import crawls, facts, issues, links, pages
from arpent.db.schema.joins import HEEDED
from arpent.db.schema.keywords import ranking_pages, targets
from arpent.sites.facts import unpack_keys
from arpent.sites.stored_facts import FACT_COLUMNS, from_row


def read_sightings(database: Database, crawl: Crawl) -> Iterator[Sighting]:
    for span in crawl.spans:
        for start in range(0, len(span), CHUNK):
            yield from sightings_at(database, crawl.id, span[start : start + CHUNK]).values()


def sightings_at(database: Database, crawl_id: int, positions: Sequence[int]) -> dict[int, Sighting]:
    """By position, in order. Give `CHUNK` positions at most."""
    query = select(facts.c.position, *FACT_COLUMNS).where(facts.c.crawl_id == crawl_id, facts.c.position.in_(positions))
    of_pages = issues.c.crawl_id == crawl_id, issues.c.position.in_(positions), HEEDED
    found = select(issues.c.position, issues.c.rule, issues.c.objects).where(*of_pages)
    rules: defaultdict[int, dict[str, bytes | None]] = defaultdict(dict)
    with database.read() as connection:
        rows = connection.execute(query.order_by(facts.c.position)).all()
        for position, rule, objects in connection.execute(found).all():
            rules[position][rule] = objects
    return {at: Sighting(at, from_row(values), rules[at]) for at, *values in rows}


def links_at(database: Database, crawl_id: int, positions: Sequence[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Those of these positions that have links, each with the keys of the pages that it links to."""
    for start in range(0, len(positions), CHUNK):
        within = links.c.crawl_id == crawl_id, links.c.position.in_(positions[start : start + CHUNK])
        with database.read() as connection:
            query = select(links.c.position, links.c.targets).where(*within).order_by(links.c.position)
            rows = connection.execute(query).all()
        yield from ((position, unpack_keys(targets)) for position, targets in rows)


def read_stakes(database: Database, site_id: int) -> tuple[dict[str, dict[str, None]], dict[str, int]]:
    """By a page's URL: the keywords that target it, most clicks first; and its clicks."""
    mapped = select(targets.c.target_url, targets.c.keyword).where(
        targets.c.site_id == site_id, targets.c.target_url.is_not(None)
    )
    ranking = select(ranking_pages.c.url, ranking_pages.c.clicks).where(ranking_pages.c.site_id == site_id)
    keywords: dict[str, dict[str, None]] = {}
    with database.read() as connection:
        for url, keyword in connection.execute(
            mapped.order_by(func.coalesce(targets.c.clicks, 0).desc(), targets.c.key)
        ):
            keywords.setdefault(url, {})[keyword] = None
        return keywords, dict(connection.execute(ranking).all())


def prune_crawls(database: Database, site_id: int, keep: int) -> None:
    """Of an older crawl, only the last facts of pages that were not seen since are kept.

    One that pages still seen come from stays whole, since it may have to be judged again.
    """
    newest_first = select(crawls.c.id).where(crawls.c.site_id == site_id, crawls.c.merged > 0)
    with database.read() as connection:
        older = connection.scalars(newest_first.order_by(crawls.c.id.desc()).offset(keep)).all()
    for crawl_id in older:
        in_use = select(pages.c.position).where(pages.c.site_id == site_id, pages.c.crawl_id == crawl_id)
        with database.write() as connection:
            if connection.scalar(select(in_use.where(pages.c.seen).exists())):
                continue
            if not connection.scalar(select(in_use.exists())):
                connection.execute(delete(crawls).where(crawls.c.id == crawl_id))
                continue
            connection.execute(update(crawls).where(crawls.c.id == crawl_id).values(state=CrawlState.PRUNED))
            connection.execute(delete(links).where(links.c.crawl_id == crawl_id))
            for table in (facts, issues):
                unused = ~in_use.where(pages.c.position == table.c.position).exists()
                connection.execute(delete(table).where(table.c.crawl_id == crawl_id, unused))
