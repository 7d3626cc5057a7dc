"""Organisations, and what every action needs: the settings, the database, and the organisation that it acts for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from sqlalchemy import delete, func, select

from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.organisations import Organisation, account_name
from arpent.core.settings import Settings, read_settings
from arpent.db.database import Database, insert_into
from arpent.db.migrate import migrate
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


_chosen: ContextVar[str | None] = ContextVar("organisation", default=None)


@dataclass(frozen=True, slots=True)
class Workspace:
    settings: Settings
    database: Database
    organisation: int


@contextmanager
def acting_for(organisation: str) -> Iterator[None]:
    """Workspaces opened in this block are that organisation's, whatever the settings say."""
    token = _chosen.set(organisation)
    try:
        yield
    finally:
        _chosen.reset(token)


@contextmanager
def open_workspace(organisation: str | None = None, **overrides: object) -> Iterator[Workspace]:
    """With no `organisation`, that of the settings. `overrides` are settings, by their names in `Settings`."""
    settings = read_settings(**overrides)
    organisation = next(name for name in (organisation, _chosen.get(), settings.org) if name is not None)
    database = Database(settings.home, settings.database_url)
    try:
        migrate(database)
        found = organisation_id(database, account_name(organisation))
        if found is None:
            raise NotFoundError(Message("There is no organisation named {name}.", name=repr(organisation)))
        yield Workspace(settings, database, found)
    finally:
        database.close()
