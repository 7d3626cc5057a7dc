"""A record of each import of keywords, and a person's choices apart. A site's pool becomes its first record."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0012"
down_revision = "0011"

_FIRST_RECORDS = """
INSERT INTO keyword_imports (site_id, file, kind, "rows", keywords, imported_at)
SELECT site_id, '', 'earlier', SUM(keyword + page), SUM(keyword), :now
FROM (
    SELECT site_id, 1 AS keyword, 0 AS page FROM keywords UNION ALL SELECT site_id, 0, 1 FROM page_clicks
) AS held
GROUP BY site_id ORDER BY site_id
"""
_COPIES = (
    """INSERT INTO imported_keywords (import_id, "key", "text", volume, rankings, content_urls)
    SELECT i.id, k."key", k."text", k.volume, k.rankings, k.content_urls
    FROM keywords AS k JOIN keyword_imports AS i ON i.site_id = k.site_id""",
    """INSERT INTO imported_pages (import_id, "key", url, clicks)
    SELECT i.id, p."key", p.url, p.clicks FROM page_clicks AS p JOIN keyword_imports AS i ON i.site_id = p.site_id""",
    """INSERT INTO keyword_choices (site_id, "key", manual_url)
    SELECT site_id, "key", manual_url FROM keywords WHERE manual_url IS NOT NULL""",
)


def upgrade() -> None:
    op.create_table(
        "keyword_imports",
        *required(sa.Integer, "id", "site_id", "rows", "keywords"),
        *required(sa.Text, "file", "kind", "imported_at"),
        sa.Column("period", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_keyword_imports"),
        belongs("keyword_imports", "site_id", "sites"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_keyword_imports_site_id", "keyword_imports", ["site_id"])
    op.create_table(
        "imported_keywords",
        *required(sa.Integer, "import_id"),
        *required(sa.Text, "key", "text"),
        sa.Column("volume", sa.BigInteger),
        *required(sa.JSON, "rankings", "content_urls"),
        sa.PrimaryKeyConstraint("import_id", "key", name="pk_imported_keywords"),
        belongs("imported_keywords", "import_id", "keyword_imports"),
    )
    op.create_table(
        "imported_pages",
        *required(sa.Integer, "import_id"),
        *required(sa.BigInteger, "key", "clicks"),
        *required(sa.Text, "url"),
        sa.PrimaryKeyConstraint("import_id", "key", name="pk_imported_pages"),
        belongs("imported_pages", "import_id", "keyword_imports"),
    )
    op.create_table(
        "keyword_choices",
        *required(sa.Integer, "site_id"),
        *required(sa.Text, "key"),
        sa.Column("manual_url", sa.Text),
        sa.Column("removed_through", sa.Integer),
        sa.PrimaryKeyConstraint("site_id", "key", name="pk_keyword_choices"),
        belongs("keyword_choices", "site_id", "sites"),
    )
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    op.execute(sa.text(_FIRST_RECORDS).bindparams(now=now))
    for statement in _COPIES:
        op.execute(statement)
    op.drop_table("page_clicks")
    with op.batch_alter_table("keywords") as table:
        table.drop_column("manual_url")
