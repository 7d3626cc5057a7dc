"""Level 2 for one product: where the browser has been called for, and what came of it."""

import asyncio
from collections import Counter, defaultdict

from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.core.urls import site_key
from arpent.harvests.fetch.interstitials import acts_by_itself, sets_cookie_and_returns
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.html.blocks import BlockKind, block_in
from arpent.http.browser.renderer import Renderer

BROWSER_LEVEL = 2

_TRIES_IN_VAIN = 2  # at the interstitials of one site
_FAULTS = 50  # kept for the log


def is_interstitial(response: Response) -> bool:
    block = block_in(response)
    if block is None:
        return response.status == 503 and sets_cookie_and_returns(response)
    return block.kind in (BlockKind.CHALLENGE, BlockKind.FORBIDDEN) and acts_by_itself(response)


class Browsing:
    def __init__(self, renderer: Renderer, max_level: int) -> None:
        self.renderer = renderer
        self.everywhere = False
        self.faults: list[str] = []  # not yet in the log
        self.passes: Counter[str] = Counter()  # interstitials that it has passed, by site
        self._is_allowed = max_level >= BROWSER_LEVEL
        self._sites: set[str] = set()
        self._failed: dict[str, Response] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._tried_in_vain: Counter[str] = Counter()
        self._still_refused: dict[str, str] = {}  # by site, with the browser's own fault if that was why
        self._browser_only: set[str] = set()

    @property
    def is_possible(self) -> bool:
        return self._is_allowed and not self.renderer.chromium.lack

    def covers(self, url: str) -> bool:
        return (self.everywhere or site_key(url) in self._sites) and self.is_possible

    def call_for(self, url: str) -> None:
        self._sites.add(site_key(url))

    async def render(self, url: str, plain: Response | None) -> Response:
        response = self._failed.get(url) or await self.renderer.render(url, plain)
        if response.failure and url not in self._failed:
            self._failed[url] = response
            self._note(f"{url}: {response.detail}")
        return response

    async def pass_through(self, refused: Response, passes: int) -> Response | None:
        """What the browser sees behind an interstitial, else `refused`. None if a page has passed since `passes`."""
        site = site_key(refused.final_url)
        if site in self._browser_only:
            return await self._behind(refused)
        async with self._turns[site]:
            if self.passes[site] > passes:
                return None
            if self._tried_in_vain[site] >= _TRIES_IN_VAIN:
                return refused
            behind = await self._behind(refused)
            (self._tried_in_vain if behind is refused else self.passes)[site] += 1
            return behind

    def keep_to_browser(self, url: str) -> None:
        """Its cookies do not open that site to plain requests."""
        self._browser_only.add(site_key(url))

    def empty_page(self, url: str, tried: Response | None = None) -> Obstacle:
        """`tried` is what the browser made of it."""
        tried = tried or self._failed.get(url)
        if tried is None:
            return Obstacle(Cause.NEEDS_SCRIPTS, url, remedy=self._way_to_a_browser("can settle it"))
        if tried.failure:
            return Obstacle(Cause.NEEDS_SCRIPTS, url, tried.detail, _after_a_fault(tried.detail))
        detail = f"and in a browser too: {tried.detail}" if tried.detail else "and in a browser too"
        self._note(f"{url}: it stays empty{f', and {tried.detail}' * bool(tried.detail)}")
        return Obstacle(Cause.NEEDS_SCRIPTS, url, detail, "Ask the vendor for an export.")

    def remedy_for(self, refused: Response) -> str:
        if not is_interstitial(refused):
            return ""
        fault = self._still_refused.get(site_key(refused.final_url))
        if fault is None:
            return self._way_to_a_browser("may pass it")
        if fault:
            return f"A browser may pass it, but {fault}. {_after_a_fault(fault)}"
        return "A browser does not pass it by itself. Ask the vendor to let arpent in."

    async def _behind(self, refused: Response) -> Response:
        response = await self.render(refused.url, None)
        if response.status and not (block_in(response) or is_interstitial(response)):
            return response
        self._still_refused[site_key(refused.final_url)] = response.detail if response.failure else ""
        if response.status:
            self._note(f"{refused.url}: it is refused in the browser too")
        return refused

    def _way_to_a_browser(self, hope: str) -> str:
        steps = filter(None, ("run with --max-escalation 2" * (not self._is_allowed), self.renderer.chromium.lack))
        return f"A browser {hope}: {', and '.join(steps) or 'give that address as the target'}."

    def _note(self, fault: str) -> None:
        if len(self.faults) < _FAULTS:
            self.faults.append(one_line(fault))


def _after_a_fault(detail: str) -> str:
    if "still loading" in detail:
        return "If it is only slow, raise ARPENT_PAGE_SECONDS."
    return "Run again, or name another browser in ARPENT_BROWSER." if _is_the_browsers(detail) else "Run again later."


def _is_the_browsers(detail: str) -> bool:
    return "crashed" in detail or "does not start" in detail
