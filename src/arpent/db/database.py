"""A connection to SQLite or PostgreSQL, and the one place where their errors become messages."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import lru_cache
from importlib import import_module
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy import URL, Connection, Engine, Executable, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError

from arpent.core.errors import InputError, StorageError
from arpent.core.files import expanded
from arpent.core.messages import Message, sentences
from arpent.core.text import one_line
from arpent.db.home import create_private, make_private

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

QUEUE_SCHEMA = "queue"  # of DBOS's tables on PostgreSQL. On SQLite they stand beside the others
_FILE = "arpent.sqlite3"
_OLDEST_SQLITE = (3, 35)  # for RETURNING and DROP COLUMN
_MANY = 50  # rows, from which compiling a statement afresh pays
_LOCK_SECONDS = 60
_RESTART_SECONDS = 60
IDLE_SECONDS = 20
_WIPE_SECONDS = 0.25  # that writers are held up while readers leave the write-ahead log
_WIPE_AGAIN_SECONDS = 2
_PASSING_STATES = ("08", "57P", "40", "25P03")  # connection lost; server stopping or starting; deadlock; idle too long
_KEEP_ALIVE = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}  # the system waits for hours


class DatabaseAway(StorageError):
    """PostgreSQL does not answer now, and may in a moment."""


class Database:
    def __init__(self, home: Path, url: str | None = None) -> None:
        self._writer: AbstractContextManager[object]
        self._home = expanded(home)
        self._wipe_at: float | None = None  # when to try again to empty the write-ahead log
        make_private(self._home)
        if url:
            self.engine = _postgresql(url)
            place = self.engine.url.set(drivername="postgresql", query={}).render_as_string()
            self._writer = nullcontext()
        else:
            self.engine = _sqlite(self._home)
            place = str(self.engine.url.database)
            self._writer = threading.Lock()  # SQLite has one writer, and its own waiting is by polling
        self.name = Message("The database {place}", place=place)
        self.setting = "ARPENT_DATABASE_URL" if url else "ARPENT_HOME"

    def close(self) -> None:
        if self._wipe_at is not None:
            self.wipe_log()
        self.engine.dispose()
        make_private(self._home)  # the demo's folders are written as any harvest's are

    def wipe_log(self) -> None:
        """Empties SQLite's write-ahead log, which keeps what was erased. If it is in use, a later write tries again."""
        if self.engine.dialect.name != "sqlite":
            return
        self._wipe_at = time.monotonic() + _WIPE_AGAIN_SECONDS
        file = self.engine.url.database or ""
        with suppress(sqlite3.Error), self._writer, closing(sqlite3.connect(file, _WIPE_SECONDS)) as connection:
            is_busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            if not is_busy:
                self._wipe_at = None

    def wipe_free_pages(self) -> None:
        """Rewrites SQLite's file without its free pages. With no room on the disk for that, it stays as it is."""
        if self.engine.dialect.name != "sqlite":
            return
        file = self.engine.url.database or ""
        with suppress(sqlite3.Error), self._writer, closing(sqlite3.connect(file, _LOCK_SECONDS)) as connection:
            connection.execute("VACUUM")
        self.wipe_log()

    def rows(self, query: Executable) -> Sequence[Any]:
        """Gives all the rows of one query."""
        with self.read() as connection:
            return connection.execute(query).all()

    def execute(self, statement: Executable) -> None:
        """Commits one statement."""
        with self.write() as connection:
            connection.execute(statement)

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def write(self) -> Iterator[Connection]:
        # IMMEDIATE, because SQLite does not wait for a lock that it takes in the middle of a transaction.
        with self._writer, self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection
        if self._wipe_at is not None and time.monotonic() > self._wipe_at:
            self.wipe_log()

    @contextmanager
    def write_briefly(self) -> Iterator[Connection]:
        """For rows that a successor needs: a writer that is paused or cut off half-way loses its locks."""
        with self.write() as connection:
            if connection.dialect.name == "postgresql":
                connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'")
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                if connection.dialect.name == "sqlite":
                    connection.exec_driver_sql(begin)
                yield connection
        except IntegrityError:
            raise  # our own bug, not the storage's
        except DBAPIError as error:
            raise self.explained(error) from error

    def _is_passing(self, error: DBAPIError) -> bool:
        if state := getattr(error.orig, "sqlstate", None):
            return bool(state.startswith(_PASSING_STATES))
        return self.engine.dialect.name == "postgresql" and isinstance(error, OperationalError)  # no connection

    def explained(self, error: DBAPIError) -> StorageError:
        """Turns a driver's error into one that names the cause and the way out."""
        cause = one_line(str(error.orig).strip().partition("\n")[0]).rstrip(".")
        code = getattr(error.orig, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or getattr(error.orig, "sqlstate", "") == "53100":
            way_out = Message("Its disk is full or failing: free some space, then run the same command again.")
        elif code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            way_out = Message("Make it and its folder writable, or set ARPENT_HOME to another folder.")
        elif code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
            fault = Message("{database} is damaged ({cause}).", database=self.name, cause=cause)
            return StorageError(sentences(fault, Message("Restore it from a backup, or move it away to start afresh.")))
        elif code.startswith("SQLITE_BUSY"):
            way_out = Message("Another program holds it: close that one, then run the same command again.")
        else:
            way_out = Message("Check {name} and what it names, then run the same command again.", name=self.setting)
        fault = Message("{database} cannot be used: {cause}.", database=self.name, cause=cause)
        kind = DatabaseAway if self._is_passing(error) else StorageError
        return kind(sentences(fault, way_out, Message("What was stored is kept.")))


def sqlite_file(home: Path) -> Path:
    return expanded(home).resolve() / _FILE


def retry_on_disconnect(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Call again until a restarting database is back. Calling the function twice must do no harm."""
    deadline = None
    while True:
        try:
            return function(*arguments)
        except DatabaseAway:
            deadline = deadline or time.monotonic() + _RESTART_SECONDS
            if time.monotonic() > deadline:
                raise
            time.sleep(0.5)


def insert_into(connection: Connection, table: Table) -> Any:
    """An INSERT that can take ON CONFLICT."""
    return _insert(connection.dialect.name, table)


def _insert(dialect: str, table: Table) -> Any:
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


def upsert(
    connection: Connection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    changing: Sequence[str],
    unique: Sequence[str] = (),
) -> None:
    """Insert rows. One that exists, by `unique` or else by its primary key, gets its `changing` columns updated."""
    if rows:
        execute_many(connection, table, _upsert(connection.dialect.name, table, (*changing,), (*unique,)), rows)


@lru_cache(maxsize=256)
def _upsert(dialect: str, table: Table, changing: tuple[str, ...], unique: tuple[str, ...]) -> Any:
    """Building the statement takes longer than storing a few rows with it."""
    statement = _insert(dialect, table)
    if not changing:
        return statement.on_conflict_do_nothing()
    changes = {name: statement.excluded[name] for name in changing}
    return statement.on_conflict_do_update(index_elements=unique or table.primary_key.columns, set_=changes)


def execute_many(connection: Connection, table: Table, statement: Any, rows: Sequence[Mapping[str, Any]]) -> None:
    """Runs an INSERT for each row. SQLAlchemy would take longer over the values than SQLite does to store them."""
    dialect = connection.dialect
    if dialect.name != "sqlite" or len(rows) < _MANY:
        connection.execute(statement, rows)
        return
    compiled = statement.compile(dialect=dialect, column_keys=list(rows[0]))
    columns: list[Iterable[Any]] = []
    for name in compiled.positiontup:
        values = map(itemgetter(name), rows)
        convert = table.c[name].type.dialect_impl(dialect).bind_processor(dialect)
        columns.append(map(convert, values) if convert else values)
    connection.exec_driver_sql(compiled.string, list(zip(*columns, strict=True)))


def _postgresql(text: str) -> Engine:
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError("ARPENT_DATABASE_URL must look like postgresql://host/name. Unset it for SQLite.")
    if "@" in f"{url.host}{url.database}":  # the rest of the password would be shown as the name of a host
        raise InputError("ARPENT_DATABASE_URL has a second @. In a password, write that sign as %40.")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            max_overflow=-1,
            connect_args={"connect_timeout": 10, "client_encoding": "utf8", **_KEEP_ALIVE},
        )
    except ImportError:
        raise InputError("PostgreSQL needs an extra: pip install 'arpent[postgres]'") from None
    except ArgumentError as error:
        raise InputError(f"ARPENT_DATABASE_URL cannot be used: {error}") from None


def _sqlite(home: Path) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, oldest = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, _OLDEST_SQLITE))
        raise StorageError(
            f"This Python has SQLite {found}, and arpent needs {oldest} or later. Install a newer Python, "
            "or set ARPENT_DATABASE_URL to a PostgreSQL database."
        )
    try:
        home.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StorageError(
            f"The data folder {home} cannot be made: {cause}. Set ARPENT_HOME to a folder that you can write to."
        ) from None
    create_private(sqlite_file(home))
    engine = create_engine(
        URL.create("sqlite", database=str(sqlite_file(home))),
        hide_parameters=True,  # an error would repeat a job's secrets
        max_overflow=-1,
        pool_use_lifo=True,  # taken in turn, every connection would fill its own cache
        # The level is for DBOS, which leaves it to the driver to begin a transaction.
        connect_args={"timeout": _LOCK_SECONDS, "isolation_level": "IMMEDIATE"},
        execution_options={"schema_translate_map": {QUEUE_SCHEMA: None}},
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # The switch to WAL ignores the busy timeout when several processes open a new file together.
    for attempts_left in reversed(range(100)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or not attempts_left:
                raise
            time.sleep(0.05)
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # a job's secrets must not linger in free space
    connection.execute("PRAGMA cache_size = -8000")  # KiB, for each connection of the pool
    # SQLite's own lower() knows only ASCII.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)
