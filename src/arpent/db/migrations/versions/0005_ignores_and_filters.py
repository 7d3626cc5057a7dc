"""Ignored issues, a crawl's filter, and what scripts change in a page."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "ignores",
        *required(sa.Integer, "id", "site_id"),
        *required(sa.Text, "rule", "pattern", "why", "created_at"),
        sa.PrimaryKeyConstraint("id", name="pk_ignores"),
        belongs("ignores", "site_id", "sites"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_ignores_site_id", "ignores", ["site_id"])
    op.add_column("issues", sa.Column("ignored_by", sa.Integer))
    for name in ("include", "exclude"):
        op.add_column("crawls", sa.Column(name, sa.JSON, nullable=False, server_default="[]"))
    op.add_column("crawls", sa.Column("render", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("facts", sa.Column("render_differences", sa.JSON))
