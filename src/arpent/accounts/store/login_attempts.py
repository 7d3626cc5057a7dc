"""Recent attempts to log in. They are in the database, so that all servers count together and a restart resets none."""

import time
from dataclasses import dataclass

from sqlalchemy import delete, func, insert, select

from arpent.db.database import Database
from arpent.db.schema.accounts import login_attempts as attempts


@dataclass(frozen=True, slots=True)
class Attempts:
    """Each count includes the attempt `id`."""

    id: int
    on_name: int
    from_address: int
    on_name_from_address: int


def note_attempt(database: Database, name: str, address: str, seconds: float) -> Attempts:
    """It is committed before it is counted, so that guesses sent together cannot all be the first."""
    with database.write() as connection:
        connection.execute(delete(attempts).where(attempts.c.at < time.time() - seconds))
        noted = insert(attempts).values(name=name, address=address, at=time.time()).returning(attempts.c.id)
        id = connection.execute(noted).scalar_one()
    on_name, from_address = attempts.c.name == name, attempts.c.address == address
    count = func.count().filter
    counts = select(count(on_name), count(from_address), count(on_name & from_address))
    with database.read() as connection:
        return Attempts(id, *connection.execute(counts).one())


def withdraw_attempt(database: Database, id: int) -> None:
    with database.write() as connection:
        connection.execute(delete(attempts).where(attempts.c.id == id))


def forget_attempts(database: Database, name: str, address: str | None = None) -> None:
    where = [attempts.c.name == name] + ([] if address is None else [attempts.c.address == address])
    with database.write() as connection:
        connection.execute(delete(attempts).where(*where))
