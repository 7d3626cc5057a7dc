"""What a crawl carries over from earlier ones, and the objects of each issue."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    for name in ("merged", "carried", "inherited_links"):
        op.add_column("crawls", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    for name in ("robots_read", "inherited_sitemap"):
        op.add_column("crawls", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("crawls", sa.Column("carried_at", sa.Integer))
    op.add_column("issues", sa.Column("objects", sa.LargeBinary))
    op.execute("UPDATE crawls SET merged = pages")  # each page entered the inventory as soon as it was read
