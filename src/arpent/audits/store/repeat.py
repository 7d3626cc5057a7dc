"""Reads known pages back, in the form in which a parser gave them."""

from collections.abc import Collection

from sqlalchemy import and_, select

from arpent.audits.extractors.page import ParsedPage
from arpent.audits.links.references import PackedReferences
from arpent.core.compression import decompress
from arpent.core.paging import CHUNK, chunks
from arpent.db.database import Database
from arpent.db.schema.audit import links, pages
from arpent.db.schema.joins import WITH_FACTS
from arpent.db.schema.references import page_references, reference_groups
from arpent.sites.facts import unpack_keys
from arpent.sites.stored_facts import FACT_COLUMNS, from_row

_JOINED = WITH_FACTS.outerjoin(
    links, and_(links.c.crawl_id == pages.c.crawl_id, links.c.position == pages.c.position)
).outerjoin(
    page_references,
    and_(page_references.c.crawl_id == pages.c.crawl_id, page_references.c.position == pages.c.position),
)
_REFERENCES = [page_references.c[name] for name in PackedReferences._fields]
_PAGES = select(pages.c.key, pages.c.seen, pages.c.crawl_id, links.c.targets, *_REFERENCES, *FACT_COLUMNS)


def read_stamped(database: Database, site_id: int, keys: Collection[int]) -> dict[int, ParsedPage]:
    """Gives those of these pages that are still seen and have a stamp, without their text and their links' URLs."""
    query = _PAGES.select_from(_JOINED).where(pages.c.site_id == site_id, pages.c.key.in_(keys))
    found: dict[int, ParsedPage] = {}
    with database.read() as connection:
        rows = [row for row in connection.execute(query) if row.seen]
        groups: dict[int, bytes] = {}  # a key is made from its group's text, so it is the same in any crawl
        for crawl_id in {row.crawl_id for row in rows}:
            wanted = {key for row in rows if row.crawl_id == crawl_id for key in unpack_keys(row.shared or b"")}
            of_crawl = select(reference_groups.c.key, reference_groups.c.packed).filter_by(crawl_id=crawl_id)
            for chunk in chunks(wanted, CHUNK):
                packed = connection.execute(of_crawl.where(reference_groups.c.key.in_(chunk)))
                groups.update((key, decompress(text)) for key, text in packed)
    for key, _, _, targets, own_links, count, resources, ids, shared, *values in rows:
        if (facts := from_row(values)).notes.stamp:
            named = {each: groups[each] for each in unpack_keys(shared or b"")}
            references = None if count is None else PackedReferences(own_links, count, resources, ids, named)
            found[key] = ParsedPage(facts, keys=targets or b"", references=references)
    return found
