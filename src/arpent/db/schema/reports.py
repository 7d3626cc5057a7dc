"""What a consultant adds to the report, and the copies of it that clients can read."""

from sqlalchemy import Column, Integer, LargeBinary, Table, Text

from arpent.db.schema.base import belongs_to, metadata

brands = Table(
    "brands",
    metadata,
    belongs_to("organisation", primary_key=True),
    Column("name", Text),
    Column("colour", Text),
    Column("logo", Text),  # a `data:` URL
)

shared_reports = Table(
    "shared_reports",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("site", index=True),
    Column("digest", Text, nullable=False, unique=True),  # of the link's secret
    Column("label", Text, nullable=False),
    Column("lang", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("expires_at", Text, nullable=False),
    Column("html", LargeBinary, nullable=False),  # compressed
    sqlite_autoincrement=True,
)
