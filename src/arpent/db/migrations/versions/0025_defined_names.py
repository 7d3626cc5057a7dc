"""The names that sections define, each section's language, and a way to a section by its place."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import required

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    # The next search builds the index again.
    op.execute("DELETE FROM search_sections")
    op.execute("DELETE FROM search_harvests")
    op.add_column("search_sections", sa.Column("language", sa.Text, nullable=False, server_default=""))
    op.drop_index("ix_search_sections_harvest_id", "search_sections")
    op.create_index("ix_search_sections_place", "search_sections", ["harvest_id", "position", "start"])
    op.create_table(
        "search_names",
        *required(sa.Integer, "harvest_id", "position", "start", "strength"),
        *required(sa.Text, "key", "name"),
        sa.ForeignKeyConstraint(["harvest_id"], ["search_harvests.harvest_id"], ondelete="CASCADE"),
    )
    op.create_index("ix_search_names_key", "search_names", ["harvest_id", "key"])
