"""Conditional requests. Every run keeps its responses; a refresh asks if each has changed, and replays it on a 304.

What reads a response cannot tell a replayed one, so an unchanged page or manifest still names the pages that it did.
"""

from collections.abc import MutableMapping
from dataclasses import replace
from hashlib import blake2b

from arpent.core.responses import Response
from arpent.core.spill_store import Keys, SpillStore
from arpent.db.threads import run_shielded
from arpent.harvests.store.products import Harvest
from arpent.harvests.store.responses import Headers, find_body, keep_responses, save_responses
from arpent.http.etags import if_none_match
from arpent.http.fetcher import Send
from arpent.http.headers import is_sendable
from arpent.http.transport import Request, Sink

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_UNSAVED_BYTES = 4_000_000
_ENTRY_BYTES = 1000  # about what its key and headers take
_PART = 64 * 1024


class Revalidation:
    def __init__(self, harvest: Harvest, earlier: MutableMapping[str, Headers], spill: SpillStore) -> None:
        """`earlier` is empty for a run that asks for everything again."""
        self._harvest, self._earlier = harvest, earlier
        self._asked: Keys[str] = spill.keys()  # without those that say they do not exist
        self._unsaved: dict[str, tuple[Headers, bytes | None]] = {}
        self._unsaved_bytes = 0

    async def exchange(self, url: str, request: Request, ask: Send) -> tuple[Response, float]:
        if request.body is not None or request.method or request.is_api:
            return await ask(request)
        key = blake2b(f"{url} {request.headers.get('Accept')}".encode(), digest_size=16).hexdigest()
        earlier, tap = self._earlier.get(key, {}), _Tap(request)
        conditions = _conditions(earlier)
        response, spent = await ask(replace(tap.request, headers={**request.headers, **conditions}))
        if response.status == 304 and conditions:
            if (body := await run_shielded(find_body, self._harvest, key)) is not None:
                self._asked.add(key)
                return _replayed(response, request, earlier, body), spent
            response, spent = await ask(tap.request)
        if response.status not in (404, 410):
            self._asked.add(key)
        if 200 <= response.status < 400:
            await self._keep(key, response, tap.body_of(response))
        return response, spent

    async def close(self, *, is_whole: bool) -> None:
        """After a whole run, what it did not ask for is no longer part of the product."""
        await self._commit()
        if is_whole and not self._harvest.resumed:
            await run_shielded(keep_responses, self._harvest, lambda key: key in self._asked)

    async def _keep(self, key: str, response: Response, body: bytes | None) -> None:
        # A broken server may send nothing under the page's own validator, and a 304 would replay that for ever.
        can_replay = body and response.status == 200 and _conditions(response.headers)
        headers = {name: value for name, value in response.headers.items() if name != "set-cookie"}
        self._unsaved[key] = (headers, body) if can_replay else ({}, None)
        if key in self._earlier:
            self._earlier[key] = {}  # if it is asked for twice, the body that is stored may be either one
        self._unsaved_bytes += len(body or b"") + _ENTRY_BYTES
        if self._unsaved_bytes > _UNSAVED_BYTES:
            await self._commit()

    async def _commit(self) -> None:
        unsaved, self._unsaved, self._unsaved_bytes = self._unsaved, {}, 0
        if unsaved:
            await run_shielded(save_responses, self._harvest, unsaved)


class _Tap:
    """Keeps a body that streams to its reader, as a sitemap's does."""

    def __init__(self, request: Request) -> None:
        self._open_sink = request.open_sink
        self._parts: list[bytes] = []
        self._wants_more = True
        self.request = replace(request, open_sink=self._open) if request.open_sink else request

    def body_of(self, response: Response) -> bytes | None:
        """None unless it is whole."""
        return (b"".join(self._parts) or response.body) if self._wants_more and not response.cut else None

    def _open(self, url: str) -> Sink:
        assert self._open_sink is not None
        sink, self._parts = self._open_sink(url), []

        def feed(part: bytes) -> bool:
            self._parts.append(part)
            self._wants_more = sink(part)
            return self._wants_more

        return feed


def _conditions(headers: Headers) -> dict[str, str]:
    given = {asked: headers[name].partition("\n")[0] for name, asked in _CONDITIONS.items() if headers.get(name)}
    if etag := given.get("If-None-Match"):
        given["If-None-Match"] = if_none_match(etag)
    return {name: value for name, value in given.items() if is_sendable(name, value)}


def _replayed(response: Response, request: Request, earlier: Headers, body: bytes) -> Response:
    if request.open_sink:
        sink = request.open_sink(response.url)
        all(sink(body[start : start + _PART]) for start in range(0, len(body), _PART))
    # A 304 may carry a server's default type, in place of the page's own.
    headers = {name: value for name, value in response.headers.items() if not name.startswith("content-")}
    return replace(response, status=200, headers=headers | dict(earlier), body=b"" if request.open_sink else body)
