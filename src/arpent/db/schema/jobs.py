"""Jobs, their workers and schedules, and what an interrupted batch goes on from."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from arpent.db.schema.base import belongs_to, metadata

# What DBOS does not hold of a job: its id, its owner and its secrets. It changes once, when the job ends.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("organisation"),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("schedule_id", Integer),
    Column("created_at", Text, nullable=False),
    Column("request", JSON(none_as_null=True)),  # erased when it ends
    Column("finished_at", Text),  # DBOS's own times are whole seconds before SQLite 3.42
    Index(None, "organisation_id", "id"),
    sqlite_autoincrement=True,
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("machine", Text, nullable=False),
    Column("pid", BigInteger, nullable=False),
    Column("beat", Double, nullable=False),
    Column("jobs", Integer, nullable=False),
    Column("started_at", Text, nullable=False),
)

schedules = Table(
    "schedules",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("organisation"),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("claim", Text, nullable=False),
    Column("request", JSON, nullable=False),
    Column("name", Text, nullable=False, unique=True),  # in DBOS: the claim, the expression and the zone
    Column("next_at", Double, nullable=False),
    Column("last_at", Double),
    sqlite_autoincrement=True,
)

# A batch that has not ended. `key` is a digest of its products and options, and its harvests carry `run`.
batches = Table(
    "batches",
    metadata,
    belongs_to("organisation", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("run", Text, nullable=False),
    Column("started_at", Text, nullable=False),
)

# What an unfinished harvest has read.
visits = Table(
    "visits",
    metadata,
    belongs_to("harvest", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("visit", LargeBinary, nullable=False),
)
