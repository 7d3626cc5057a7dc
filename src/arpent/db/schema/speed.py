"""How fast a site's pages were, each time that they were measured."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, Table, Text

from arpent.db.schema.base import MessageJSON, belongs_to, metadata

page_speeds = Table(
    "page_speeds",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("site", index=True),
    Column("crawl_id", Integer, nullable=False),  # the site's last at the time, which may be gone; 0 if it had none
    Column("key", BigInteger, nullable=False),
    Column("device", Text, nullable=False),
    Column("measured", Boolean, nullable=False),
    Column("figures", MessageJSON, nullable=False),
)
