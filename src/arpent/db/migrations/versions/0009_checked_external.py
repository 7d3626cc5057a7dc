"""Whether a crawl checked its links to other sites."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("crawls", sa.Column("check_external", sa.Boolean, nullable=False, server_default=sa.false()))
