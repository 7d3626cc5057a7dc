"""A product's version, the text that a harvest replaced, and the path and the anchor of each indexed section."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("products", sa.Column("version", sa.Text, nullable=False, server_default=""))
    op.add_column("harvests", sa.Column("replaced_id", sa.Integer))
    op.create_table(
        "replaced_documents",
        *required(sa.Integer, "harvest_id", "position"),
        *required(sa.Text, "url", "title", "markdown"),
        sa.PrimaryKeyConstraint("harvest_id", "position", name="pk_replaced_documents"),
        belongs("replaced_documents", "harvest_id", "harvests"),
    )
    # Pages are now cut otherwise, so the next search builds the index again.
    op.execute("DELETE FROM search_sections")
    op.execute("DELETE FROM search_harvests")
    op.alter_column("search_sections", "heading", new_column_name="headings")
    for name in ("anchor", "table_header"):
        op.add_column("search_sections", sa.Column(name, sa.Text, nullable=False, server_default=""))
    for name in ("body_start", "whole_start", "whole_length"):
        op.add_column("search_sections", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    _note_languages()


def _note_languages() -> None:
    """Gives each stored harvest the language that most of its pages declare."""
    harvests = sa.table("harvests", sa.column("id"), sa.column("result", sa.JSON))
    documents = sa.table("documents", sa.column("harvest_id"), sa.column("lang"))
    counted = sa.select(*documents.c).group_by(*documents.c).order_by(sa.func.count())
    connection = op.get_bind()
    for id, lang in {row.harvest_id: row.lang for row in connection.execute(counted)}.items():
        result = connection.scalar(sa.select(harvests.c.result).where(harvests.c.id == id))
        if result and lang:
            connection.execute(harvests.update().where(harvests.c.id == id).values(result=result | {"lang": lang}))
