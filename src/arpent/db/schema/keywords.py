"""A site's keywords. Imports and choices are the facts; the pool and the map can be worked out from them again."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text, false

from arpent.db.schema.base import MessageText, belongs_to, metadata

# Whoever writes to the tables below first locks the site's row here.
pools = Table(
    "pools",
    metadata,
    belongs_to("site", primary_key=True),
    Column("mapped_with", Text),  # the state of the inventory that the map comes from; null when keywords changed since
    Column("revision", Integer, nullable=False, server_default="0"),  # counts the writes, for the keyword rules
    Column("covered_with", Text),  # the state of the inventory that `keyword_coverage` comes from
    Column("why_words", MessageText),  # why the model could not be had
    Column("why_unknown", MessageText),  # why a keyword that no page covers cannot be called a gap
    Column("coverings", Integer, nullable=False, server_default="0"),  # counts the writes to `keyword_coverage`
)

keyword_imports = Table(
    "keyword_imports",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("site", index=True),
    Column("file", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("period", Text),
    Column("rows", Integer, nullable=False),
    Column("keywords", Integer, nullable=False),
    Column("imported_at", Text, nullable=False),
    sqlite_autoincrement=True,
)


def _of_import() -> Column[int]:
    return Column("import_id", Integer, ForeignKey("keyword_imports.id", ondelete="CASCADE"), primary_key=True)


def _keyword_columns() -> list[Column[Any]]:
    return [
        Column("key", Text, primary_key=True),
        Column("text", Text, nullable=False),
        Column("volume", BigInteger),
        Column("rankings", JSON, nullable=False),  # the fields of each `Ranking`, as a list
        Column("content_urls", JSON, nullable=False),
    ]


imported_keywords = Table("imported_keywords", metadata, _of_import(), *_keyword_columns())

# From exports that list pages with no queries.
imported_pages = Table(
    "imported_pages",
    metadata,
    _of_import(),
    Column("key", BigInteger, primary_key=True),
    Column("url", Text, nullable=False),
    Column("clicks", BigInteger, nullable=False),
)

keyword_choices = Table(
    "keyword_choices",
    metadata,
    belongs_to("site", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("manual_url", Text),
    Column("removed_through", Integer),  # the last import when the keyword was removed; only later ones count
    Column("removal", Integer),  # shared by the keywords that were removed together, until that is undone
    Column("before_removal", JSON),  # its text, `manual_url` and `removed_through`
)

# The pool: the imports laid over each other. It is stored so that mapping does not slow with their number.
keywords = Table("keywords", metadata, belongs_to("site", primary_key=True), *_keyword_columns())

targets = Table(
    "targets",
    metadata,
    belongs_to("site", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("keyword", Text, nullable=False),
    Column("target_url", Text),
    Column("source", Text),
    Column("score", Integer),
    Column("reason", MessageText, nullable=False),
    Column("ranking_url", Text),
    Column("clicks", BigInteger),
    Column("impressions", BigInteger),
    Column("position", Double),
    Column("volume", BigInteger),
    Column("pages", JSON, nullable=False),  # the fields of each `RankingPage`, as a list
    Column("page_key", BigInteger),  # of the target, in `pages`
    Column("cannibalised", Boolean, nullable=False),
    Column("warning", MessageText),
    Column("awaits_page", Boolean, nullable=False, server_default=false()),  # the page that ranks was never crawled
    Index(None, "site_id", "page_key"),
)

# For keywords that have, or had, no target.
keyword_coverage = Table(
    "keyword_coverage",
    metadata,
    belongs_to("site", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("coverage", Text, nullable=False),
    Column("model", Text, nullable=False),  # the digest of the model that matched it; empty for words alone
    Column("likely_url", Text),
    Column("likely_reason", Text),
    Column("subject", Text),
)

# Each page that ranks, whether or not the inventory has it. One that it has is under the inventory's URL and key.
ranking_pages = Table(
    "ranking_pages",
    metadata,
    belongs_to("site", primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("url", Text, nullable=False),
    Column("clicks", BigInteger, nullable=False),
)
