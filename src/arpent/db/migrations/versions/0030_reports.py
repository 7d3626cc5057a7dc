"""Causes' states, sites' health, brands and shared reports."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0030"
down_revision = "0029"


def upgrade() -> None:
    op.create_table(
        "cause_marks",
        *required(sa.Integer, "site_id"),
        *required(sa.Text, "id", "issue", "kind", "subject", "summary", "where", "state", "note"),
        *required(sa.Boolean, "in_report"),
        *(sa.Column(name, sa.Text) for name in ("verdict", "done_at", "checked_with")),
        sa.Column("page_keys", sa.LargeBinary),
        sa.Column("siblings", sa.JSON),
        sa.PrimaryKeyConstraint("site_id", "id", name="pk_cause_marks"),
        belongs("cause_marks", "site_id", "sites"),
    )
    op.create_table(
        "site_health",
        *required(sa.Integer, "site_id", "crawl", "pages", "with_errors"),
        *required(sa.Text, "crawled_at", "stamp"),
        *required(sa.Boolean, "closed", "partial"),
        *(sa.Column(name, sa.Integer) for name in ("causes", "new_causes")),
        *required(sa.JSON, "new_ids"),
        sa.PrimaryKeyConstraint("site_id", "crawl", name="pk_site_health"),
        belongs("site_health", "site_id", "sites"),
    )
    op.create_table(
        "brands",
        *required(sa.Integer, "organisation_id"),
        *(sa.Column(name, sa.Text) for name in ("name", "colour", "logo")),
        sa.PrimaryKeyConstraint("organisation_id", name="pk_brands"),
        belongs("brands", "organisation_id", "organisations"),
    )
    op.create_table(
        "shared_reports",
        *required(sa.Integer, "id", "site_id"),
        *required(sa.Text, "digest", "label", "lang", "created_at", "expires_at"),
        *required(sa.LargeBinary, "html"),
        sa.PrimaryKeyConstraint("id", name="pk_shared_reports"),
        sa.UniqueConstraint("digest", name="uq_shared_reports_digest"),
        belongs("shared_reports", "site_id", "sites"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_shared_reports_site_id", "shared_reports", ["site_id"])
    op.create_table(
        "row_indexes",
        *required(sa.Integer, "site_id", "number"),
        *required(sa.Text, "kind", "part", "stamp"),
        *required(sa.LargeBinary, "data"),
        sa.PrimaryKeyConstraint("site_id", "kind", "number", "part", name="pk_row_indexes"),
        belongs("row_indexes", "site_id", "sites"),
    )
