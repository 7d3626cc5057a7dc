"""The SQL of users, their sessions and tokens, and recent attempts to log in."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, delete, func, insert, or_, select, update

from arpent.accounts.models import Role, Token, User
from arpent.core.clock import now
from arpent.db.database import Database, insert_into
from arpent.db.schema.accounts import login_attempts as attempts
from arpent.db.schema.accounts import sessions, tokens, users
from arpent.db.schema.base import organisations

_USERS = select(
    users.c.id, users.c.name, users.c.organisation_id, organisations.c.name, users.c.created_at, users.c.role
).join_from(users, organisations)


def has_users(database: Database) -> bool:
    return bool(database.rows(select(users.c.id).limit(1)))


def read_users(database: Database) -> list[User]:
    return _users(database, _USERS.order_by(organisations.c.name, users.c.name))


def find_user(database: Database, name: str) -> tuple[User, str] | None:
    """Gives the user of that name, with the hash of the password."""
    rows = database.rows(_USERS.add_columns(users.c.password_hash).where(users.c.name == name))
    return (_user(rows[0]), rows[0].password_hash) if rows else None


def user_of_session(database: Database, digest: str) -> User | None:
    query = _USERS.join(sessions).where(sessions.c.digest == digest, sessions.c.expires_at > time.time())
    return next(iter(_users(database, query)), None)


def user_of_token(database: Database, digest: str) -> User | None:
    is_valid = or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > now())
    return next(iter(_users(database, _USERS.join(tokens).where(tokens.c.digest == digest, is_valid))), None)


def insert_user(database: Database, organisation: int, name: str, password_hash: str, role: Role) -> bool:
    """Stores a user. False if the name is taken."""
    row = {"organisation_id": organisation, "name": name, "password_hash": password_hash, "created_at": now()}
    with database.write() as connection:
        statement = insert_into(connection, users).values(role=role, **row).on_conflict_do_nothing()
        return connection.scalar(statement.returning(users.c.id)) is not None


def replace_password(database: Database, user: User, password_hash: str) -> None:
    """Changes the password, and ends the user's sessions."""
    with database.write() as connection:
        connection.execute(update(users).where(users.c.id == user.id).values(password_hash=password_hash))
        connection.execute(delete(sessions).where(sessions.c.user_id == user.id))


def replace_role(database: Database, user: User, role: Role) -> bool:
    """False if the organisation would have no owner."""
    with database.write() as connection:
        if role != Role.OWNER and Role.OWNER not in _others_roles(connection, user):
            return False
        connection.execute(update(users).where(users.c.id == user.id).values(role=role))
    return True


def delete_user(database: Database, user: User, *, even_if_alone: bool) -> bool:
    """False if the organisation would have no owner. `even_if_alone` lets its only user go."""
    with database.write() as connection:
        others = _others_roles(connection, user)
        if Role.OWNER not in others and (others or not even_if_alone):
            return False
        connection.execute(delete(users).where(users.c.id == user.id))
    return True


def _others_roles(connection: Connection, user: User) -> set[str]:
    """Locks the organisation first, so that two owners cannot remove each other at the same moment."""
    organisation = select(organisations.c.id).where(organisations.c.id == user.organisation)
    connection.execute(organisation.with_for_update(key_share=True))
    others = users.c.organisation_id == user.organisation, users.c.id != user.id
    return set(connection.scalars(select(users.c.role).where(*others)))


def insert_session(database: Database, user: User, password_hash: str, digest: str, seconds: float) -> bool:
    """Stores a session. False if the user was removed, or given another password, while this one was being checked."""
    unchanged = select(users.c.id).where(users.c.id == user.id, users.c.password_hash == password_hash)
    with database.write() as connection:
        if connection.scalar(unchanged.with_for_update()) is None:
            return False
        connection.execute(delete(sessions).where(sessions.c.expires_at <= time.time()))
        connection.execute(insert(sessions).values(digest=digest, user_id=user.id, expires_at=time.time() + seconds))
    return True


def delete_session(database: Database, digest: str) -> None:
    database.execute(delete(sessions).where(sessions.c.digest == digest))


def insert_token(database: Database, user: User, digest: str, label: str, expires_at: str | None) -> Token:
    created_at = now()
    row = {"user_id": user.id, "digest": digest, "label": label, "created_at": created_at, "expires_at": expires_at}
    with database.write() as connection:
        id = connection.execute(insert(tokens).values(row).returning(tokens.c.id)).scalar_one()
    return Token(id, user.name, label, created_at, expires_at)


def read_tokens(database: Database) -> list[Token]:
    query = select(tokens.c.id, users.c.name, tokens.c.label, tokens.c.created_at, tokens.c.expires_at)
    return [Token(*row) for row in database.rows(query.join_from(tokens, users).order_by(tokens.c.id))]


def delete_token(database: Database, token: Token) -> None:
    database.execute(delete(tokens).where(tokens.c.id == token.id))


def _users(database: Database, query: Select[int, str, int, str, str, str]) -> list[User]:
    return [_user(row) for row in database.rows(query)]


def _user(row: Sequence[Any]) -> User:
    id, name, organisation, organisation_name, created_at, role = row[:6]
    return User(id, name, organisation, organisation_name, created_at, Role(role))


@dataclass(frozen=True, slots=True)
class LoginAttempts:
    """Recent attempts, `id` included. They are stored, so that all servers count together, across restarts."""

    id: int
    on_name: int
    from_address: int
    on_name_from_address: int


def note_attempt(database: Database, name: str, address: str, seconds: float) -> LoginAttempts:
    """Records an attempt and then counts it, so that guesses sent together cannot all be the first."""
    with database.write() as connection:
        connection.execute(delete(attempts).where(attempts.c.at < time.time() - seconds))
        noted = insert(attempts).values(name=name, address=address, at=time.time()).returning(attempts.c.id)
        id = connection.execute(noted).scalar_one()
    on_name, from_address = attempts.c.name == name, attempts.c.address == address
    count = func.count().filter
    counts = select(count(on_name), count(from_address), count(on_name & from_address))
    return LoginAttempts(id, *database.rows(counts)[0])


def withdraw_attempt(database: Database, id: int) -> None:
    database.execute(delete(attempts).where(attempts.c.id == id))


def forget_attempts(database: Database, name: str, address: str | None = None) -> None:
    where = [attempts.c.name == name] + ([] if address is None else [attempts.c.address == address])
    database.execute(delete(attempts).where(*where))
