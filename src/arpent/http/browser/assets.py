"""The scripts and styles that a site's pages share, each fetched once."""

import asyncio
import re
from dataclasses import replace

from arpent.core import limits
from arpent.core.responses import Response
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request

_LASTING = re.compile(r"max-age=0*[1-9]|immutable")


class Assets:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._kept: dict[str, Response] = {}  # the last used comes last
        self._coming: dict[str, asyncio.Task[Response]] = {}
        self._bytes = 0

    async def get(self, url: str, request: Request, *, is_code: bool, is_foreign: bool) -> Response:
        if url in self._kept:
            self._kept[url] = self._kept.pop(url)
            return self._kept[url]
        if not is_code:  # data may differ for each page that asks
            return await self._fetch(url, request, is_code, is_foreign)
        if url not in self._coming:
            self._coming[url] = asyncio.create_task(self._fetch(url, request, is_code, is_foreign))
            self._coming[url].add_done_callback(lambda _: self._coming.pop(url))
        return await asyncio.shield(self._coming[url])

    async def close(self) -> None:
        for task in self._coming.values():
            task.cancel()
        await asyncio.gather(*self._coming.values(), return_exceptions=True)

    async def _fetch(self, url: str, request: Request, is_code: bool, is_foreign: bool) -> Response:
        response = await self._fetcher.get_once(url, request)
        rules = response.headers.get("cache-control", "").lower()
        lasts = 200 <= response.status < 400 and "no-store" not in rules and (is_code or _LASTING.search(rules))
        # A tracker that is down must not hold up every page; the site's own script gets another chance.
        if (lasts or (is_code and is_foreign and not response.ok)) and url not in self._kept:
            headers = {name: value for name, value in response.headers.items() if name != "set-cookie"}
            self._kept[url] = replace(response, headers=headers)
            self._bytes += len(response.body)
            while self._bytes > limits.BROWSER_CACHE_BYTES:
                self._bytes -= len(self._kept.pop(next(iter(self._kept))).body)
        return response
