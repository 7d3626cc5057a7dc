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
    UniqueConstraint,
)

from arpent.db.schema.base import belongs_to, metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("organisation"),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("claim", Text, unique=True),  # null once it has ended
    Column("request", JSON(none_as_null=True)),  # likewise
    Column("state", Text, nullable=False),
    Column("phase", Text),
    Column("done", Integer, nullable=False),
    Column("total", Integer),
    Column("attempts", Integer, nullable=False),
    Column("crashes", Integer, nullable=False),
    Column("worker", Text),
    Column("schedule_id", Integer),
    Column("created_at", Text, nullable=False),
    Column("started_at", Text),
    Column("finished_at", Text),
    Column("error", Text),
    Column("result", JSON(none_as_null=True)),
    Index(None, "state", "id"),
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
    Column("cron", Text, nullable=False),
    Column("timezone", Text, nullable=False),
    Column("next_at", Double, nullable=False),
    Column("last_at", Double),
    UniqueConstraint("claim", "cron"),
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
