"""What each page of a crawl links to and loads, and what its links make of it."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Table, Text

from arpent.db.schema.base import belongs_to, metadata

page_references = Table(
    "page_references",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("link_count", Integer, nullable=False),
    Column("shared", LargeBinary, nullable=False),  # the keys of its rows in `reference_groups`, packed as links are
    Column("resources", LargeBinary),  # compressed JSON: its groups, a shared one by its key
    Column("ids", LargeBinary),  # a hash of each; null if it may have others
    Column("links", LargeBinary),  # as `resources`
)

# The menus, footers and styles that many pages have.
reference_groups = Table(
    "reference_groups",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)

resources = Table(
    "resources",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("url", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("is_own", Boolean, nullable=False),  # it is on the site's host
    Column("pages", Integer, nullable=False),  # 0 until the crawl is merged
    Column("found_on", Text, nullable=False),
    Column("alt", Text),
    Column("state", Text, nullable=False),
    Column("blocked", Boolean),  # for Googlebot, by robots.txt
    Column("verdict", Text),
    Column("answer", Text),  # JSON
)

# Worked out again whenever the crawl is judged.
link_figures = Table(
    "link_figures",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("depth", Integer),
    Column("links_in", Integer),
    sqlite_with_rowid=False,
)
