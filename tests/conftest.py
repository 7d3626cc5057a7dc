"""Fixtures that keep every test on loopback and out of the user's own data."""

import asyncio
import gc
import os
import pickle
import signal
import socket
from functools import cache

import pytest
import typer
from hypothesis import settings
from sqlalchemy import Engine, create_engine
from sqlalchemy.util import LRUCache
from support.command import Command
from support.environment import make_safe, quickest_browser
from support.jobs import Processes
from support.postgres import TEMPLATE, Postgres
from support.web import Web

from arpent.db.workspace import open_workspace
from arpent.search.meaning.choice import ENGLISH_MODEL, NoModel, load_model

settings.register_profile("seeded", derandomize=True, deadline=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skipped test fails: {report.longrepr}"
    return report


def pytest_configure():
    os.environ["HF_ENDPOINT"] = "http://127.0.0.1:9"  # the hub's client reads it once, at import
    gc.set_threshold(20_000)  # as the command does
    # A suite that is started in the background ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Starts with the folders whose files take longest, so that no worker is left alone with one at the end."""
    slowest = (
        "tests/ui/web",
        "tests/jobs",
        "tests/ui",
        "tests/http",
        "tests/keywords",
        "tests/audits",
        "tests/harvests",
    )
    items.sort(key=lambda item: [not item.nodeid.startswith(folder) for folder in slowest])


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def safe_environment(tmp_path_factory):
    """For the fixtures that outlive a test, which are set up before `home`."""
    with pytest.MonkeyPatch.context() as patch:
        make_safe(patch, tmp_path_factory.mktemp("shared") / "home")
        yield


class _Statements(LRUCache):
    """SQLAlchemy's key starts with an engine's own dialect object, where the name of the dialect is enough."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


@pytest.fixture(scope="session", autouse=True)
def shared_by_engines():
    """Each command has a new engine, which would compile the same statements again, and connect again."""
    statements, kept = _Statements(5000), {}

    def sharing(url, **options):
        if url not in kept:
            engine = create_engine(url, **options)
            engine.update_execution_options(compiled_cache=statements)
            if url.get_backend_name() == "sqlite" or url.database == TEMPLATE:
                return engine
            # A new connection to PostgreSQL costs more than most commands, so a test's commands share theirs.
            while kept:
                Engine.dispose(kept.popitem()[1])
            kept[url], engine.dispose = engine, lambda: None
        return kept[url]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arpent.db.database.create_engine", sharing)
        yield


@pytest.fixture(scope="session", autouse=True)
def commands_built_once():
    """Typer would read the signature of every command at each call, which takes longer than most commands."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("typer.main.get_command", cache(typer.main.get_command))
        yield


@pytest.fixture(scope="module", autouse=True)
def parsing():
    """Pages are parsed in this process, since starting the parsers' own costs more than a small run.

    A module that wants the real processes overrides this fixture. A command in a process of its own has them.
    """

    async def call(parsers, function, *arguments):
        function, arguments = as_sent((function, arguments))
        return as_sent(function(*arguments))

    def as_sent(value):
        return pickle.loads(pickle.dumps(value))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arpent.crawler.parsers.Parsers.call", call)
        patch.setattr("arpent.crawler.parsers._Process.serve", lambda process: asyncio.sleep(0))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    make_safe(monkeypatch, tmp_path / "home")
    return tmp_path / "home"


@pytest.fixture
def browser(home, monkeypatch):
    """Turns the real browser on."""
    monkeypatch.setenv("ARPENT_BROWSER", quickest_browser())
    monkeypatch.setattr("arpent.core.limits.BROWSER_EMPTY_SECONDS", 1.5)


@pytest.fixture
def whole_browser(browser, monkeypatch):
    """The browser that a user has, for the tests of what it may reach."""
    monkeypatch.delenv("ARPENT_BROWSER")


@pytest.fixture
def encoder(home, monkeypatch):
    """Turns the real English model on, which `scripts/test` has fetched."""
    monkeypatch.setenv("ARPENT_EMBEDDINGS", ENGLISH_MODEL)
    try:
        return load_model(ENGLISH_MODEL, fetch=False)
    except NoModel as lack:
        pytest.skip(str(lack))


@pytest.fixture
def web():
    with Web() as web:
        yield web


@pytest.fixture
def site(web):
    """A site on a port of its own, reached directly."""
    return web.direct()


@pytest.fixture
def proxied(web, home, monkeypatch):
    """The web, with all requests sent through its proxy, so that `web.host(name)` is reached by that name."""
    for name, value in web.environment().items():
        monkeypatch.setenv(name, value)
    return web


@pytest.fixture(scope="session")
def postgres():
    if Postgres.binaries() is None:
        pytest.skip("PostgreSQL's binaries are not installed (on Debian: apt-get install postgresql)")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, home, monkeypatch):
    """Runs the test once on each database, by setting the environment."""
    if request.param == "postgresql":
        monkeypatch.setenv("ARPENT_DATABASE_URL", request.getfixturevalue("postgres").new_database(migrated=True))
    return request.param


@pytest.fixture
def empty_database(either_database, request, monkeypatch):
    """Either database, before any migration."""
    if either_database == "postgresql":
        monkeypatch.setenv("ARPENT_DATABASE_URL", request.getfixturevalue("postgres").new_database())


@pytest.fixture
def workspace(either_database):
    with open_workspace() as workspace:
        yield workspace


@pytest.fixture
def arpent(home, capsys, monkeypatch):
    return Command(capsys, monkeypatch)


@pytest.fixture
def processes(arpent, tmp_path):
    with Processes(tmp_path) as processes:
        yield processes


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("arpent.core.limits.QUICK_RETRY_DELAYS", (0, 0))


@pytest.fixture
def few_probes(monkeypatch):
    """For tests in which the prober is only meant to find nothing, or to find the usual."""
    monkeypatch.setattr("arpent.harvests.locate.leads.PROBES", ("docs.", "/docs", "help."))


@pytest.fixture
def closed_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
