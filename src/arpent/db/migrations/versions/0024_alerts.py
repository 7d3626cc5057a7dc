"""Alerts' channels and deliveries."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.create_table(
        "alert_channels",
        *required(sa.Integer, "id", "organisation_id"),
        sa.Column("site_id", sa.Integer),
        *required(sa.Text, "kind", "address", "label", "lang"),
        sa.Column("secret", sa.Text),
        *required(sa.Boolean, "allow_private"),
        sa.PrimaryKeyConstraint("id", name="pk_alert_channels"),
        belongs("alert_channels", "organisation_id", "organisations"),
        belongs("alert_channels", "site_id", "sites"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "alert_deliveries",
        *required(sa.Integer, "id", "channel_id", "attempts"),
        *(sa.Column(name, sa.Integer) for name in ("job_id", "schedule_id")),
        *required(sa.JSON, "alert"),
        *required(sa.Text, "created_at"),
        *required(sa.Double, "due_at"),
        *(sa.Column(name, sa.Text) for name in ("error", "delivered_at")),
        sa.PrimaryKeyConstraint("id", name="pk_alert_deliveries"),
        sa.UniqueConstraint("channel_id", "job_id", name="uq_alert_deliveries_channel_id_job_id"),
        belongs("alert_deliveries", "channel_id", "alert_channels"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_alert_deliveries_delivered_at", "alert_deliveries", ["delivered_at"])
