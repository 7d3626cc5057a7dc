"""The pages that an unfinished harvest has read. A resumed one replays them in place of fetching.

The crawl takes its results in a fixed order, so the replay gives the same pages as an unbroken run.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b

from pydantic import ConfigDict, TypeAdapter

from arpent.core.errors import ArpentError
from arpent.db.threads import run_shielded
from arpent.harvests.crawl.visits import Visit
from arpent.harvests.models.manifests import ListedPage
from arpent.harvests.store.products import Harvest
from arpent.harvests.store.runs import find_visit, save_visits

_KEEP_SECONDS = 0.5


class Journal:
    def __init__(self, harvest: Harvest) -> None:
        self._harvest = harvest
        self._unsaved: dict[str, Visit] = {}
        self._saving = asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None

    async def visit(self, page: ListedPage, fetch: Callable[[ListedPage], Awaitable[Visit]]) -> Visit:
        if page.html is not None or page.markdown is not None:
            return await fetch(page)  # it costs no request
        key = blake2b(repr((page.url, page.sources)).encode(), digest_size=16).hexdigest()
        if self._harvest.resumed and (earlier := await run_shielded(self._find, key)):
            return earlier
        visit = await fetch(page)
        if visit.obstacle is None:  # what could not be seen deserves another try
            self._unsaved[key] = visit
            # The crawl commits nothing while one slow page holds up those behind it.
            self._timer = self._timer or asyncio.create_task(self._commit_soon())
        return visit

    async def commit(self) -> None:
        async with self._saving:
            visits, self._unsaved = self._unsaved, {}
            if visits:
                await run_shielded(self._save, visits)

    async def _commit_soon(self) -> None:
        await asyncio.sleep(_KEEP_SECONDS)
        self._timer = None
        with suppress(ArpentError):  # the run's next write meets the same fault, and reports it
            await self.commit()

    def _save(self, visits: dict[str, Visit]) -> None:
        packed = {}
        for key, visit in visits.items():
            with suppress(ValueError):  # text that JSON cannot hold is fetched again
                packed[key] = _form().dump_json((visit,))
        save_visits(self._harvest, packed)

    def _find(self, key: str) -> Visit | None:
        if packed := find_visit(self._harvest, key):
            with suppress(ValueError):  # another version of arpent wrote it
                return _form().validate_json(packed)[0]
        return None


@cache
def _form() -> TypeAdapter[tuple[Visit]]:
    """In a tuple, since pydantic takes no configuration for a dataclass itself."""
    return TypeAdapter(tuple[Visit], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
