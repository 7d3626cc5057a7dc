"""Runs that may outlast a call. Clients give up after about a minute, so a call answers before, and the run goes on."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Annotated

from pydantic import Field

from arpent.core import limits
from arpent.core.errors import BusyError
from arpent.core.progress import OnProgress, Progress
from arpent.tabular.export.json import to_json

WaitSeconds = Annotated[float, Field(ge=0, le=3600, description="How long to wait before answering `running`.")]
WAIT_SECONDS = 45

_GOES_ON = "It goes on. Call this tool again with the same arguments to wait for the result."


class Runs:
    def __init__(self) -> None:
        self._runs: dict[Hashable, _Run] = {}

    async def wait_for(self, key: Hashable, work: Callable[[OnProgress], dict[str, object]], seconds: float) -> str:
        """Starts the work, unless an earlier call with the same key has and has not had its result."""
        if key not in self._runs:
            if sum(not run.result.done() for run in self._runs.values()) >= limits.TOOL_RUNS:
                raise BusyError(f"{limits.TOOL_RUNS} runs are going on, which is the limit. Wait for one to end.")
            self._runs[key] = _Run(work)
        run = self._runs[key]
        await asyncio.wait([run.result], timeout=seconds)
        if not run.result.done():
            at = run.progress
            return to_json(
                {"state": "running", "phase": at.phase, "done": at.done, "total": at.total, "next": _GOES_ON}
            )
        if self._runs.get(key) is run:
            del self._runs[key]
        return to_json({"state": "done", **run.result.result()})


class _Run:
    def __init__(self, work: Callable[[OnProgress], dict[str, object]]) -> None:
        self.progress = Progress("starting")
        future: Future[dict[str, object]] = Future()
        self.result = asyncio.wrap_future(future)

        def perform() -> None:
            try:
                future.set_result(work(self._note))
            except Exception as error:  # noqa: BLE001 - raised again in the call that waits
                future.set_exception(error)

        # It must not hold up the exit when the client leaves. The same call resumes it later.
        threading.Thread(target=perform, daemon=True).start()

    def _note(self, progress: Progress) -> None:
        if not progress.notice:
            self.progress = progress
