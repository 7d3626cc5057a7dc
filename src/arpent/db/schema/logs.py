"""What crawlers asked of a site, from its server's logs. No address of a client is stored."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Table, Text

from arpent.db.schema.base import belongs_to, metadata

log_hits = Table(
    "log_hits",
    metadata,
    belongs_to("site", primary_key=True),
    Column("day", Text, primary_key=True),
    Column("key", BigInteger, primary_key=True),  # of `target`
    Column("crawler", Text, primary_key=True),
    Column("status", Integer, primary_key=True),
    Column("origin", Integer, primary_key=True),
    Column("target", Text, nullable=False),  # the path and the query
    Column("hits", Integer, nullable=False),
    Column("last_at", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# A digest of each hit that is counted above, for each ten minutes.
log_digests = Table(
    "log_digests",
    metadata,
    belongs_to("site", primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("digests", LargeBinary, nullable=False),
)
