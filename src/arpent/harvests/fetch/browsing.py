"""Level 2 for one product: where the browser has been called for, and what came of it."""

import asyncio
import re
from collections import Counter, defaultdict

from arpent.core.messages import Flag, Message, both, joined, sentences
from arpent.core.responses import BrowserFault, Response
from arpent.core.text import one_line
from arpent.core.urls import site_key
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.run.verdicts import ASK_FOR_EXPORT, ASK_TO_LET_IN, LATER
from arpent.html.blocks import BlockKind, block_in
from arpent.http.browser.renderer import Renderer

_INTERSTITIAL_BYTES = 100_000  # bytes
_ACTS = re.compile(rb"""<script|equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_RETURNS = re.compile(rb"location\s*\.\s*(?:reload|replace|assign)\s*\(|location(?:\.href)?\s*=[^=]")


def acts_by_itself(response: Response) -> bool:
    """Whether it has a script or a refresh. A page with neither is the same in a browser."""
    return response.is_html and ("refresh" in response.headers or _ACTS.search(response.body) is not None)


def sets_cookie_and_returns(response: Response) -> bool:
    """Whether it sets a cookie and reloads, as an interstitial with no firewall's mark does."""
    body = response.body
    return (
        len(body) < _INTERSTITIAL_BYTES
        and b"document.cookie" in body
        and response.is_html
        and _RETURNS.search(body) is not None
    )


BROWSER_LEVEL = 2

_TRIES_IN_VAIN = 2  # at the interstitials of one site
_FAULTS = 50  # kept for the log
_AFTER_A_FAULT = {
    BrowserFault.STILL_LOADING: Message("If it is only slow, raise ARPENT_PAGE_SECONDS."),
    BrowserFault.BROKEN: Message("Run again, or name another browser in ARPENT_BROWSER."),
    None: LATER,
}


def is_interstitial(response: Response) -> bool:
    block = block_in(response)
    if block is None:
        return response.status == 503 and sets_cookie_and_returns(response)
    return block.kind in (BlockKind.CHALLENGE, BlockKind.FORBIDDEN) and acts_by_itself(response)


class BrowserFallback:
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
        self._still_refused: dict[str, Response] = {}  # by site: what the browser got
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
            self._note(url, response.detail)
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
        """Gives the obstacle of a page that is empty without scripts. `tried` is what the browser made of it."""
        tried = tried or self._failed.get(url)
        if tried is None:
            return Obstacle(Cause.NEEDS_SCRIPTS, url, "", Message("A browser can settle it: {how}.", how=self._how()))
        if tried.failure:
            return Obstacle(Cause.NEEDS_SCRIPTS, url, tried.detail, _AFTER_A_FAULT[tried.browser_fault])
        self._note(url, both(Message("it stays empty"), tried.detail))
        detail = joined((Message("and in a browser too"), tried.detail), ": ")
        return Obstacle(Cause.NEEDS_SCRIPTS, url, detail, ASK_FOR_EXPORT)

    def remedy_for(self, refused: Response) -> str:
        if not is_interstitial(refused):
            return ""
        tried = self._still_refused.get(site_key(refused.final_url))
        if tried is None:
            return Message("A browser may pass it: {how}.", how=self._how())
        if tried.failure and tried.detail:
            fault = Message("A browser may pass it, but {fault}.", fault=tried.detail)
            return sentences(fault, _AFTER_A_FAULT[tried.browser_fault])
        return sentences(Message("A browser does not pass it by itself."), ASK_TO_LET_IN)

    async def _behind(self, refused: Response) -> Response:
        response = await self.render(refused.url, None)
        if response.status and not (block_in(response) or is_interstitial(response)):
            return response
        self._still_refused[site_key(refused.final_url)] = response
        if response.status:
            self._note(refused.url, Message("it is refused in the browser too"))
        return refused

    def _how(self) -> str:
        """Says what the user must do for a browser to be tried."""
        allow = "" if self._is_allowed else Message("run with {option} 2", option=Flag("max_escalation"))
        return both(allow, self.renderer.chromium.lack or "") or Message("give that address as the target")

    def _note(self, url: str, fault: str) -> None:
        if len(self.faults) < _FAULTS:
            self.faults.append(one_line(joined((url, fault), ": ")))
