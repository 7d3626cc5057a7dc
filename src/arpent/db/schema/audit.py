"""Sites, and what each crawl saw of them. A crawl's rows are keyed by the page's position in that crawl."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from arpent.db.schema.base import MessageJSON, MessageText, belongs_to, metadata

sites = Table(
    "sites",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("organisation"),
    Column("key", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("answered", Boolean),  # null until it has been asked
    UniqueConstraint("organisation_id", "key"),
    sqlite_autoincrement=True,
)

crawls = Table(
    "crawls",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("site", index=True),
    Column("state", Text, nullable=False),
    Column("started_at", Text, nullable=False),
    Column("finished_at", Text),
    Column("options", JSON, nullable=False),
    Column("extractors", JSON, nullable=False),
    Column("home", Text),
    Column("sitemap", Text, nullable=False),
    Column("truncated", Boolean, nullable=False, default=False),
    Column("pages", Integer, nullable=False, default=0),
    Column("warnings", MessageJSON, nullable=False, default=[]),
    Column("judged_with", Text),
    Column("not_checked", MessageJSON),  # by rule: why it could not be judged
    Column("site_facts", MessageJSON),  # what was learnt of the site as a whole
    Column("robots_read", Boolean, nullable=False, default=False),
    Column("merged", Integer, nullable=False, default=0),
    Column("carried", Integer, nullable=False, default=0),
    Column("carried_at", Integer),
    Column("inherited_links", Integer, nullable=False, default=0),
    Column("inherited_sitemap", Boolean, nullable=False, default=False),
    Column("unchanged", Integer, nullable=False, default=0),
    sqlite_autoincrement=True,
)

frontier = Table(
    "frontier",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("found", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("position", Integer),
    sqlite_with_rowid=False,
)

facts = Table(
    "facts",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("final_url", Text),  # null when it is `url`
    Column("status", Integer, nullable=False),
    Column("failure", Text),
    Column("detail", MessageText, nullable=False),
    Column("redirects", Text),  # JSON: [[url, status], …]
    Column("content_type", Text, nullable=False),
    Column("html", Boolean, nullable=False),
    Column("cut", Boolean, nullable=False),
    Column("title", Text),
    Column("meta_description", Text),
    Column("h1", Text),
    Column("h1_count", Integer, nullable=False),
    Column("lang", Text),
    Column("canonical", Text),
    Column("robots", Text),
    Column("googlebot", Text),
    Column("x_robots_tag", Text),
    Column("word_count", Integer, nullable=False),
    Column("in_sitemap", Boolean, nullable=False),
    Column("crawled_at", Text, nullable=False),
    Column("render_differences", JSON(none_as_null=True)),
    Column("own_words", Integer),
    Column("fingerprint", LargeBinary),
    Column("text_key", BigInteger),  # in `texts`
    Column("extractor_set", Integer, nullable=False),  # a key of its crawl's `extractors`
    Column("extras", Text),  # JSON: the crawl's notes and the extractors' results; null for an ordinary page
)

# What the sitemaps say of a page, until the crawl ends.
listings = Table(
    "listings",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("extras", Text, nullable=False),
)

# Addresses that were only looked up: canonicals and alternates that nothing links to, and external links.
lookups = Table(
    "lookups",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("facts", Text, nullable=False),  # JSON: a row of `facts`
)

links = Table(
    "links",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("targets", LargeBinary, nullable=False),  # the `url_key` of each, as little-endian 64-bit integers
)

issues = Table(
    "issues",
    metadata,
    belongs_to("crawl", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("rule", Text, primary_key=True),
    Column("evidence", MessageText, nullable=False),
    Column("ignored_by", Integer),  # in `ignores`
    Column("objects", LargeBinary),  # the keys of what is at fault, packed as links are
    sqlite_with_rowid=False,
)

ignores = Table(
    "ignores",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("site", index=True),
    Column("rule", Text, nullable=False),
    Column("pattern", Text, nullable=False),
    Column("why", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    sqlite_autoincrement=True,
)

# The inventory: each page that was ever found, and where its latest facts are.
pages = Table(
    "pages",
    metadata,
    belongs_to("site", primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("crawl_id", Integer, nullable=False),
    Column("position", Integer, nullable=False),
    Column("seen", Boolean, nullable=False),
    Index(None, "site_id", "crawl_id", "position"),
    sqlite_with_rowid=False,
)
