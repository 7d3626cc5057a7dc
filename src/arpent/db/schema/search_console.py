"""An organisation's sign-in to Google, and the days that Search Console gave of its sites."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from arpent.db.schema.base import belongs_to, metadata


def _secret_table(name: str) -> Table:
    return Table(
        name,
        metadata,
        belongs_to("organisation", primary_key=True),
        Column("secret", JSON, nullable=False),
        Column("created_at", Text, nullable=False),
    )


google_accounts = _secret_table("google_accounts")
google_consents = _secret_table("google_consents")  # a sign-in that is under way

console_properties = Table(
    "console_properties",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("site"),
    Column("name", Text, nullable=False),
    Column("synced_at", Text, nullable=False),  # empty until a sync has ended
    UniqueConstraint("site_id", "name"),
)


def _of_property() -> Column[int]:
    return Column("property_id", Integer, ForeignKey("console_properties.id", ondelete="CASCADE"), primary_key=True)


console_days = Table(
    "console_days",
    metadata,
    _of_property(),
    Column("day", Text, primary_key=True),
    Column("clicks", BigInteger, nullable=False),
    Column("impressions", BigInteger, nullable=False),
    Column("position", Double),
    Column("is_cut", Boolean, nullable=False),
    Column("queries", LargeBinary, nullable=False),  # the day's rows as compressed JSON, which only a sync reads
)

console_pages = Table(
    "console_pages",
    metadata,
    _of_property(),
    Column("key", BigInteger, primary_key=True),
    Column("day", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("clicks", BigInteger, nullable=False),
    Column("impressions", BigInteger, nullable=False),
    Column("position", Double),
    sqlite_with_rowid=False,
)

# The imports that a schedule made, of which only the last few are kept.
scheduled_imports = Table(
    "scheduled_imports",
    metadata,
    Column("import_id", Integer, ForeignKey("keyword_imports.id", ondelete="CASCADE"), primary_key=True),
)
