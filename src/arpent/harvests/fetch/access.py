"""A product's requests, raised a level at a time where a host refuses them."""

import asyncio
from collections import Counter
from dataclasses import replace

from arpent.core import limits
from arpent.core.messages import Message, joined
from arpent.core.responses import Failure, Response
from arpent.core.urls import origin_of, site_key
from arpent.harvests.fetch.browsing import BROWSER_LEVEL, BrowserFallback, is_interstitial, sets_cookie_and_returns
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.html.blocks import Block, BlockKind, asks_login, block_in
from arpent.html.notices import Notice, notice_in
from arpent.http.browser.renderer import Renderer
from arpent.http.fetcher import Fetcher
from arpent.http.headers import BROWSER
from arpent.http.transport import Request

PAGE = Request(max_bytes=limits.DOCUMENT_BYTES)
MANIFEST = Request(limits.MANIFEST_BYTES, limits.MANIFEST_SECONDS, {"Accept": "application/json,*/*;q=0.8"})

_GENTLE_SECONDS = 0.25
_TRIES_IN_VAIN = 3
_CAUSES = {
    BlockKind.CHALLENGE: Cause.CHALLENGED,
    BlockKind.DENIAL: Cause.REFUSED,
    BlockKind.FORBIDDEN: Cause.REFUSED,
    BlockKind.RATE_LIMIT: Cause.RATE_LIMITED,
}


class Access:
    def __init__(self, fetcher: Fetcher, max_level: int, renderer: Renderer) -> None:
        self.fetcher = fetcher
        self.browsing = BrowserFallback(renderer, max_level)
        self.levels: Counter[str] = Counter()  # by site
        self._max_level = max_level
        self._open: set[str] = set()  # sites that have answered well
        self._tried_in_vain: Counter[str] = Counter()
        fetcher.on_stubborn = self._raise_if_closed

    @property
    def level(self) -> int:
        return BROWSER_LEVEL if self.browsing.renderer.has_started else max(self.levels.values(), default=0)

    async def get(self, url: str, request: Request = PAGE) -> Response:
        if request.is_api:
            return await self.fetcher.get(url, request)  # a service for programs is never asked as a browser would
        browsing = self.browsing
        while True:
            passes = browsing.passes.copy()
            response = await self._get_plainly(url, request)
            if request.body is not None or not (browsing.covers(response.final_url) and is_interstitial(response)):
                return response
            site = site_key(response.final_url)
            behind = await browsing.pass_through(response, passes[site])
            if behind is response or (behind and browsing.passes[site] == passes[site]):
                return behind
            if behind:
                self.fetcher.reread_robots(site)
                again = await self.fetcher.get(url, request)
                if not is_interstitial(again):
                    return again
                browsing.keep_to_browser(response.final_url)
                return behind

    async def _get_plainly(self, url: str, request: Request) -> Response:
        while True:
            levels = self.levels.copy()
            response = await self.fetcher.get(url, request)
            site, block = site_key(response.final_url), await self._block(response)
            if block is None or block.kind == BlockKind.RATE_LIMIT:
                if response.ok and block is None:
                    self._open.add(site)
                return response
            if self.levels[site] > levels[site]:
                continue  # another request has raised it meanwhile
            if self.levels[site] >= min(self._max_level, 1):
                return response
            is_one_address = block.kind == BlockKind.FORBIDDEN and site in self._open
            if is_one_address and not await self._headers_help(response, request):
                return response
            self._raise(site)

    def _raise(self, site: str) -> None:
        self.levels[site] = max(self.levels[site], 1)
        self.fetcher.go_gently(site, BROWSER, _GENTLE_SECONDS)

    def _raise_if_closed(self, site: str) -> None:
        """A 429 from the first page on, and after a pause too, is aimed at the client and not at its rate."""
        if self._max_level and site not in self._open:
            self._raise(site)

    async def obstacle_in(self, response: Response) -> Obstacle | None:
        """Why the response says nothing of its page. None when it does, be it only that there is no such page."""
        url = response.final_url
        if block := await self._block(response):
            tried_browser = is_interstitial(response) and self.browsing.covers(url) and self.level == BROWSER_LEVEL
            level = Message("at level {level}", level=BROWSER_LEVEL if tried_browser else self.levels[site_key(url)])
            status = f"HTTP {response.status}" if response.status else Message("for robots.txt")
            detail = response.detail if response.gave_up else joined((block.vendor or "", status, level))
            by_firewall = bool(block.vendor) or not response.status
            return Obstacle(_CAUSES[block.kind], url, detail, self.browsing.remedy_for(response), by_firewall)
        if response.failure == Failure.ROBOTS:
            robots = await self.fetcher.robots(origin_of(url))
            if robots.unreachable:
                return Obstacle(Cause.ROBOTS_UNREADABLE, url, response.detail)
            return Obstacle(Cause.ROBOTS, url)
        if response.failure:
            cause = Cause.REFUSED_ADDRESS if response.failure == Failure.REFUSED_ADDRESS else Cause.NO_ANSWER
            return Obstacle(cause, url, response.detail)
        if response.status in (401, 407):
            return Obstacle(Cause.LOGIN, url, response.outcome)
        if response.status in (402, 406, 451):
            return Obstacle(Cause.REFUSED, url, response.outcome)
        if response.ok and notice_in(response) is Notice.DOWN:
            return Obstacle(Cause.SERVER_ERROR, url, Message("it says that it is down"))
        has_failed = response.status >= 500 or response.status == 408
        return Obstacle(Cause.SERVER_ERROR, url, response.outcome) if has_failed else None

    async def obstacle_or_login(self, response: Response, url: str, detail: str = "") -> Obstacle | None:
        """Gives the obstacle, which may be a page that only asks to sign in. A crawl's parsers test that."""
        obstacle = await self.obstacle_in(response)
        if obstacle is None and await asyncio.to_thread(asks_login, response):
            return Obstacle(Cause.LOGIN, url, detail)
        return obstacle

    async def _block(self, response: Response) -> Block | None:
        asks_to_wait = response.status == 503 and "retry-after" in response.headers and not block_in(response)
        if response.gave_up or asks_to_wait:
            return Block(BlockKind.RATE_LIMIT)
        if response.failure == Failure.ROBOTS:
            robots = await self.fetcher.robots(origin_of(response.final_url))
            return block_in(robots.response) if robots.unreachable else None
        block = block_in(response)
        is_unmarked = block is None or block.kind == BlockKind.FORBIDDEN
        if is_unmarked and response.status in (403, 503) and sets_cookie_and_returns(response):
            return Block(BlockKind.CHALLENGE)
        return block

    async def _headers_help(self, response: Response, request: Request) -> bool:
        """One forbidden address, such as a missing file in a bucket, must not slow down a site that answers."""
        site = site_key(response.final_url)
        if self._tried_in_vain[site] >= _TRIES_IN_VAIN:
            return False
        self._tried_in_vain[site] += 1
        await asyncio.sleep(_GENTLE_SECONDS)
        again = await self.fetcher.get(response.final_url, replace(request, headers={**BROWSER, **request.headers}))
        return again.status > 0 and block_in(again) is None
