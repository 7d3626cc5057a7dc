"""The facts of the rules about content, markup, sitemaps and keywords. Earlier crawls have none of them."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("facts", sa.Column("own_words", sa.Integer))
    op.add_column("facts", sa.Column("fingerprint", sa.LargeBinary))
    op.add_column("facts", sa.Column("extras", sa.Text))
    op.add_column("pools", sa.Column("revision", sa.Integer, nullable=False, server_default="0"))
    for table, content in (("listings", "extras"), ("lookups", "facts")):
        op.create_table(
            table,
            *required(sa.Integer, "crawl_id"),
            *required(sa.BigInteger, "key"),
            *required(sa.Text, content),
            sa.PrimaryKeyConstraint("crawl_id", "key", name=f"pk_{table}"),
            belongs(table, "crawl_id", "crawls"),
        )
