"""Crawlers' hits as daily totals, and the digests by which a request is never counted twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, delete, func, select

from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import CHUNK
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


# Digest, moment, target, crawler, status and origin. A plain tuple of plain values is quick to make and to collect.
Hit = tuple[bytes, int, str, str, int, int]


def add_hits(database: Database, site_id: int, hits: Sequence[Hit]) -> Counter[int]:
    """Adds the hits whose digests are new, all or none, and counts them by origin."""
    by_slot: defaultdict[int, list[Hit]] = defaultdict(list)
    for hit in hits:
        by_slot[hit[1] // _SLOT_SECONDS].append(hit)
    added: Counter[int] = Counter()
    with database.write() as connection:
        # The lock makes two imports of one site take turns.
        if not connection.scalar(select(sites.c.id).where(sites.c.id == site_id).with_for_update(key_share=True)):
            raise NotFoundError(Message("The site was removed."))
        for _, slots in groupby(sorted(by_slot), lambda slot: slot * _SLOT_SECONDS // _DAY_SECONDS):
            if new := _unknown(connection, site_id, {slot: by_slot[slot] for slot in slots}):
                _add_day(connection, site_id, new)
                added.update(hit[5] for hit in new)
    return added


def _unknown(connection: Connection, site_id: int, by_slot: dict[int, list[Hit]]) -> list[Hit]:
    """Gives the hits that are not yet known, and notes their digests."""
    query = select(log_digests.c.slot, log_digests.c.digests).where(log_digests.c.site_id == site_id)
    stored = {row.slot: row.digests for row in connection.execute(query.where(log_digests.c.slot.in_(by_slot)))}
    rows, unknown = [], list[Hit]()
    for slot, hits in by_slot.items():
        packed = stored.get(slot, b"")
        known = {packed[at : at + DIGEST_BYTES] for at in range(0, len(packed), DIGEST_BYTES)}
        if new := {hit[0]: hit for hit in hits if hit[0] not in known}:
            rows.append({"site_id": site_id, "slot": slot, "digests": packed + b"".join(new)})
            unknown += new.values()
    upsert(connection, log_digests, rows, ["digests"])
    return unknown


def _add_day(connection: Connection, site_id: int, hits: list[Hit]) -> None:
    """Adds hits of one day to its totals."""
    hits.sort(key=itemgetter(1))
    alike = [hit[2:] for hit in hits]
    last_at, day = dict(zip(alike, map(itemgetter(1), hits), strict=True)), day_of(hits[0][1])
    rows = [
        {
            "site_id": site_id,
            "day": day,
            "key": target_key(target),
            "crawler": crawler,
            "status": status,
            "origin": origin,
            "target": target,
            "hits": count,
            "last_at": moment,
        }
        # Both are in the order in which each kind of hit first came.
        for ((target, crawler, status, origin), count), moment in zip(
            Counter(alike).items(), last_at.values(), strict=True
        )
    ]
    rows.sort(key=itemgetter("key"))  # as the table is, which is the quickest to write
    statement = insert_into(connection, log_hits)
    old, new = log_hits.c, statement.excluded
    summed = {"hits": old.hits + new.hits, "last_at": case((old.last_at > new.last_at, old.last_at), else_=new.last_at)}
    statement = statement.on_conflict_do_update(index_elements=log_hits.primary_key.columns, set_=summed)
    execute_many(connection, log_hits, statement, rows)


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
