"""The one event loop of the process, on a thread of its own.

All runs share it, and so share each host's pacing; and a caller that has a loop of its own, such as a notebook,
can still call in.
"""

import asyncio
import atexit
import concurrent.futures
import sys
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_TIDY_SECONDS = 3.0
_THREADS = 64  # name lookups block a thread each, and must not keep commits waiting
_starting = threading.Lock()


def run(work: Coroutine[Any, Any, T]) -> T:
    """Wait for the result. Ctrl-C cancels the work, and gives it a moment to commit what it has."""
    ended = threading.Event()

    async def watched() -> T:
        try:
            return await work
        finally:
            ended.set()

    with _starting:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(watched(), loop)
    try:
        while not concurrent.futures.wait([future], timeout=0.2).done:
            pass  # an endless wait would miss a Ctrl-C that reaches another thread
        return future.result()
    except KeyboardInterrupt:
        future.cancel()
        ended.wait(_TIDY_SECONDS)
        raise


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop: asyncio.AbstractEventLoop
    if sys.platform == "win32":
        loop = asyncio.ProactorEventLoop()  # a notebook makes the default one that cannot start a process
    else:
        import uvloop

        loop = uvloop.new_event_loop()
    loop.set_default_executor(concurrent.futures.ThreadPoolExecutor(_THREADS))
    thread = threading.Thread(target=loop.run_forever, name="arpent", daemon=True)
    thread.start()
    atexit.register(_stop, loop, thread)
    return loop


def _stop(loop: asyncio.AbstractEventLoop, thread: threading.Thread) -> None:
    """Stops the loop at exit: uvloop crashes if a timer or a socket wakes it once the interpreter is gone."""
    _loop.cache_clear()  # a later exit handler would wait for ever on a loop that has stopped
    loop.call_soon_threadsafe(loop.stop)
    thread.join(_TIDY_SECONDS)
