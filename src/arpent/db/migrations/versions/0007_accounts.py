"""Users, sessions, API tokens and login attempts."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "users",
        *required(sa.Integer, "id", "organisation_id"),
        *required(sa.Text, "name", "password_hash", "created_at"),
        sa.PrimaryKeyConstraint("id", name="pk_users"),
        sa.UniqueConstraint("name", name="uq_users_name"),
        belongs("users", "organisation_id", "organisations"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sessions",
        *required(sa.Text, "digest"),
        *required(sa.Integer, "user_id"),
        *required(sa.Double, "expires_at"),
        sa.PrimaryKeyConstraint("digest", name="pk_sessions"),
        belongs("sessions", "user_id", "users"),
    )
    op.create_table(
        "tokens",
        *required(sa.Integer, "id", "user_id"),
        *required(sa.Text, "digest", "label", "created_at"),
        sa.PrimaryKeyConstraint("id", name="pk_tokens"),
        sa.UniqueConstraint("digest", name="uq_tokens_digest"),
        belongs("tokens", "user_id", "users"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "login_attempts",
        *required(sa.Integer, "id"),
        *required(sa.Text, "name", "address"),
        *required(sa.Double, "at"),
        sa.PrimaryKeyConstraint("id", name="pk_login_attempts"),
    )
