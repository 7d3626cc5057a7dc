"""A throwaway PostgreSQL server, from the installed binaries."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing
from functools import cached_property
from pathlib import Path

import psycopg

from arpent.db.database import Database
from arpent.db.migrate import migrate
from arpent.db.queue import create_queue_tables

TEMPLATE = "migrated"
_KEPT = 4  # databases, of which no test uses more
# A test that stops the server at once needs the write-ahead log, but no more of it than that.
_SETTINGS = "fsync=off autovacuum=off jit=off full_page_writes=off wal_level=minimal max_wal_senders=0 max_wal_size=64"


def _memory():
    """A folder in memory, if there is a roomy one: copying a database there takes a third of the CPU."""
    folder = Path("/dev/shm")
    return folder if folder.is_dir() and shutil.disk_usage(folder).free > 2**31 else None


class Postgres:
    @staticmethod
    def binaries():
        on_path = shutil.which("initdb")
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        return debian[-1].parent if debian else Path(on_path).resolve().parent if on_path else None

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="arpent-postgres-", dir=_memory()))
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._numbers = itertools.count()
        self._run("initdb", "-D", "data", "-U", "arpent", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' " + " ".join(f"-c {each}" for each in _SETTINGS.split())
        self._run("pg_ctl", "start", "-D", "data", "-w", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self, *, migrated=False):
        number = next(self._numbers)
        if number >= _KEPT:
            self._execute(f"DROP DATABASE IF EXISTS test{number - _KEPT} WITH (FORCE)")
        self._create(f"test{number}", self._migrated if migrated else "template1")
        return self._url(f"test{number}")

    @cached_property
    def _migrated(self):
        self._create(TEMPLATE, "template1")
        with closing(Database(self._folder, self._url(TEMPLATE))) as database:
            migrate(database)
            create_queue_tables(database)
        return TEMPLATE

    def _create(self, name, template):
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _url(self, name):
        return f"postgresql://arpent@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self.binaries() / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)
