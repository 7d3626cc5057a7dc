"""A crawl's causes, its templates, and the rules of its robots.txt."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.create_table(
        "causes",
        *required(sa.Integer, "crawl_id", "pages"),
        *required(sa.Text, "id", "issue", "kind", "subject", "summary", "where"),
        *required(sa.Boolean, "intended"),
        sa.Column("clicks", sa.BigInteger),
        *required(sa.JSON, "examples"),
        *required(sa.LargeBinary, "positions"),
        sa.PrimaryKeyConstraint("crawl_id", "id", name="pk_causes"),
        belongs("causes", "crawl_id", "crawls"),
    )
    op.create_table(
        "templates",
        *required(sa.Integer, "crawl_id", "rank"),
        *required(sa.Text, "name", "example"),
        *required(sa.JSON, "signatures"),
        sa.PrimaryKeyConstraint("crawl_id", "rank", name="pk_templates"),
        belongs("templates", "crawl_id", "crawls"),
    )
    op.create_table(
        "robots_files",
        *required(sa.Integer, "crawl_id"),
        *required(sa.JSON, "records", "blocked"),
        sa.PrimaryKeyConstraint("crawl_id", name="pk_robots_files"),
        belongs("robots_files", "crawl_id", "crawls"),
    )
