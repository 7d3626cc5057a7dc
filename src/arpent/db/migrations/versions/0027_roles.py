"""A role for each user, and an end for tokens. Those who could do everything become owners."""

import sqlalchemy as sa
from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.add_column("users", sa.Column("role", sa.Text, nullable=False, server_default="owner"))
    op.add_column("tokens", sa.Column("expires_at", sa.Text))
