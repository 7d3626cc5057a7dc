"""What judging a crawl finds of its site as a whole: causes, templates, and what robots.txt closes."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, LargeBinary, Table, Text

from arpent.db.schema.base import MessageText, belongs_to, metadata

causes = Table(
    "causes",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("id", Text, primary_key=True),
    Column("issue", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("summary", MessageText, nullable=False),
    Column("where", Text, nullable=False),
    Column("intended", Boolean, nullable=False),
    Column("pages", Integer, nullable=False),  # this and the next two count the ignored findings too
    Column("clicks", BigInteger),
    Column("examples", JSON, nullable=False),
    Column("positions", LargeBinary, nullable=False),  # of its pages, packed as links are, and compressed
)

templates = Table(
    "templates",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("rank", Integer, primary_key=True),  # the commonest is first
    Column("name", Text, nullable=False),
    Column("example", Text, nullable=False),
    Column("signatures", JSON, nullable=False),
)

robots_files = Table(
    "robots_files",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("records", JSON, nullable=False),  # its agents and rules
    Column("blocked", JSON, nullable=False),
)
