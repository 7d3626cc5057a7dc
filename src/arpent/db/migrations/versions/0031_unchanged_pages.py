"""How many of a crawl's pages it found unchanged, and did not download."""

import sqlalchemy as sa
from alembic import op

revision = "0031"
down_revision = "0030"


def upgrade() -> None:
    op.add_column("crawls", sa.Column("unchanged", sa.Integer, nullable=False, server_default="0"))
