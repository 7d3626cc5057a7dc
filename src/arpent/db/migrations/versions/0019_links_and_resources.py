"""Each page's links and resources, how the resources answered, and each page's depth and links in."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    _create(
        "page_references",
        *required(sa.Integer, "position", "link_count"),
        *required(sa.LargeBinary, "shared"),
        *(sa.Column(name, sa.LargeBinary) for name in ("resources", "ids", "links")),
    )
    _create("reference_groups", *required(sa.BigInteger, "key"), *required(sa.LargeBinary, "packed"))
    _create(
        "resources",
        *required(sa.BigInteger, "key"),
        *required(sa.Text, "url", "kind"),
        *required(sa.Boolean, "is_own"),
        *required(sa.Integer, "pages"),
        *required(sa.Text, "found_on"),
        sa.Column("alt", sa.Text),
        *required(sa.Text, "state"),
        sa.Column("blocked", sa.Boolean),
        *(sa.Column(name, sa.Text) for name in ("verdict", "answer")),
    )
    figures = (sa.Column(name, sa.Integer) for name in ("depth", "links_in"))
    _create("link_figures", *required(sa.Integer, "position"), *figures, sqlite_with_rowid=False)


def _create(table: str, key: sa.Column[Any], *columns: sa.Column[Any], **options: Any) -> None:
    op.create_table(
        table,
        *required(sa.Integer, "crawl_id"),
        key,
        *columns,
        sa.PrimaryKeyConstraint("crawl_id", key.name, name=f"pk_{table}"),
        belongs(table, "crawl_id", "crawls"),
        **options,
    )
