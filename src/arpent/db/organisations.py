"""Who owns what is stored."""

from sqlalchemy import delete, func, select

from arpent.core.organisations import Organisation
from arpent.db.database import Database, insert_into
from arpent.db.queue import delete_jobs, delete_schedules
from arpent.db.schema.accounts import users
from arpent.db.schema.audit import sites
from arpent.db.schema.base import organisations
from arpent.db.schema.docs import products
from arpent.db.schema.jobs import jobs, schedules


def organisation_id(database: Database, name: str) -> int | None:
    rows = database.rows(select(organisations).where(organisations.c.name == name))
    return rows[0].id if rows else None


def read_organisations(database: Database) -> list[Organisation]:
    counts = (
        select(func.count()).where(table.c.organisation_id == organisations.c.id).scalar_subquery()
        for table in (users, sites, products)
    )
    return [Organisation(*row) for row in database.rows(select(organisations, *counts).order_by("name"))]


def insert_organisation(database: Database, name: str) -> bool:
    """False if the name is taken."""
    with database.write() as connection:
        statement = insert_into(connection, organisations).values(name=name).on_conflict_do_nothing()
        return connection.scalar(statement.returning(organisations.c.id)) is not None


def delete_organisation(database: Database, id: int) -> None:
    with database.write() as connection:
        delete_jobs(connection, jobs.c.organisation_id == id)
        delete_schedules(connection, schedules.c.organisation_id == id)
        connection.execute(delete(organisations).where(organisations.c.id == id))
