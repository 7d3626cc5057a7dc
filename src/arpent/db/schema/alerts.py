"""Where an organisation's alerts go, and each alert's delivery."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text, UniqueConstraint

from arpent.db.schema.base import MessageJSON, MessageText, belongs_to, metadata

alert_channels = Table(
    "alert_channels",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("organisation"),
    Column("site_id", Integer, ForeignKey("sites.id", ondelete="CASCADE")),  # null for every site and product
    Column("kind", Text, nullable=False),
    Column("address", Text, nullable=False),  # a webhook's is a secret, and is never shown
    Column("label", Text, nullable=False),
    Column("secret", Text),
    Column("lang", Text, nullable=False),
    Column("allow_private", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

alert_deliveries = Table(
    "alert_deliveries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("channel_id", Integer, ForeignKey("alert_channels.id", ondelete="CASCADE"), nullable=False),
    Column("job_id", Integer),  # with `schedule_id`, null for a test
    Column("schedule_id", Integer),
    Column("alert", MessageJSON, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("error", MessageText),
    Column("delivered_at", Text),
    UniqueConstraint("channel_id", "job_id"),
    Index(None, "delivered_at"),
    sqlite_autoincrement=True,
)
