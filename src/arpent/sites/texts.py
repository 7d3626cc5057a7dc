"""The own text of a site's pages. A page's `Facts.text_key` names its text, and is None if none was kept."""

from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import Connection, delete, select

from arpent.core.paging import CHUNK, chunks
from arpent.db.database import Database, upsert
from arpent.db.schema.audit import crawls, facts
from arpent.db.schema.contents import texts

_TEXTS_AT_ONCE = 200


def save_texts(connection: Connection, site_id: int, packed: Mapping[int, bytes]) -> None:
    upsert(connection, texts, [{"site_id": site_id, "key": key, "body": body} for key, body in packed.items()], ())


def read_texts(database: Database, site_id: int, keys: Collection[int]) -> Iterator[tuple[int, bytes]]:
    """Streams these texts in any order, each with its key, for `text_blocks` or `plain_text` to unpack."""
    query = select(texts.c.key, texts.c.body).where(texts.c.site_id == site_id)
    for chunk in chunks(keys, _TEXTS_AT_ONCE):
        yield from database.rows(query.where(texts.c.key.in_(chunk)))


def drop_unused_texts(database: Database, site_id: int) -> None:
    """Deletes the texts that no stored crawl names. The caller holds the site, so none is being written."""
    of_site = texts.c.site_id == site_id
    used = select(facts.c.text_key).where(facts.c.crawl_id.in_(select(crawls.c.id).where(crawls.c.site_id == site_id)))
    unused = [key for (key,) in database.rows(select(texts.c.key).where(of_site).except_(used))]
    for chunk in chunks(unused, CHUNK):
        database.execute(delete(texts).where(of_site, texts.c.key.in_(chunk)))
