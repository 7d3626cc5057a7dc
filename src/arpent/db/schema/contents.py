"""What a site's pages say, and what its users ask of them."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Table, Text

from arpent.db.schema.base import MessageJSON, belongs_to, metadata

# Each text once, however many pages and crawls name it in `facts.text_key`.
texts = Table(
    "texts",
    metadata,
    belongs_to("site", primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

custom_extractors = Table(
    "custom_extractors",
    metadata,
    belongs_to("site", primary_key=True),
    Column("name", Text, primary_key=True),
    Column("expression", Text, nullable=False),
)

# The last list of URLs that was checked for the site.
checked_urls = Table(
    "checked_urls",
    metadata,
    belongs_to("site", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("checked_at", Text, nullable=False),
    Column("result", MessageJSON, nullable=False),
)
