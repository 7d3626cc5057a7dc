"""The likely page or the subject of each keyword that has no target, and what a removal can bring back."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0029"
down_revision = "0028"


def upgrade() -> None:
    op.create_table(
        "keyword_coverage",
        *required(sa.Integer, "site_id"),
        *required(sa.Text, "key", "coverage", "model"),
        *(sa.Column(name, sa.Text) for name in ("likely_url", "likely_reason", "subject")),
        sa.PrimaryKeyConstraint("site_id", "key", name="pk_keyword_coverage"),
        belongs("keyword_coverage", "site_id", "sites"),
    )
    for name in ("covered_with", "why_words", "why_unknown"):
        op.add_column("pools", sa.Column(name, sa.Text))
    op.add_column("pools", sa.Column("coverings", sa.Integer, nullable=False, server_default="0"))
    op.add_column("targets", sa.Column("warning", sa.Text))
    op.add_column("targets", sa.Column("awaits_page", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("keyword_choices", sa.Column("removal", sa.Integer))
    op.add_column("keyword_choices", sa.Column("before_removal", sa.JSON))
    op.execute("UPDATE pools SET mapped_with = NULL")
