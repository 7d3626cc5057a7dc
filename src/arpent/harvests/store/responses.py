"""The replies that a product's runs have had, so that a refresh can ask whether each has changed."""

import sys
from collections.abc import Callable, Iterator, Mapping

from sqlalchemy import delete, select

from arpent.core.paging import CHUNK, chunks
from arpent.db.database import upsert
from arpent.db.schema.docs import replies
from arpent.harvests.store.products import Harvest

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Headers = Mapping[str, str]


def read_headers(harvest: Harvest) -> Iterator[tuple[str, Headers]]:
    query = select(replies.c.key, replies.c.headers).where(replies.c.product_id == harvest.product_id)
    with harvest.claim.database.read() as connection:
        yield from connection.execute(query.execution_options(yield_per=CHUNK))


def find_body(harvest: Harvest, key: str) -> bytes | None:
    query = select(replies.c.body).where(replies.c.product_id == harvest.product_id, replies.c.key == key)
    with harvest.claim.database.read() as connection:
        packed = connection.scalar(query)
    return packed and zstd.decompress(packed)


def save_replies(harvest: Harvest, new: Mapping[str, tuple[Headers, bytes | None]]) -> None:
    rows = [
        {
            "product_id": harvest.product_id,
            "key": key,
            "headers": headers,
            "body": None if body is None else zstd.compress(body, 1),
        }
        for key, (headers, body) in new.items()
    ]
    with harvest.claim.write() as connection:
        upsert(connection, replies, rows, ["headers", "body"])


def keep_replies(harvest: Harvest, is_kept: Callable[[str], bool]) -> None:
    """And drop the product's others."""
    mine = replies.c.product_id == harvest.product_id
    with harvest.claim.write() as connection:
        keys = connection.scalars(select(replies.c.key).where(mine).execution_options(yield_per=CHUNK))
        others = [key for key in keys if not is_kept(key)]
        for chunk in chunks(others, CHUNK):
            connection.execute(delete(replies).where(mine, replies.c.key.in_(chunk)))
