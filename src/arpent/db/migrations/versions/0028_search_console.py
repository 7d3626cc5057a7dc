"""Sign-ins to Google, and the days of Search Console."""

import sqlalchemy as sa
from alembic import op

from arpent.db.migrations.columns import belongs, required

revision = "0028"
down_revision = "0027"


def upgrade() -> None:
    for name in ("google_accounts", "google_consents"):
        op.create_table(
            name,
            *required(sa.Integer, "organisation_id"),
            *required(sa.JSON, "secret"),
            *required(sa.Text, "created_at"),
            sa.PrimaryKeyConstraint("organisation_id", name=f"pk_{name}"),
            belongs(name, "organisation_id", "organisations"),
        )
    op.create_table(
        "console_properties",
        *required(sa.Integer, "id", "site_id"),
        *required(sa.Text, "name", "synced_at"),
        sa.PrimaryKeyConstraint("id", name="pk_console_properties"),
        sa.UniqueConstraint("site_id", "name", name="uq_console_properties_site_id_name"),
        belongs("console_properties", "site_id", "sites"),
    )
    op.create_table(
        "console_days",
        *required(sa.Integer, "property_id"),
        *required(sa.Text, "day"),
        *required(sa.BigInteger, "clicks", "impressions"),
        sa.Column("position", sa.Double),
        *required(sa.Boolean, "is_cut"),
        *required(sa.LargeBinary, "queries"),
        sa.PrimaryKeyConstraint("property_id", "day", name="pk_console_days"),
        belongs("console_days", "property_id", "console_properties"),
    )
    op.create_table(
        "console_pages",
        *required(sa.Integer, "property_id"),
        *required(sa.BigInteger, "key", "clicks", "impressions"),
        *required(sa.Text, "day", "url"),
        sa.Column("position", sa.Double),
        sa.PrimaryKeyConstraint("property_id", "key", "day", name="pk_console_pages"),
        belongs("console_pages", "property_id", "console_properties"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "scheduled_imports",
        *required(sa.Integer, "import_id"),
        sa.PrimaryKeyConstraint("import_id", name="pk_scheduled_imports"),
        belongs("scheduled_imports", "import_id", "keyword_imports"),
    )
