"""The reads and writes by which a crawl becomes a site's known state. They share one transaction."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, and_, delete, func, select, update

from arpent.audits.models.crawls import Crawl
from arpent.audits.store.crawls import last_crawl
from arpent.audits.store.references import copy_references
from arpent.audits.store.resources import merge_resources
from arpent.core.paging import CHUNK, chunks
from arpent.db.database import upsert
from arpent.db.schema.audit import crawls, facts, frontier, issues, links, listings, lookups, pages
from arpent.db.schema.joins import WITH_FACTS
from arpent.db.schema.references import link_figures, page_references
from arpent.sites.facts import Facts
from arpent.sites.stored_facts import FACT_COLUMNS, from_row, to_row

_WITH_LINKS = and_(links.c.crawl_id == facts.c.crawl_id, links.c.position == facts.c.position)


class LinkedPage(NamedTuple):
    facts: Facts
    links: bytes  # packed
    source: tuple[int, int] | None = None  # the crawl and the position of its references, unless they are in place


@dataclass(frozen=True, slots=True)
class MergeStore:
    """One merge's queries. Pages go by their keys, and those of the inventory are "known" while they are seen."""

    connection: Connection
    crawl: Crawl

    def base(self) -> Crawl | None:
        """The crawl that holds the known state: this one itself, if it was merged before it was resumed."""
        return last_crawl(self.connection, self.crawl.site_id, crawls.c.merged > 0)

    def count_known(self) -> int:
        counting = select(func.count()).where(pages.c.site_id == self.crawl.site_id, pages.c.seen)
        return self.connection.execute(counting).scalar_one()

    def read(self, span: range) -> Iterator[list[tuple[int, LinkedPage]]]:
        """The crawl's pages at these positions, a chunk at a time."""
        query = select(facts.c.position, links.c.targets, *FACT_COLUMNS).select_from(
            facts.outerjoin(links, _WITH_LINKS)
        )
        for start in span[::CHUNK]:
            within = facts.c.position.between(start, min(start + CHUNK, span.stop) - 1)
            rows = self.connection.execute(query.where(facts.c.crawl_id == self.crawl.id, within).order_by("position"))
            yield [(at, LinkedPage(from_row(values), targets or b"")) for at, targets, *values in rows]

    def known(self, keys: Collection[int]) -> dict[int, LinkedPage]:
        """Reads the known pages among these keys. Give `CHUNK` keys at most."""
        query = (
            select(pages.c.key, pages.c.crawl_id, pages.c.position, links.c.targets, *FACT_COLUMNS)
            .select_from(WITH_FACTS.outerjoin(links, _WITH_LINKS))
            .where(pages.c.site_id == self.crawl.site_id, pages.c.key.in_(keys))
            .add_columns(pages.c.seen)
        )
        rows = self.connection.execute(query).all() if keys else ()
        return {
            key: LinkedPage(from_row(values), targets or b"", (crawl_id, at))
            for key, crawl_id, at, targets, *values, seen in rows
            if seen
        }

    def unread_keys(self) -> list[int]:
        """The known pages that are not among the crawl's own, in the order in which they were found."""
        own = and_(pages.c.crawl_id == self.crawl.id, pages.c.position < self.crawl.pages)
        query = select(pages.c.key).where(pages.c.site_id == self.crawl.site_id, pages.c.seen, ~own)
        return list(self.connection.scalars(query.order_by(pages.c.crawl_id, pages.c.position)))

    def write(self, placed: Mapping[int, LinkedPage]) -> None:
        """Store these pages at these positions, in place of what is there."""
        id = self.crawl.id
        for table in (facts, links) if placed else ():
            self.connection.execute(delete(table).where(table.c.crawl_id == id, table.c.position.in_(placed)))
        upsert(self.connection, facts, [to_row(id, at, page.facts) for at, page in placed.items()], ())
        rows = [{"crawl_id": id, "position": at, "targets": page.links} for at, page in placed.items() if page.links]
        upsert(self.connection, links, rows, ())
        copy_references(self.connection, id, {at: page.source for at, page in placed.items() if page.source})

    def show(self, placed: Iterable[tuple[int, int]]) -> None:
        """Point the inventory at the crawl. Each position comes with its page's key."""
        same = {"site_id": self.crawl.site_id, "crawl_id": self.crawl.id, "seen": True}
        rows = [{"key": key, "position": at, **same} for at, key in placed]
        upsert(self.connection, pages, rows, ["crawl_id", "position", "seen"])

    def mark_not_seen(self, keys: Iterable[int]) -> None:
        marking = update(pages).where(pages.c.site_id == self.crawl.site_id).values(seen=False)
        for chunk in chunks(keys, CHUNK):
            self.connection.execute(marking.where(pages.c.key.in_(chunk)))

    def lookup_keys(self, crawl: Crawl) -> set[int]:
        return set(self.connection.scalars(select(lookups.c.key).where(lookups.c.crawl_id == crawl.id)))

    def copy_lookups(self, base: Crawl, keys: Iterable[int]) -> None:
        query = select(lookups.c.key, lookups.c.facts).where(lookups.c.crawl_id == base.id)
        for chunk in chunks(keys, CHUNK):
            rows = self.connection.execute(query.where(lookups.c.key.in_(chunk)))
            upsert(self.connection, lookups, [{"crawl_id": self.crawl.id, **row._asdict()} for row in rows], ())

    def save(self, merged: Crawl) -> None:
        """Stores the crawl, and drops the copies of its earlier merge, unless a page that is not seen needs one."""
        names = "merged", "carried", "carried_at", "inherited_sitemap"
        values = {name: getattr(merged, name) for name in names} | {"inherited_links": int(merged.inherited_links)}
        self.connection.execute(update(crawls).where(crawls.c.id == merged.id).values(values))
        if merged.finished_at:
            self.connection.execute(delete(listings).where(listings.c.crawl_id == merged.id))
        earlier = last_crawl(self.connection, merged.site_id, crawls.c.merged > 0, crawls.c.id < merged.id)
        merge_resources(self.connection, merged, earlier.id if earlier else None)
        old = self.crawl.spans[1]
        in_use = select(pages.c.key).where(pages.c.site_id == merged.site_id, pages.c.crawl_id == merged.id)
        for table in (facts, links, page_references, link_figures, issues) if old else ():
            within = table.c.crawl_id == merged.id, table.c.position.between(old.start, old.stop - 1)
            unused = ~in_use.where(pages.c.position == table.c.position).exists()
            self.connection.execute(delete(table).where(*within, unused))

    def discard(self) -> None:
        """Forget what was read since the last merge. The crawl can no longer be resumed."""
        crawl = self.crawl
        this = crawls.c.id == crawl.id
        if not crawl.merged:
            self.connection.execute(delete(crawls).where(this))
            return
        for table in (facts, links, page_references):
            within = table.c.position.between(crawl.merged, crawl.pages - 1)
            self.connection.execute(delete(table).where(table.c.crawl_id == crawl.id, within))
        self.connection.execute(delete(frontier).where(frontier.c.crawl_id == crawl.id))
        self.connection.execute(update(crawls).where(this).values(pages=crawl.merged))
