"""What both jobs share."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from arpent.core.messages import from_stored, to_stored

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class MessageText(TypeDecorator[Any]):
    """A text column that gives a `Message` back as it was written."""

    impl: Any = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return to_stored(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return from_stored(value)


class MessageJSON(MessageText):
    """A JSON column that does the same for the messages within it."""

    impl = JSON
    cache_ok = True


def belongs_to(owner: str, *, primary_key: bool = False, index: bool = False) -> Column[int]:
    """The id of a row in the owner's table, with which this row is deleted."""
    key = ForeignKey(f"{owner}s.id", ondelete="CASCADE")
    return Column(f"{owner}_id", Integer, key, nullable=False, primary_key=primary_key, index=index)


organisations = Table(
    "organisations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
)

claims = Table(
    "claims",
    metadata,
    Column("name", Text, primary_key=True),
    Column("token", Text, nullable=False),
    Column("job_id", Integer),  # null for a command
    Column("machine", Text, nullable=False),
    Column("pid", BigInteger, nullable=False),
    Column("beat", Double, nullable=False),
)
