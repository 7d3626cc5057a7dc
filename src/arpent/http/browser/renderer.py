"""One product's use of the browser: a context of its own, whose cookies go on to its plain requests."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Self

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.responses import BrowserFault, Failure, Response
from arpent.core.urls import origin_of
from arpent.http.browser.assets import Assets
from arpent.http.browser.chromium import CannotStart, Chromium, closed
from arpent.http.fetcher import Fetcher
from arpent.http.headers import USER_AGENT

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext

_CRASHES = 3  # of the whole browser; after so many, this product may be their cause
_SLACK_SECONDS = 30.0


class Screen(NamedTuple):
    width: int
    height: int
    is_phone: bool = False


_USUAL_SCREEN = Screen(1280, 720)


class Renderer:
    def __init__(
        self,
        chromium: Chromium,
        fetcher: Fetcher,
        is_block: Callable[[Response], bool] = lambda response: False,
        screen: Screen | None = None,
    ) -> None:
        """`is_block` tells an interstitial, whose text is not what the browser waits for."""
        self.chromium = chromium
        self.has_started = False
        self._fetcher, self._is_block = fetcher, is_block
        self._screen = screen or _USUAL_SCREEN
        self._assets = Assets(fetcher)
        self._pages = asyncio.Semaphore(limits.BROWSER_PAGES // 2)  # a slow site leaves room for the others
        self._opening = asyncio.Lock()
        self._context: BrowserContext | None = None
        self._browsers: list[Browser] = []
        self._visited: set[str] = set()  # origins
        self._refusal = ""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._assets.close()
        if self._context:
            await closed(self._context.close())

    async def render(self, url: str, plain: Response | None = None) -> Response:
        """The page as its scripts leave it, or the reason that there is none. The web cannot make it raise.

        `url` may end in a hash route. `plain` is the response that it has just given, which saves asking again.
        In a response that has a page, `detail` names a script or data that the page asked for in vain.
        """
        async with self._pages, self.chromium.pages:
            try:
                browser = await self._running()
                response = await self._attempt(browser, url, plain)
                if response.failure and await self.chromium.has_died(browser):
                    # Another product's page may have brought it down.
                    return await self._attempt(await self._running(), url, None)
            except CannotStart as error:
                self._refusal = error.args[0]
                return _broken(url, self._refusal)
            return response

    async def _running(self) -> "Browser":
        if self._refusal:
            raise CannotStart(self._refusal)
        browser = await self.chromium.running()
        self.has_started = True
        return browser

    async def _attempt(self, browser: "Browser", url: str, plain: Response | None) -> Response:
        from playwright.async_api import Error

        config = self._fetcher.config
        try:
            async with asyncio.timeout(
                config.page_seconds * limits.BROWSER_PATIENCE + config.max_wait + _SLACK_SECONDS
            ):
                return await self._read(await self._context_in(browser), url, plain)
        except (Error, TimeoutError):
            return _broken(url, Message("the browser crashed"))

    async def _context_in(self, browser: "Browser") -> "BrowserContext":
        async with self._opening:
            if browser not in self._browsers:
                if len(self._browsers) == _CRASHES:
                    raise CannotStart(Message("the browser crashed {count} times", count=_CRASHES))
                self._browsers.append(browser)
                self._context = None
                self._visited.clear()
            if self._context is None:
                # The User-Agent is that of plain requests, since a site ties its cookies to it.
                self._context = await browser.new_context(
                    user_agent=self._fetcher.config.own_headers.get("User-Agent", USER_AGENT),
                    locale="en-US",
                    accept_downloads=False,
                    service_workers="block",
                    viewport={"width": self._screen.width, "height": self._screen.height},
                    is_mobile=self._screen.is_phone,
                    has_touch=self._screen.is_phone,
                )
            return self._context

    async def _read(self, context: "BrowserContext", url: str, plain: Response | None) -> Response:
        from arpent.http.browser.relay import Relay
        from arpent.http.browser.tab import Tab

        # On a first visit the browser asks for itself, to be given the cookies that a visitor gets on the way.
        first = plain if plain and origin_of(plain.final_url) in self._visited else None
        start = first.final_url + "".join(url.partition("#")[1:]) if first else url
        relay = Relay(self._fetcher, self._assets, start, first, self._is_block)
        page = await context.new_page()
        try:
            response = await Tab(page, relay, self._fetcher, start).read()
        finally:
            try:
                await relay.close()
            finally:
                await closed(page.close())
        for cookie in await context.cookies():
            self._fetcher.keep_cookie(
                cookie["name"], cookie["value"], cookie["domain"], cookie["path"], secure=cookie["secure"]
            )
        if response.status:
            self._visited.add(origin_of(response.final_url))
        return replace(response, url=url, redirects=(*first.redirects, *response.redirects)) if first else response


def _broken(url: str, detail: str) -> Response:
    return Response(url, url, failure=Failure.CONNECTION, detail=detail, browser_fault=BrowserFault.BROKEN)
