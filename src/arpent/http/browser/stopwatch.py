"""Times pages in Chromium, each from a cold cache. A request passes robots.txt here, and the guard in the gateway."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.page_loads import Emulation, PageLoad
from arpent.core.urls import normalise, origin_of
from arpent.http.browser.chromium import Chromium, closed
from arpent.http.browser.gateway import Gateway
from arpent.http.fetcher import Fetcher
from arpent.http.headers import PHONE_USER_AGENT, USER_AGENT

if TYPE_CHECKING:
    from playwright.async_api import Browser, CDPSession

_HELD_SECONDS = 0.1  # a request that waited longer for a robots.txt has spoilt the timing
_ATTEMPTS = 3
_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


@asynccontextmanager
async def stopwatch_for(fetcher: Fetcher, browser: str | None, emulation: Emulation) -> AsyncIterator["Stopwatch"]:
    """Raises `CannotStart` at once for a browser that does not start."""
    async with Gateway(fetcher.config) as gateway, Chromium(browser, gateway.port) as chromium:
        await chromium.running()
        yield Stopwatch(chromium, gateway, fetcher, emulation)


class Stopwatch:
    def __init__(self, chromium: Chromium, gateway: Gateway, fetcher: Fetcher, emulation: Emulation) -> None:
        self._chromium, self._gateway, self._fetcher, self._emulation = chromium, gateway, fetcher, emulation
        self._gated: Browser | None = None
        self._deciding: set[asyncio.Task[None]] = set()
        self._silent: set[str] = set()  # the origins whose robots.txt did not come in time
        self._refused: dict[str, str] = {}  # this and the next two are of the present load
        self._requests = 0
        self._was_held = False

    async def load(self, url: str) -> PageLoad | str:
        """Loads a page once, and gives what was seen or the reason that it cannot be timed."""
        from playwright.async_api import Error

        if refusal := await self._refusal(url):
            return refusal
        for left in reversed(range(_ATTEMPTS)):
            if not self._fetcher.config.ignore_own_robots:
                await asyncio.sleep((await self._fetcher.robots(origin_of(url))).delay)
            # Two pages at once would slow each other, even those of two jobs.
            async with _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
                browser = await self._chromium.running()
                try:
                    if (outcome := await self._load_in(browser, url, may_retry=left > 0)) is not None:
                        return outcome
                except Error:
                    if not await self._chromium.has_died(browser):
                        break
        return Message("the browser crashed")

    async def _load_in(self, browser: "Browser", url: str, *, may_retry: bool) -> PageLoad | str | None:
        from arpent.http.browser.timed_tab import TimedTab

        if browser is not self._gated:
            await self._open_gate(browser)
        self._refused, self._requests, self._was_held = {}, 0, False
        screen, config = self._emulation, self._fetcher.config
        context = await browser.new_context(
            user_agent=config.own_headers.get("User-Agent", PHONE_USER_AGENT if screen.is_phone else USER_AGENT),
            locale="en-US",
            accept_downloads=False,
            service_workers="block",
            ignore_https_errors=True,  # it sees only the gateway's certificate, and the gateway checks the site's
            viewport={"width": screen.width, "height": screen.height},
            device_scale_factor=screen.density,
            is_mobile=screen.is_phone,
            has_touch=screen.is_phone,
        )
        try:
            tab = TimedTab(await context.new_page(), screen, self._refused)
            return await tab.load(
                url, config.page_seconds * limits.SPEED_PATIENCE, lambda: may_retry and self._was_held
            )
        finally:
            await closed(context.close())
            for task in self._deciding:
                task.cancel()
            await asyncio.gather(*self._deciding, return_exceptions=True)

    async def _open_gate(self, browser: "Browser") -> None:
        """Pauses each request of the whole browser, which includes those of workers and of other sites' frames."""
        session = await browser.new_browser_cdp_session()

        def take(event: dict[str, Any]) -> None:
            task = asyncio.create_task(self._decide(session, event["requestId"], event["request"]))
            self._deciding.add(task)
            task.add_done_callback(self._deciding.discard)

        session.on("Fetch.requestPaused", take)
        await session.send("Fetch.enable")
        self._gated = browser

    async def _decide(self, session: "CDPSession", id: str, request: dict[str, Any]) -> None:
        from playwright.async_api import Error

        url, started = normalise(request["url"]), time.monotonic()
        self._requests += 1
        if url is None:
            refusal: str = Message("it is not a web address")
        elif self._requests > limits.SPEED_REQUESTS:
            refusal = Message("it makes over {count} requests", count=limits.SPEED_REQUESTS)
        else:
            refusal = await self._refusal(url)
        self._was_held |= time.monotonic() - started > _HELD_SECONDS
        with suppress(Error):  # the page has gone elsewhere meanwhile
            if url is None or refusal:
                if len(self._refused) < limits.SPEED_REQUESTS:
                    self._refused[request["url"]] = refusal
                await session.send("Fetch.failRequest", {"requestId": id, "errorReason": "BlockedByClient"})
            else:
                self._gateway.origins.add(origin_of(url))
                await session.send("Fetch.continueRequest", {"requestId": id, **self._with_secrets(url, request)})

    async def _refusal(self, url: str) -> str:
        fetcher, origin = self._fetcher, origin_of(url)
        if fetcher.credentials.are_withheld(url):  # or the browser would send a cookie that stands for the password
            return Message("it is plain HTTP, and your secrets are for HTTPS")
        if origin not in self._silent:
            with suppress(TimeoutError):
                async with asyncio.timeout(fetcher.config.page_seconds):
                    refusal = await fetcher.robots_refusal(url)
                return refusal.outcome if refusal else ""
            self._silent.add(origin)
        return Message("the robots.txt of {origin} gives no answer in time", origin=origin)

    def _with_secrets(self, url: str, request: dict[str, Any]) -> dict[str, Any]:
        """Gives the changes to a request of the user's own site. Chromium does not carry them over a redirect."""
        credentials, changes = self._fetcher.credentials, dict[str, Any]()
        if own := credentials.headers_for(url):
            headers = {name.title(): value for name, value in request["headers"].items()} | dict(own)
            changes["headers"] = [{"name": name, "value": value} for name, value in headers.items()]
        if (sent := credentials.with_tokens(url)) != url:
            changes["url"] = sent
        return changes
