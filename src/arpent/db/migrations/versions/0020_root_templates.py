"""The template that was learned for each root of a product."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "root_templates",
        *required(sa.Integer, "product_id"),
        *required(sa.Text, "root"),
        *required(sa.JSON, "template"),
        sa.PrimaryKeyConstraint("product_id", "root", name="pk_root_templates"),
        belongs("root_templates", "product_id", "products"),
    )
