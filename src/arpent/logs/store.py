"""Crawlers' hits as daily totals, and the digests by which a request is never counted twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, delete, func, select

from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import url_key
from arpent.db.database import Database, execute_many, insert_into, upsert
from arpent.db.schema.audit import sites
from arpent.db.schema.logs import log_digests, log_hits
from arpent.logs.crawlers import Origin
from arpent.logs.models import Period

DIGEST_BYTES = 8
_SLOT_SECONDS = 600  # whose digests share a row
_DAY_SECONDS = 86_400
_HITS = func.sum(log_hits.c.hits)


class Hit(NamedTuple):
    digest: bytes
    moment: int
    target: str
    crawler: str
    status: int
    origin: Origin


def add_hits(database: Database, site_id: int, hits: Sequence[Hit]) -> Counter[int]:
    """Adds the hits whose digests are new, all or none, and counts them by origin."""
    by_slot: defaultdict[int, list[Hit]] = defaultdict(list)
    for hit in hits:
        by_slot[hit.moment // _SLOT_SECONDS].append(hit)
    totals: dict[tuple[int, str, str, int, int], list[int]] = {}
    with database.write() as connection:
        # The lock makes two imports of one site take turns.
        if not connection.scalar(select(sites.c.id).where(sites.c.id == site_id).with_for_update(key_share=True)):
            raise NotFoundError(Message("The site was removed."))
        for _, moment, target, crawler, status, origin in _unknown(connection, site_id, by_slot):
            if total := totals.get(key := (moment // _DAY_SECONDS, target, crawler, status, origin)):
                total[0] += 1
                total[1] = max(total[1], moment)
            else:
                totals[key] = [1, moment]
        _add_totals(connection, site_id, totals)
    added: Counter[int] = Counter()
    for (*_, origin_), (count, _) in totals.items():
        added[origin_] += count
    return added


def _unknown(connection: Connection, site_id: int, by_slot: dict[int, list[Hit]]) -> Iterator[Hit]:
    """Gives the hits that are not yet known, and notes their digests."""
    for slots in chunks(by_slot, CHUNK):
        query = select(log_digests.c.slot, log_digests.c.digests).where(log_digests.c.site_id == site_id)
        stored = {row.slot: row.digests for row in connection.execute(query.where(log_digests.c.slot.in_(slots)))}
        rows = []
        for slot in slots:
            packed = stored.get(slot, b"")
            known = {packed[at : at + DIGEST_BYTES] for at in range(0, len(packed), DIGEST_BYTES)}
            if new := {hit.digest: hit for hit in by_slot[slot] if hit.digest not in known}:
                rows.append({"site_id": site_id, "slot": slot, "digests": packed + b"".join(new)})
                yield from new.values()
        upsert(connection, log_digests, rows, ["digests"])


def _add_totals(connection: Connection, site_id: int, totals: dict[Any, list[int]]) -> None:
    names = ("site_id", "day", "key", "crawler", "status", "origin", "target", "hits", "last_at")
    # In the order of the primary key, which is the quickest to write.
    values = sorted(
        (site_id, day_of(day * _DAY_SECONDS), target_key(target), crawler, status, int(origin), target, *total)
        for (day, target, crawler, status, origin), total in totals.items()
    )
    statement = insert_into(connection, log_hits)
    old, new = log_hits.c, statement.excluded
    summed = {"hits": old.hits + new.hits, "last_at": case((old.last_at > new.last_at, old.last_at), else_=new.last_at)}
    statement = statement.on_conflict_do_update(index_elements=log_hits.primary_key.columns, set_=summed)
    for some in chunks(values, 20 * CHUNK):
        execute_many(connection, log_hits, statement, [dict(zip(names, row, strict=True)) for row in some])


def delete_hits(database: Database, site_id: int) -> int:
    """Deletes all that the site's logs gave, and counts the hits."""
    with database.write() as connection:
        count = connection.scalar(select(_HITS).where(log_hits.c.site_id == site_id))
        for table in (log_hits, log_digests):
            connection.execute(delete(table).where(table.c.site_id == site_id))
    return int(count or 0)


def hits_by_target(database: Database, site_id: int, period: Period) -> Iterator[Any]:
    """Streams a row for each target, crawler and status, the targets with most hits first."""
    hits = log_hits.c
    query = _totals(site_id, period, hits.key, hits.target, hits.crawler, hits.status)
    ordered = query.order_by(
        func.sum(_HITS).over(partition_by=hits.key).desc(), hits.target, _HITS.desc(), hits.crawler
    )
    with database.read() as connection:
        yield from connection.execute(ordered.where(hits.origin != Origin.IMPOSTOR).execution_options(yield_per=CHUNK))


def hits_by_day(database: Database, site_id: int, period: Period) -> Sequence[Any]:
    """Gives a row for each day, crawler, status and origin, with and without parameters."""
    hits = log_hits.c
    has_query = hits.target.contains("?").label("has_query")
    return database.rows(_totals(site_id, period, hits.day, hits.crawler, hits.status, hits.origin, has_query))


def _totals(site_id: int, period: Period, *groups: ColumnElement[Any]) -> Select[Any]:
    query = select(*groups, _HITS.label("hits"), func.max(log_hits.c.last_at).label("last_at")).group_by(*groups)
    return query.where(log_hits.c.site_id == site_id, log_hits.c.day.between(period.since or "0", period.until or "9"))


target_key = lru_cache(maxsize=65_536)(url_key)


def day_of(moment: int) -> str:
    return time_of(moment)[:10]


@lru_cache(maxsize=1024)
def time_of(moment: int) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
