"""Measurements of page speed."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.create_table(
        "page_speeds",
        *required(sa.Integer, "id", "site_id", "crawl_id"),
        *required(sa.BigInteger, "key"),
        *required(sa.Text, "device"),
        *required(sa.Boolean, "measured"),
        *required(sa.JSON, "figures"),
        sa.PrimaryKeyConstraint("id", name="pk_page_speeds"),
        belongs("page_speeds", "site_id", "sites"),
    )
    op.create_index("ix_page_speeds_site_id", "page_speeds", ["site_id"])
