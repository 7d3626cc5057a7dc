"""Keywords, the clicks of pages, and the map."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "pools",
        *required(sa.Integer, "site_id"),
        sa.Column("mapped_with", sa.Text),
        sa.PrimaryKeyConstraint("site_id", name="pk_pools"),
        belongs("pools", "site_id", "sites"),
    )
    op.create_table(
        "keywords",
        *required(sa.Integer, "site_id"),
        *required(sa.Text, "key", "text"),
        sa.Column("volume", sa.BigInteger),
        *required(sa.JSON, "rankings", "content_urls"),
        sa.Column("manual_url", sa.Text),
        sa.PrimaryKeyConstraint("site_id", "key", name="pk_keywords"),
        belongs("keywords", "site_id", "sites"),
    )
    op.create_table(
        "targets",
        *required(sa.Integer, "site_id"),
        *required(sa.Text, "key", "keyword", "reason"),
        *(sa.Column(name, sa.Text) for name in ("target_url", "source", "ranking_url")),
        *(sa.Column(name, sa.BigInteger) for name in ("clicks", "impressions", "volume", "page_key")),
        sa.Column("score", sa.Integer),
        sa.Column("position", sa.Double),
        *required(sa.Boolean, "cannibalised"),
        *required(sa.JSON, "pages"),
        sa.PrimaryKeyConstraint("site_id", "key", name="pk_targets"),
        belongs("targets", "site_id", "sites"),
    )
    op.create_index("ix_targets_site_id_page_key", "targets", ["site_id", "page_key"])
    for table in ("page_clicks", "ranking_pages"):
        op.create_table(
            table,
            *required(sa.Integer, "site_id"),
            *required(sa.BigInteger, "key", "clicks"),
            *required(sa.Text, "url"),
            sa.PrimaryKeyConstraint("site_id", "key", name=f"pk_{table}"),
            belongs(table, "site_id", "sites"),
        )
