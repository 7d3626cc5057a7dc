"""The vectors of a site's or a product's passages, for matching by meaning."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, Table, Text, UniqueConstraint

from arpent.db.schema.base import belongs_to, metadata

passage_indexes = Table(
    "passage_indexes",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("organisation"),
    Column("site_id", Integer, ForeignKey("sites.id", ondelete="CASCADE")),
    Column("product_id", Integer, ForeignKey("products.id", ondelete="CASCADE")),
    Column("model", Text, nullable=False),  # the digest of its files
    Column("revision", Text, nullable=False, default=""),  # of the pages; empty until it has been built once
    Column("passages", Integer, nullable=False, default=0),
    Column("centre", LargeBinary, nullable=False, default=b""),
    UniqueConstraint("site_id", "model"),
    UniqueConstraint("product_id", "model"),
    sqlite_autoincrement=True,
)


def _of_index() -> Column[int]:
    return Column("index_id", Integer, ForeignKey("passage_indexes.id", ondelete="CASCADE"), primary_key=True)


passage_vectors = Table(
    "passage_vectors",
    metadata,
    _of_index(),
    Column("hash", BigInteger, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

passage_blocks = Table(
    "passage_blocks",
    metadata,
    _of_index(),
    Column("number", Integer, primary_key=True),
    Column("entries", LargeBinary, nullable=False),
    Column("bits", LargeBinary, nullable=False),
)
