"""The indexes of a large site's pages and keywords, kept so that no view has to build them."""

from sqlalchemy import Column, Integer, LargeBinary, Table, Text

from arpent.db.schema.base import belongs_to, metadata

row_indexes = Table(
    "row_indexes",
    metadata,
    belongs_to("site", primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("number", Integer, primary_key=True),  # of its segment
    Column("part", Text, primary_key=True),
    Column("stamp", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
