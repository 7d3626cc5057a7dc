"""What a crawl has learnt of its site as a whole."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("crawls", sa.Column("site_facts", sa.JSON))
