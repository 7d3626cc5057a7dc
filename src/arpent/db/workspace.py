"""What every action needs: the settings, the database, and the organisation on whose behalf it acts."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from arpent.core.errors import NotFoundError
from arpent.core.organisations import account_name
from arpent.core.settings import Settings, read_settings
from arpent.db.database import Database
from arpent.db.migrate import migrate
from arpent.db.organisations import organisation_id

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
            raise NotFoundError(f"There is no organisation named {organisation!r}.")
        yield Workspace(settings, database, found)
    finally:
        database.close()
