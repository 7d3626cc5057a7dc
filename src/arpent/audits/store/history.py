"""A site's earlier crawls: read to be compared, and pruned."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import delete, select, update

from arpent.audits.models.changes import Snapshot
from arpent.audits.models.crawls import Crawl, CrawlState
from arpent.core.paging import CHUNK
from arpent.db.database import Database
from arpent.db.schema.audit import crawls, facts, issues, links, pages
from arpent.db.schema.causes import causes
from arpent.db.schema.joins import HEEDED
from arpent.db.schema.references import link_figures, page_references, reference_groups, resources
from arpent.sites.facts import unpack_keys
from arpent.sites.stored_facts import FACT_COLUMNS, from_row


def read_snapshots(database: Database, crawl: Crawl) -> Iterator[Snapshot]:
    for span in crawl.spans:
        for start in range(0, len(span), CHUNK):
            yield from snapshots_at(database, crawl.id, span[start : start + CHUNK]).values()


def snapshots_at(database: Database, crawl_id: int, positions: Sequence[int]) -> dict[int, Snapshot]:
    """Reads pages with their issues, by position and in order. Give `CHUNK` positions at most."""
    query = select(facts.c.position, *FACT_COLUMNS).where(facts.c.crawl_id == crawl_id, facts.c.position.in_(positions))
    of_pages = issues.c.crawl_id == crawl_id, issues.c.position.in_(positions), HEEDED
    found = select(issues.c.position, issues.c.rule, issues.c.objects).where(*of_pages)
    rules: defaultdict[int, dict[str, bytes | None]] = defaultdict(dict)
    with database.read() as connection:
        rows = connection.execute(query.order_by(facts.c.position)).all()
        for position, rule, objects in connection.execute(found).all():
            rules[position][rule] = objects
    return {at: Snapshot(at, from_row(values), rules[at]) for at, *values in rows}


def links_at(database: Database, crawl_id: int, positions: Sequence[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Gives each of these positions that has links, with the keys of the pages that it links to."""
    for start in range(0, len(positions), CHUNK):
        within = links.c.crawl_id == crawl_id, links.c.position.in_(positions[start : start + CHUNK])
        with database.read() as connection:
            query = select(links.c.position, links.c.targets).where(*within).order_by(links.c.position)
            rows = connection.execute(query).all()
        yield from ((position, unpack_keys(targets)) for position, targets in rows)


def prune_crawls(database: Database, site_id: int, keep: int) -> None:
    """Deletes older crawls, but for the last facts of pages that were not seen since.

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
            for table in (links, page_references, reference_groups, resources):
                connection.execute(delete(table).where(table.c.crawl_id == crawl_id))
            connection.execute(delete(causes).where(causes.c.crawl_id == crawl_id))
            for table in (facts, issues, link_figures):
                unused = ~in_use.where(pages.c.position == table.c.position).exists()
                connection.execute(delete(table).where(table.c.crawl_id == crawl_id, unused))
