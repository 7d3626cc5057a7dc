"""One throttled load of a page, watched until the page is still."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.page_loads import Emulation, PageLoad, Paint, Shift, ShownImage, Span
from arpent.core.responses import HTML_TYPES
from arpent.core.urls import normalise, site_key
from arpent.http.browser.tab import evaluate

Event = dict[str, Any]

_LOOK_SECONDS = 0.25
_ANSWER_SECONDS = 10.0
_BUSY_BYTES = 50_000  # a second: a page that receives this much is heavy, and not stuck
_HEAVY_PATIENCE = 3
_IDLE_REQUESTS = 2  # a page may keep so many open, to poll or to stream
_NEEDED = ("Document", "Stylesheet", "Script", "Image", "Font")


@dataclass(slots=True)
class _Document:
    """The top frame's latest request. Its times are Chromium's, in seconds."""

    id: str
    url: str
    started: float
    redirected: float = 0.0
    answered: float = 0.0
    fault: str = ""


class TimedTab:
    def __init__(self, page: Page, emulation: Emulation, refused: Mapping[str, str]) -> None:
        """`refused` fills with the requests that are not let through, each with the reason."""
        self._page, self._emulation, self._refused = page, emulation, refused
        self._frame = ""
        self._document: _Document | None = None
        self._first_started = 0.0
        self._open: dict[str, tuple[str, str]] = {}  # by request: its URL and its kind
        self._received: Counter[str] = Counter()  # bytes, by request
        self._urls: dict[str, str] = {}
        self._requests = 0
        self._busy_at = time.monotonic()
        self._crashed = False

    async def load(self, url: str, seconds: float, is_spoilt: Callable[[], bool]) -> PageLoad | str | None:
        """Gives what was seen, the reason for seeing nothing, or None once `is_spoilt`. A crash raises `Error`."""
        session = await self._prepare()
        going = asyncio.create_task(session.send("Page.navigate", {"url": url}))
        try:
            return await self._watch(session, url, seconds, is_spoilt)
        finally:
            going.cancel()
            await asyncio.gather(going, return_exceptions=True)

    async def _prepare(self) -> CDPSession:
        session, emulation = await self._page.context.new_cdp_session(self._page), self._emulation
        self._frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._page.on("crash", lambda _: setattr(self, "_crashed", True))
        session.on("Network.requestWillBeSent", self._on_request)
        session.on("Network.responseReceived", self._on_response)
        session.on("Network.dataReceived", self._on_data)
        session.on("Network.loadingFinished", self._on_end)
        session.on("Network.loadingFailed", self._on_end)
        script = files(__package__).joinpath("vitals.js").read_text("utf-8")
        await session.send("Page.enable")
        await session.send("Page.addScriptToEvaluateOnNewDocument", {"source": script, "worldName": "arpent"})
        await session.send("Network.enable")
        if emulation.latency_ms:
            down, up = (int(kbps * 1024 / 8) for kbps in (emulation.download_kbps, emulation.upload_kbps))
            rates = {"latency": emulation.latency_ms, "downloadThroughput": down, "uploadThroughput": up}
            await session.send("Network.emulateNetworkConditions", {"offline": False, **rates})
        await session.send("Emulation.setCPUThrottlingRate", {"rate": emulation.cpu_slowdown})
        return session

    async def _watch(
        self, session: CDPSession, url: str, seconds: float, is_spoilt: Callable[[], bool]
    ) -> PageLoad | str | None:
        started = time.monotonic()
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            if self._crashed or self._page.is_closed():
                raise Error("the page crashed")
            if fault := self._fault(url):
                return fault
            progress = await self._ask(session, "progress") or {"is_loaded": False}
            waited, is_loaded = time.monotonic() - started, progress["is_loaded"]
            is_heavy = self._received.total() > _BUSY_BYTES * waited and not is_loaded
            is_late = waited > seconds * (_HEAVY_PATIENCE if is_heavy else 1)
            is_late |= self._received.total() > limits.SPEED_BYTES
            if is_spoilt() and (is_loaded or is_late):
                return None
            has_ended = is_loaded and (is_late or self._is_still(progress["still"] / 1000))
            if has_ended and (report := await self._ask(session, "report")):
                return self._fault(url) or self._page_load(report)
            if is_late:
                return self._why_unfinished(round(waited))

    async def _ask(self, session: CDPSession, function: str) -> Any:
        """Calls a function of `vitals.js`. Gives None between two documents, or while a script does not yield."""
        if self._document and self._document.answered:
            with suppress(Error, TimeoutError):
                async with asyncio.timeout(_ANSWER_SECONDS):
                    return await evaluate(session, self._frame, f"{function}()")
        return None

    def _is_still(self, still_seconds: float) -> bool:
        self._note_busy()
        return min(still_seconds, time.monotonic() - self._busy_at) >= limits.SPEED_STILL_SECONDS

    def _note_busy(self) -> None:
        if len(self._open) > _IDLE_REQUESTS or any(kind in _NEEDED for _, kind in self._open.values()):
            self._busy_at = time.monotonic()

    def _fault(self, asked: str) -> str:
        document = self._document
        if document is None:
            return ""
        if site_key(normalise(document.url) or asked) != site_key(asked):
            return Message("it leads to another site, {url}", url=document.url[:200])
        if document.fault and document.url != asked:
            return Message("it leads to {url}: {cause}", url=document.url[:200], cause=document.fault)
        return document.fault

    def _why_unfinished(self, seconds: int) -> str:
        awaited = next((url for url, kind in self._open.values() if kind in _NEEDED), None)
        if awaited:
            return Message("it is still waiting for {url} after {seconds} s", url=awaited[:200], seconds=seconds)
        return Message("it is still loading or running its scripts after {seconds} s", seconds=seconds)

    def _on_request(self, event: Event) -> None:
        id, url, kind, at = event["requestId"], event["request"]["url"], event.get("type", ""), event["timestamp"]
        if not url.startswith("http"):
            return
        if kind == "Document" and event.get("frameId") == self._frame:
            self._first_started = self._first_started or at
            if self._document and self._document.id == id:
                self._document.url, self._document.redirected = url, at
            else:
                self._document = _Document(id, url, at, at)
                self._open.clear()
        self._requests += 1
        self._urls[id] = url
        # A worker's script, which has no loader, and another site's frame end where this session does not hear of it.
        is_frame = kind == "Document" and event.get("frameId") != self._frame
        if event.get("loaderId") and not is_frame:
            self._open[id] = url, kind

    def _on_response(self, event: Event) -> None:
        if self._document and event["requestId"] == self._document.id:
            status, media_type = event["response"]["status"], event["response"]["mimeType"]
            self._document.answered = event["timestamp"]
            if not 200 <= status < 300:
                self._document.fault = Message("it answers {status}", status=str(status))
            elif media_type not in HTML_TYPES:
                self._document.fault = Message("it is not an HTML page")

    def _on_data(self, event: Event) -> None:
        self._received[event["requestId"]] += event["encodedDataLength"]

    def _on_end(self, event: Event) -> None:
        id, document = event["requestId"], self._document
        self._note_busy()
        self._open.pop(id, None)
        self._received[id] = int(event.get("encodedDataLength", self._received[id]))
        if document and id == document.id and "errorText" in event and not document.fault:
            failed = Message("the browser could not load it ({error})", error=event["errorText"])
            document.fault = self._refused.get(document.url, failed)

    def _page_load(self, report: Event) -> PageLoad | str:
        document, sizes = self._document, Counter[str]()
        if document is None or not (report["paint"] and report["first_paint"]):
            return Message("it shows no text and no image")
        for id, url in self._urls.items():
            sizes[url] += self._received[id]
        return PageLoad(
            url=document.url,
            first_byte=1000 * (document.answered - document.started),
            first_paint=report["first_paint"],
            paint=Paint(**report["paint"]),
            before=1000 * (document.started - self._first_started),
            redirected=1000 * (document.redirected - document.started),
            shifts=[Shift(**each) for each in report["shifts"]],
            tasks=[Span(**each) for each in report["tasks"]],
            scripts=[Span(**each) for each in report["scripts"]],
            blocking=[Span(**each) for each in report["blocking"]],
            images=[ShownImage(**each) for each in report["images"]],
            sizes=sizes,
            requests=self._requests - sum(url in self._refused for url in self._urls.values()),
            not_loaded=dict(self._refused),
        )
