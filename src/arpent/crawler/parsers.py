"""Parsing beside fetching, on the machine's cores.

The standard library's pool is not used, because one dead process breaks all of it, a stuck one cannot be ended,
and it imports the user's script again.
"""

import asyncio
import logging
import os
import pickle
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Self, TypeVar, TypeVarTuple

from arpent.core import limits
from arpent.core.messages import Message
from arpent.crawler import parser_process
from arpent.crawler.parser_process import LENGTH

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_log = logging.getLogger(__name__)

_LOGGED_BYTES = 8000  # of what a dying process wrote
_MOST_PROCESSES = 4  # one event loop cannot fetch for more
_CALLS_EACH = 10  # sent ahead, so that a process never waits for the event loop
# By default glibc gives each page's memory back to the system, and the next page faults it in again.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(16 * 2**20), "MALLOC_MMAP_THRESHOLD_": str(8 * 2**20)}


class ParseFailed(Exception):
    """The call raised, ran too long, or killed its process."""

    def __init__(self, cause: str, traceback: str = "") -> None:
        super().__init__(cause)
        self.message, self.traceback = cause, traceback


class Parsers:
    def __init__(self, *preloaded: Callable[..., object], seconds: float = limits.PARSE_SECONDS) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        modules = [function.__module__ for function in preloaded]
        self._processes = [_Process(modules, seconds) for _ in range(min(cores, _MOST_PROCESSES))]
        self.capacity = len(self._processes) * _CALLS_EACH

    async def __aenter__(self) -> Self:
        self._tasks = [asyncio.create_task(process.serve()) for process in self._processes]
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def call(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        process = min(self._processes, key=lambda process: len(process.calls))
        try:
            result: T = await process.send(pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL))
        except ParseFailed as error:
            url = next((each.url for each in arguments if hasattr(each, "url")), "its input")
            _log.error("%s failed on %s: %s\n%s", function.__name__, url, error, error.traceback)
            raise
        return result


class _Process:
    """One process at a time. When it dies, the call that it was on fails and the rest go to its successor."""

    def __init__(self, modules: list[str], seconds: float) -> None:
        self.calls: deque[tuple[bytes, asyncio.Future[Any]]] = deque()
        self._modules, self._seconds = modules, seconds
        self._input: asyncio.StreamWriter | None = None
        self._called = asyncio.Event()
        self._stderr = ""  # the end of what the last process wrote there

    def send(self, call: bytes) -> asyncio.Future[Any]:
        future = asyncio.get_running_loop().create_future()
        self.calls.append((LENGTH.pack(len(call)) + call, future))
        if self._input is not None and not self._input.is_closing():
            self._input.write(self.calls[-1][0])
        self._called.set()
        return future

    async def serve(self) -> None:
        while True:
            try:
                with tempfile.TemporaryFile() as stderr:
                    await self._run_process(stderr)
                continue
            except TimeoutError:
                cause = Message("parsing it took over {seconds} s", seconds=f"{self._seconds:g}")
            except asyncio.IncompleteReadError:
                cause = Message("the parser's process died on it")
            except Exception as error:  # noqa: BLE001 - if this loop ended, every call would wait for ever
                detail = getattr(error, "strerror", None) or type(error).__name__
                cause = Message("the parser's process failed ({cause})", cause=detail)
            await self._until_called()
            self._settle(None, cause, self._stderr)

    async def _run_process(self, stderr: IO[bytes]) -> None:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", parser_process.__name__, *self._modules),
            stdin=pipe,
            stdout=pipe,
            stderr=stderr,
            env=os.environ | _KEEP_MEMORY | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent alone
        )
        assert process.stdin is not None and process.stdout is not None
        try:
            self._input = process.stdin
            if self.calls:
                self._input.write(b"".join(call for call, _ in self.calls))
            while True:
                if not self.calls:
                    await self._until_called()
                    if process.stdout.at_eof():
                        return  # it died while idle, which is no call's fault
                async with asyncio.timeout(self._seconds):
                    (size,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
                    self._settle(*pickle.loads(await process.stdout.readexactly(size)))
        finally:
            self._input = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
            stderr.seek(max(stderr.seek(0, os.SEEK_END) - _LOGGED_BYTES, 0))
            self._stderr = stderr.read().decode(errors="replace")

    async def _until_called(self) -> None:
        while not self.calls:
            self._called.clear()
            await self._called.wait()

    def _settle(self, result: object, cause: str | None, traceback: str) -> None:
        _, future = self.calls.popleft()
        if not future.done():
            future.set_exception(ParseFailed(cause, traceback)) if cause else future.set_result(result)
