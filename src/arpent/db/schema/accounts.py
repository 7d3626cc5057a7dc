"""Users, and the ways in which they prove who they are. No secret is stored as it was given."""

from sqlalchemy import Column, Double, Integer, Table, Text

from arpent.db.schema.base import belongs_to, metadata

users = Table(
    "users",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("organisation"),
    Column("name", Text, nullable=False, unique=True),
    Column("password_hash", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("role", Text, nullable=False, server_default="owner"),
    sqlite_autoincrement=True,
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    belongs_to("user"),
    Column("expires_at", Double, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("user"),
    Column("digest", Text, nullable=False, unique=True),
    Column("label", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("expires_at", Text),
    sqlite_autoincrement=True,
)

# Those that failed, or have not ended. `name` is a digest, since people type their password there by mistake.
login_attempts = Table(
    "login_attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("at", Double, nullable=False),
)
