"""Products, each run on one, the pages that it saved, its log, and the learned map."""

from sqlalchemy import JSON, Column, Integer, LargeBinary, Table, Text, UniqueConstraint

from arpent.db.schema.base import MessageJSON, belongs_to, metadata

products = Table(
    "products",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("organisation"),
    Column("key", Text, nullable=False),
    Column("target", JSON, nullable=False),
    Column("harvest_id", Integer),  # the run whose pages stand; a later one that failed does not replace it
    Column("options", JSON(none_as_null=True)),  # of the last `resolve` that counted, which a refresh repeats
    Column("place", Text),  # with `lang` and `version`, what the product is; null until its name has led somewhere
    Column("lang", Text, nullable=False, server_default=""),  # empty for the default
    Column("version", Text, nullable=False, server_default=""),  # likewise
    Column("name", Text),  # what leads to it: a name as typed with its domain, or the key of one that was looked up
    Column("lesson", Text, nullable=False, server_default=""),  # the key of its own lesson
    UniqueConstraint("organisation_id", "key"),
    sqlite_autoincrement=True,
)

harvests = Table(
    "harvests",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("product", index=True),
    Column("started_at", Text, nullable=False),
    Column("verdict", Text),  # null until it ends
    Column("result", MessageJSON),
    Column("run", Text, index=True),  # the batch or the job that may go on with it
    Column("replaced_id", Integer),  # the run whose pages stood before its own
    sqlite_autoincrement=True,
)

documents = Table(
    "documents",
    metadata,
    belongs_to("harvest", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("lang", Text),
    Column("markdown", Text, nullable=False),
    Column("sources", JSON(none_as_null=True)),  # where the text was read; empty if a list held it; null if unknown
)

# The earlier text of the pages that the standing harvest changed or removed.
replaced_documents = Table(
    "replaced_documents",
    metadata,
    belongs_to("harvest", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("markdown", Text, nullable=False),
)

# Each address that answered a product's runs. The body is kept, compressed, if the headers hold a validator.
responses = Table(
    "replies",
    metadata,
    belongs_to("product", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("headers", JSON, nullable=False),
    Column("body", LargeBinary),
)

root_templates = Table(
    "root_templates",
    metadata,
    belongs_to("product", primary_key=True),
    Column("root", Text, primary_key=True),
    Column("template", JSON, nullable=False),
)

log_lines = Table(
    "log_lines",
    metadata,
    belongs_to("harvest", primary_key=True),
    Column("stage", Text, primary_key=True),
    Column("started_at", Text, nullable=False),
    Column("verdict_reason", Text),
    Column("line", MessageJSON, nullable=False),
)

lessons = Table(
    "lessons",
    metadata,
    belongs_to("organisation", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("lesson", JSON, nullable=False),
)
