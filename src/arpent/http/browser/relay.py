"""Answers one tab's requests through the product's fetcher.

A guarded proxy would see only the host of an HTTPS request, and so could apply neither robots.txt, pacing nor size
limits. The price is that a site sees the fetcher's TLS handshake and not Chromium's. Requests are taken from the
DevTools protocol, since Playwright's `route()` hides redirect hops and waives CORS.
"""

import asyncio
import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.responses import Hop, Response
from arpent.core.urls import host_of, normalise, registrable_domain
from arpent.http.browser.assets import Assets
from arpent.http.credentials import secured
from arpent.http.fetcher import Fetcher
from arpent.http.headers import BROWSER, is_sendable
from arpent.http.transport import Request

# The kinds of request that are made, each with its Sec-Fetch-Dest and Sec-Fetch-Mode, which Chromium adds too late.
_KINDS = {
    "Document": ("document", "navigate"),
    "Script": ("script", "no-cors"),
    "Stylesheet": ("style", "no-cors"),
    **dict.fromkeys(("XHR", "Fetch", "Preflight", "Other"), ("empty", "cors")),
}
_METHODS = ("GET", "HEAD", "POST", "OPTIONS")
_SET_BY_THE_FETCHER = ("user-agent", "sec-ch-ua", "accept-encoding", "content-length", "host")
_OF_THE_WIRE = ("content-encoding", "content-length", "transfer-encoding", "content-disposition")

Event = dict[str, Any]


class Relay:
    def __init__(
        self, fetcher: Fetcher, assets: Assets, url: str, first: Response | None, is_block: Callable[[Response], bool]
    ) -> None:
        self.document: Response | None = None  # the last that the tab itself was given
        self.is_blocked = False  # that document is a refusal
        self.dead_end: Response | None = None  # where the tab was then sent in vain: a file, or an address that failed
        self.hops: list[Hop] = []
        self.lost = ""  # the first script or data that the page could not have, and why
        self.pending: dict[asyncio.Task[None], float] = {}  # with the time at which each began
        self.last_answer = time.monotonic()
        self._fetcher, self._assets, self._first, self._is_block = fetcher, assets, first, is_block
        self._domain = registrable_domain(host_of(url))
        self._requests = self._documents = 0
        self._error: BaseException | None = None
        self._is_closed = False

    async def attach(self, session: CDPSession, frame: str) -> None:
        def take(event: Event) -> None:
            if not self._is_closed:
                task = asyncio.create_task(self._answer(session, event, event["frameId"] == frame))
                self.pending[task] = time.monotonic()
                task.add_done_callback(self._answered)

        session.on("Fetch.requestPaused", take)
        await session.send("Fetch.enable")

    async def close(self) -> None:
        self._is_closed = True
        for task in self.pending:
            task.cancel()
        await asyncio.gather(*self.pending, return_exceptions=True)
        if self._error:
            raise self._error

    def _answered(self, task: asyncio.Task[None]) -> None:
        del self.pending[task]
        self.last_answer = time.monotonic()
        self._error = self._error or (None if task.cancelled() else task.exception())

    async def _answer(self, session: CDPSession, event: Event, is_top: bool) -> None:
        url, kind = normalise(event["request"]["url"]), event["resourceType"]
        response = None
        if url and kind == "Document" and is_top:
            response = await self._navigation(url, _request(event))
        elif url and kind in _KINDS and event["request"]["method"] in _METHODS:
            response = await self._resource(url, kind, _request(event))
        with suppress(Error):  # the page has gone elsewhere meanwhile
            try:
                if response:
                    await session.send("Fetch.fulfillRequest", {"requestId": event["requestId"], **_response(response)})
                    return
            except Error:
                pass  # Chromium takes no such status or header, and the request must still end
            # Unlike any other reason, this one leaves the present page in the tab.
            await session.send("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "Aborted"})

    async def _navigation(self, url: str, request: Request) -> Response | None:
        self._documents += 1
        if self._documents > limits.REDIRECTS + 1:
            self.dead_end = self.document
            return None
        first, self._first = self._first, None
        response = first if first and first.final_url == url else await self._fetcher.get_once(url, request)
        is_redirect = 300 <= response.status < 400 and "location" in response.headers
        if not (is_redirect or (response.is_html and response.body)):
            self.dead_end = response
            return None
        if self.document and self.document.final_url != url:
            self.hops.append(Hop(self.document.final_url, self.document.status))
        self.document, self.dead_end, self.is_blocked = response, None, self._is_block(response)
        return response

    async def _resource(self, url: str, kind: str, request: Request) -> Response | None:
        if request.headers["Accept"].startswith("image/"):
            return None  # the tab's icon, which is of no kind
        is_foreign = registrable_domain(host_of(url)) != self._domain
        if kind == "Document" and is_foreign:
            return None  # another site's frame runs in a process of its own, which no relay serves
        self._requests += 1
        if self._requests > limits.BROWSER_REQUESTS:
            self.lost = self.lost or Message("it makes over {count} requests", count=limits.BROWSER_REQUESTS)
            return None
        if request.method != "GET" or self.is_blocked:  # a challenge's script may differ each time
            response = await self._fetcher.get_once(url, request)
        else:
            is_code = kind in ("Script", "Stylesheet")
            response = await self._assets.get(url, request, is_code=is_code, is_foreign=is_foreign)
        if (response.cut or not 200 <= response.status < 400) and kind not in ("Stylesheet", "Other"):
            cause = Message("too large") if response.cut else response.outcome
            self.lost = self.lost or Message("it needs {url}: {cause}", url=url[:200], cause=cause)
        return response if response.status and not response.cut else None


def _request(event: Event) -> Request:
    asked, (destination, mode) = event["request"], _KINDS[event["resourceType"]]
    headers = {**BROWSER, "Sec-Fetch-Dest": destination, "Sec-Fetch-Mode": mode}
    for name, value in asked["headers"].items():
        if is_sendable(name, value) and not name.lower().startswith(_SET_BY_THE_FETCHER):
            headers[name.title()] = value
    body = b"".join(b64decode(part.get("bytes", "")) for part in asked.get("postDataEntries", ()))
    return Request(limits.DOCUMENT_BYTES, headers=headers, body=body or None, method=asked["method"], uses_jar=False)


def _response(response: Response) -> Event:
    is_secure = response.final_url.startswith("https:")
    headers = [
        {"name": name, "value": secured(line) if is_secure and name == "set-cookie" else line}
        for name, lines in response.headers.items()
        for line in lines.split("\n")
        if name not in _OF_THE_WIRE and is_sendable(name, line)
    ]
    body = b64encode(response.body).decode()
    return {"responseCode": response.status, "responsePhrase": "-", "responseHeaders": headers, "body": body}
