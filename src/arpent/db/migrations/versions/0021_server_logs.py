"""Crawlers' hits, from server logs."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.create_table(
        "log_hits",
        *required(sa.Integer, "site_id", "status", "origin", "hits"),
        *required(sa.BigInteger, "key", "last_at"),
        *required(sa.Text, "day", "crawler", "target"),
        sa.PrimaryKeyConstraint("site_id", "day", "key", "crawler", "status", "origin", name="pk_log_hits"),
        belongs("log_hits", "site_id", "sites"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "log_digests",
        *required(sa.Integer, "site_id", "slot"),
        *required(sa.LargeBinary, "digests"),
        sa.PrimaryKeyConstraint("site_id", "slot", name="pk_log_digests"),
        belongs("log_digests", "site_id", "sites"),
    )
