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

# What a person has said of a cause. It outlives crawls, so it keeps the cause as it then was.
cause_marks = Table(
    "cause_marks",
    metadata,
    belongs_to("site", primary_key=True),
    Column("id", Text, primary_key=True),
    Column("issue", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("summary", MessageText, nullable=False),
    Column("where", Text, nullable=False),
    Column("state", Text, nullable=False, default="to-do"),
    Column("note", Text, nullable=False, default=""),
    Column("in_report", Boolean, nullable=False, default=True),
    Column("verdict", Text),
    Column("done_at", Text),
    Column("page_keys", LargeBinary),  # of its pages when it was last marked, packed as links are
    Column("siblings", JSON),  # the ids of the objects and groups that its rule then had
    Column("checked_with", Text),  # the last crawl that it was checked against, and how that was judged
)

# A site's totals after each crawl. They outlive the crawl.
site_health = Table(
    "site_health",
    metadata,
    belongs_to("site", primary_key=True),
    Column("crawl", Integer, primary_key=True),
    Column("crawled_at", Text, nullable=False),
    Column("pages", Integer, nullable=False),
    Column("with_errors", Integer, nullable=False),
    Column("closed", Boolean, nullable=False),
    Column("partial", Boolean, nullable=False),
    Column("causes", Integer),
    Column("new_causes", Integer),
    Column("new_ids", JSON, nullable=False),
    Column("stamp", Text, nullable=False),  # of what they were counted from
)
