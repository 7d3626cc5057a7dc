"""Gets a product its index where there is no queue: a little work is done at once, and more by another process.

Run as a module, this is that process.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import IO, cast

from arpent.core.errors import ArpentError, BusyError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.paging import chunks
from arpent.core.progress import OnProgress, Progress
from arpent.core.settings import read_settings
from arpent.db.database import Database
from arpent.db.leases import BEAT_SECONDS, take_lease
from arpent.db.workspace import Workspace
from arpent.harvests.searching.vector_index import Replaced, index_products, model_of, read_passages, store_passages
from arpent.harvests.store.search_index import Indexing, free_indexer
from arpent.search.meaning.choice import NoModel, load_model
from arpent.search.meaning.passages import Passage

# What one search does before it answers.
_FETCH_SECONDS = 5
_NEW_PASSAGES = 400
_READ_PASSAGES = 25_000
_PRODUCTS = 20


def catch_up(workspace: Workspace, products: Sequence[Indexing], on_progress: OnProgress) -> str:
    """Indexes the products or has them indexed. Gives the reason to show if some are not ready."""
    try:
        with indexer_lease(workspace, on_progress) as report:
            is_done = _fetch_briefly(workspace, products, on_progress) and _embed_few(workspace, products, report)
        if not is_done:
            _start_indexer(workspace, products)
    except NoModel as lack:
        return lack.message
    except (BusyError, Replaced):
        pass
    waiting = Message("The index for matching by meaning is being built in the background.")
    return sentences(waiting, CommandHint("`arpent docs index` waits for it."))


@contextmanager
def indexer_lease(workspace: Workspace, on_progress: OnProgress, *, by_force: bool = False) -> Iterator[OnProgress]:
    """Keeps a second process from doing the same work. What it gives reports progress, and renews the lease.

    Both raise `BusyError` when another has the lease, unless it is taken `by_force`.
    """
    name, renewed, ignored = f"indexer:{workspace.organisation}", time.monotonic(), (BusyError,) * by_force
    if by_force:
        free_indexer(workspace.database, name)
    lease = take_lease(workspace.database, name, name)

    def report(progress: Progress) -> None:
        nonlocal renewed
        if time.monotonic() > renewed + BEAT_SECONDS / 5:
            renewed = time.monotonic()
            with suppress(*ignored):
                lease.beat()
        on_progress(progress)

    try:
        yield report
    finally:
        lease.release()


def _fetch_briefly(workspace: Workspace, products: Sequence[Indexing], on_progress: OnProgress) -> bool:
    """Says whether the models were ready in time. A thread fetches them, since a dead network may not answer at all."""
    fetched: Future[None] = Future()

    def fetch() -> None:
        try:
            for name in names:
                load_model(name, fetch=True, on_progress=on_progress, after_slow_failure=False)
            fetched.set_result(None)
        except NoModel as lack:
            fetched.set_exception(lack)

    names = dict.fromkeys(model_of(workspace, each) for each in products)
    threading.Thread(target=fetch, daemon=True).start()
    return bool(wait([fetched], _FETCH_SECONDS).done) and fetched.result() is None


def _embed_few(workspace: Workspace, products: Sequence[Indexing], on_progress: OnProgress) -> bool:
    """Indexes products for as long as few of their passages are new. Says whether all are done."""
    from arpent.search.meaning.index import count_new

    read = new = 0
    for product in sorted(products, key=lambda each: each.pages)[:_PRODUCTS]:
        encoder, passages = load_model(model_of(workspace, product), fetch=False), list[Passage]()
        for some in chunks(read_passages(workspace.database, product, encoder), _NEW_PASSAGES + 1):
            read += len(some)
            new += count_new(workspace.database, workspace.organisation, encoder, some)
            if new > _NEW_PASSAGES or read > _READ_PASSAGES:
                return False
            passages += some
        store_passages(workspace, product, encoder, passages, on_progress)
    return len(products) <= _PRODUCTS


def _start_indexer(workspace: Workspace, products: Sequence[Indexing]) -> None:
    """Starts a process that outlives this one. It holds none of its streams, so a pipe ends when the search does."""
    settings = workspace.settings
    given = {"HOME": settings.home.absolute(), "DATABASE_URL": settings.database_url, "EMBEDDINGS": settings.embeddings}
    environment = os.environ | {f"ARPENT_{name}": str(value or "") for name, value in given.items()}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.IDLE_PRIORITY_CLASS
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(workspace.organisation)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
        start_new_session=True,
        creationflags=flags,
    )
    with suppress(OSError), cast(IO[bytes], process.stdin) as keys:
        keys.write("\n".join(each.key for each in products).encode())
    threading.Thread(target=process.wait, daemon=True).start()  # or a server that lasts would keep a zombie


def _run_indexer(organisation: int, keys: Sequence[str]) -> None:
    if sys.platform != "win32":
        os.nice(19)
    settings = read_settings()

    def stop_without_home(progress: Progress) -> None:
        if not (settings.database_url or settings.home.exists()):
            raise NotFoundError

    stop_without_home(Progress("starting"))
    workspace = Workspace(settings, Database(settings.home, settings.database_url), organisation)
    # The next search meets the same fault, and reports it.
    with suppress(ArpentError), indexer_lease(workspace, stop_without_home) as report:
        index_products(workspace, keys, report)
    workspace.database.close()


if __name__ == "__main__":
    _run_indexer(int(sys.argv[1]), sys.stdin.buffer.read().decode().split("\n"))
