"""Products, their harvests, documents and log, and the learned map."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "products",
        *required(sa.Integer, "id", "organisation_id"),
        *required(sa.Text, "key"),
        *required(sa.JSON, "target"),
        sa.Column("harvest_id", sa.Integer),
        sa.PrimaryKeyConstraint("id", name="pk_products"),
        sa.UniqueConstraint("organisation_id", "key", name="uq_products_organisation_id_key"),
        belongs("products", "organisation_id", "organisations"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "harvests",
        *required(sa.Integer, "id", "product_id"),
        *required(sa.Text, "started_at"),
        sa.Column("verdict", sa.Text),
        sa.Column("result", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_harvests"),
        belongs("harvests", "product_id", "products"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_harvests_product_id", "harvests", ["product_id"])
    op.create_table(
        "documents",
        *required(sa.Integer, "harvest_id", "position"),
        *required(sa.Text, "url", "title"),
        sa.Column("lang", sa.Text),
        *required(sa.Text, "markdown"),
        sa.PrimaryKeyConstraint("harvest_id", "position", name="pk_documents"),
        belongs("documents", "harvest_id", "harvests"),
    )
    op.create_table(
        "log_lines",
        *required(sa.Integer, "harvest_id"),
        *required(sa.Text, "stage", "started_at"),
        sa.Column("verdict_reason", sa.Text),
        *required(sa.JSON, "line"),
        sa.PrimaryKeyConstraint("harvest_id", "stage", name="pk_log_lines"),
        belongs("log_lines", "harvest_id", "harvests"),
    )
    op.create_table(
        "lessons",
        *required(sa.Integer, "organisation_id"),
        *required(sa.Text, "key"),
        *required(sa.JSON, "lesson"),
        sa.PrimaryKeyConstraint("organisation_id", "key", name="pk_lessons"),
        belongs("lessons", "organisation_id", "organisations"),
    )
