"""The full-text index, the replies that a refresh asks about, and the options that it repeats."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0008"
down_revision = "0007"

_TERMS = "title_terms, heading_terms, body_terms"


def upgrade() -> None:
    op.add_column("products", sa.Column("options", sa.JSON))
    op.create_table(
        "replies",
        *required(sa.Integer, "product_id"),
        *required(sa.Text, "key"),
        *required(sa.JSON, "headers"),
        sa.Column("body", sa.LargeBinary),
        sa.PrimaryKeyConstraint("product_id", "key", name="pk_replies"),
        belongs("replies", "product_id", "products"),
    )
    op.create_table(
        "search_harvests",
        sa.Column("harvest_id", sa.Integer, primary_key=True, autoincrement=False),
        *required(sa.Integer, "last_position"),
        *required(sa.Text, "languages"),
        *required(sa.Boolean, "is_whole"),
        belongs("search_harvests", "harvest_id", "harvests"),
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    op.create_table(
        "search_sections",
        sa.Column("id", sa.Integer if is_sqlite else sa.BigInteger, primary_key=True),
        *required(sa.Integer, "harvest_id", "position", "start", "length"),
        *required(sa.Double, "weight"),
        *required(sa.Text, "heading", *(_TERMS.split(", ") if is_sqlite else ())),
        sa.ForeignKeyConstraint(["harvest_id"], ["search_harvests.harvest_id"], ondelete="CASCADE"),
    )
    op.create_index("ix_search_sections_harvest_id", "search_sections", ["harvest_id"])
    if is_sqlite:
        _add_fts5()
    else:
        op.execute("ALTER TABLE search_sections ADD COLUMN terms tsvector NOT NULL")
        op.execute("CREATE INDEX ix_search_sections_terms ON search_sections USING gin (terms)")


def _add_fts5() -> None:
    op.execute(
        f"CREATE VIRTUAL TABLE search_terms USING fts5({_TERMS}, content = search_sections, content_rowid = id, "
        "tokenize = \"ascii tokenchars '_'\")"
    )
    op.execute(
        "CREATE TRIGGER search_sections_added AFTER INSERT ON search_sections BEGIN "
        f"INSERT INTO search_terms (rowid, {_TERMS}) "
        "VALUES (new.id, new.title_terms, new.heading_terms, new.body_terms); END"
    )
    op.execute(
        "CREATE TRIGGER search_sections_removed AFTER DELETE ON search_sections BEGIN "
        f"INSERT INTO search_terms (search_terms, rowid, {_TERMS}) "
        "VALUES ('delete', old.id, old.title_terms, old.heading_terms, old.body_terms); END"
    )
