"""The responses that a product's runs have had, so that a refresh can ask whether each has changed."""

from collections.abc import Callable, Iterator, Mapping

from sqlalchemy import delete, select

from arpent.core.paging import CHUNK, chunks
from arpent.db.database import upsert
from arpent.db.schema.docs import responses
from arpent.harvests.store.compression import compress, decompress
from arpent.harvests.store.products import Harvest

Headers = Mapping[str, str]


def read_headers(harvest: Harvest) -> Iterator[tuple[str, Headers]]:
    query = select(responses.c.key, responses.c.headers).where(responses.c.product_id == harvest.product_id)
    with harvest.lease.database.read() as connection:
        yield from connection.execute(query.execution_options(yield_per=CHUNK))


def find_body(harvest: Harvest, key: str) -> bytes | None:
    query = select(responses.c.body).where(responses.c.product_id == harvest.product_id, responses.c.key == key)
    with harvest.lease.database.read() as connection:
        packed = connection.scalar(query)
    return packed and decompress(packed)


def save_responses(harvest: Harvest, new: Mapping[str, tuple[Headers, bytes | None]]) -> None:
    rows = [
        {
            "product_id": harvest.product_id,
            "key": key,
            "headers": headers,
            "body": None if body is None else compress(body),
        }
        for key, (headers, body) in new.items()
    ]
    with harvest.lease.write() as connection:
        upsert(connection, responses, rows, ["headers", "body"])


def keep_responses(harvest: Harvest, is_kept: Callable[[str], bool]) -> None:
    """And drop the product's others."""
    mine = responses.c.product_id == harvest.product_id
    with harvest.lease.write() as connection:
        keys = connection.scalars(select(responses.c.key).where(mine).execution_options(yield_per=CHUNK))
        others = [key for key in keys if not is_kept(key)]
        for chunk in chunks(others, CHUNK):
            connection.execute(delete(responses).where(mine, responses.c.key.in_(chunk)))
