"""Each page's own text, a site's custom extractors, and its last check of a list of URLs."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("facts", sa.Column("text_key", sa.BigInteger))
    _table_of_site("texts", "key", *required(sa.BigInteger, "key"), *required(sa.LargeBinary, "body"))
    _table_of_site("custom_extractors", "name", *required(sa.Text, "name", "expression"))
    _table_of_site(
        "checked_urls",
        "position",
        *required(sa.Integer, "position"),
        *required(sa.Text, "checked_at"),
        *required(sa.JSON, "result"),
    )


def _table_of_site(name: str, key: str, *columns: sa.Column[object]) -> None:
    op.create_table(
        name,
        *required(sa.Integer, "site_id"),
        *columns,
        sa.PrimaryKeyConstraint("site_id", key, name=f"pk_{name}"),
        belongs(name, "site_id", "sites"),
    )
