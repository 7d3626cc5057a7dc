"""The only way to a site: robots.txt, pacing, retries and redirects around each request."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from yarl import URL

from arpent.core import limits
from arpent.core.messages import Message, sentences
from arpent.core.responses import Failure, Hop, Response
from arpent.core.urls import authority_of, origin_of, site_key
from arpent.http.credentials import Credentials
from arpent.http.headers import API, ORDINARY, is_sendable
from arpent.http.pacing import Pacer, pacer_of, retry_after
from arpent.http.redirects import redirect_of
from arpent.http.robots import Robots, read_robots
from arpent.http.transport import Request, Transport

Send = Callable[[Request], Awaitable[tuple[Response, float]]]  # gives the response, and the time that it took
Exchange = Callable[[str, Request, Send], Awaitable[tuple[Response, float]]]

_logger = logging.getLogger(__name__)

_PAGE = Request()
_ROBOTS = Request(max_bytes=limits.ROBOTS_BYTES)
_LOOP = Message("its redirects go round in a loop")
_TOO_MANY_REDIRECTS = Message("over {count} redirects", count=limits.REDIRECTS)


@dataclass(frozen=True, slots=True)
class FetchConfig:
    """How one run treats the hosts that it asks."""

    allowed_hosts: tuple[str, ...] = ()
    proxy: str | None = None  # for every request, in place of the environment's
    proxy_routes: Mapping[str, str] = field(default_factory=dict)  # in place of both, by the end of a host's name
    concurrency: int = 6
    page_seconds: float = 15.0
    max_wait: float = 300.0
    own_site: str | None = None  # the key of the one site that the next two apply to
    own_headers: Mapping[str, str] = field(default_factory=dict)
    ignore_own_robots: bool = False

    def proxy_for(self, host: str) -> str | None:
        return next((proxy for end, proxy in self.proxy_routes.items() if host.endswith(end)), self.proxy)


class Fetcher:
    def __init__(
        self,
        config: FetchConfig,
        on_wait: Callable[[str], None] = lambda notice: None,
        through: Exchange = lambda url, request, ask: ask(request),
    ) -> None:
        """`on_wait` takes notices for the user. `through` wraps each hop of `get`, which is where a cache goes."""
        self.config = config
        self.statuses: Counter[int] = Counter()  # of every request sent; 0 for no answer
        self.credentials = Credentials(config.own_site, config.own_headers)
        self.notify, self._through = on_wait, through
        self._transport = Transport(config.allowed_hosts, config.proxy_for)
        self._robots: dict[str, asyncio.Task[Robots]] = {}
        self._pacers: dict[str, Pacer] = {}
        self._held = ExitStack()
        self._has_withheld = False
        self._slowed: dict[str, tuple[Mapping[str, str], float]] = {}
        self.on_stubborn: Callable[[str], None] = lambda _: None  # a site where a pause did not help

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._held.close()
        for task in self._robots.values():
            task.cancel()
        await asyncio.gather(*self._robots.values(), return_exceptions=True)
        await self._transport.close()

    async def robots(self, origin: str) -> Robots:
        task = self._robots.get(origin)
        if task is None:
            task = self._robots[origin] = asyncio.create_task(self._fetch_robots(origin))
        return task.result() if task.done() else await asyncio.shield(task)

    async def robots_refusal(self, url: str) -> Response | None:
        """Gives the response that stands for a request that robots.txt, or its host's silence, rules out."""
        is_ignored = self.config.ignore_own_robots and site_key(url) == self.config.own_site
        return None if is_ignored else (await self.robots(origin_of(url))).refusal(url)

    def throttling_site(self) -> str | None:
        """A site that has refused for its rate, and has not answered since."""
        return next((site for site, pacer in self._pacers.items() if pacer.pauses), None)

    def is_holding_back(self, url: str) -> bool:
        """Whether a request to that site is waiting for its turn."""
        pacer = self._pacers.get(site_key(url))
        return pacer is not None and pacer.has_queue

    def has_bad_certificate(self, url: str) -> bool:
        return origin_of(url) in self._transport.untrusted

    def keep_cookie(self, name: str, value: str, domain: str, path: str, *, secure: bool) -> None:
        """Stores a browser's cookie. A domain that opens with a dot covers its subdomains."""
        line = f"{name}={value}; Path={path}" + f"; Domain={domain}" * domain.startswith(".") + "; Secure" * secure
        if is_sendable("Cookie", line):
            source = URL(f"http{'s' * secure}://{domain.lstrip('.')}/")
            self._transport.cookies.update_cookies_from_headers([line], source)

    def go_gently(self, site: str, headers: Mapping[str, str], delay: float) -> None:
        """From now on, ask this site with these headers and this many seconds apart."""
        self._slowed[site] = headers, delay
        self.reread_robots(site)

    def reread_robots(self, site: str) -> None:
        for origin, task in list(self._robots.items()):
            # A robots.txt that was refused too may now be read, and must then be obeyed.
            if site_key(f"{origin}/") == site and task.done() and task.result().response.status not in (200, 404):
                del self._robots[origin]

    async def _fetch_robots(self, origin: str) -> Robots:
        return read_robots(await self._follow(f"{origin}/robots.txt", _ROBOTS, obey_robots=False))

    async def get(self, url: str, request: Request = _PAGE) -> Response:
        """The page at the end of the redirects, or the reason that there is none. The web cannot make it raise."""
        return await self._follow(url, request, obey_robots=not request.is_api)

    async def get_once(self, url: str, request: Request) -> Response:
        """Asks with no redirect followed: the browser follows them itself, and comes back for each."""
        url = self.credentials.hide_tokens(url)
        return (await self._ask(url, request, request.seconds or self.config.page_seconds, obey_robots=True))[0]

    async def _follow(self, url: str, request: Request, *, obey_robots: bool) -> Response:
        hops: list[Hop] = []
        current, left = url, request.seconds or self.config.page_seconds
        while True:
            ask = partial(self._ask, current, left=left, obey_robots=obey_robots)
            response, spent = await self._through(current, request, ask)
            redirect = redirect_of(response, request.longest_refresh)
            if redirect is None or (response.ok and not obey_robots):
                return replace(response, url=url, redirects=tuple(hops)) if hops else response
            target = self.credentials.hide_tokens(redirect[0])
            # An address may come round twice, since a site can set a cookie and send the visitor back.
            endless = sum(hop.url == current for hop in hops) >= 2
            if endless or len(hops) == limits.REDIRECTS:
                detail = _LOOP if endless else _TOO_MANY_REDIRECTS
                return Response(url, current, redirects=tuple(hops), failure=Failure.REDIRECT_LOOP, detail=detail)
            hops.append(redirect[1])
            if origin_of(target) != origin_of(current):
                request = replace(request, headers={})
            if response.status not in (307, 308):
                request = replace(request, body=None)
            current, left = target, left - spent

    async def _ask(self, url: str, request: Request, left: float, *, obey_robots: bool) -> tuple[Response, float]:
        """One address, asked again while it is throttled or fails in passing; and the time of the last attempt."""
        config, site, delay = self.config, site_key(url), 0.0
        own = site == config.own_site
        if obey_robots and not (own and config.ignore_own_robots):
            robots = await self.robots(origin_of(url))
            if refusal := robots.refusal(url):
                return refusal, 0.0
            delay = robots.delay
            if delay > config.max_wait:
                asked = Message("asks in robots.txt for {seconds} s between requests", seconds=round(delay))
                return replace(_gave_up(url, 0, asked), failure=Failure.ROBOTS), 0.0
        if self.credentials.are_withheld(url):
            request = self._without_cookies(url, request)
        pacer = self._pacers.get(site) or self._pacers.setdefault(site, self._held.enter_context(pacer_of(site)))
        retry_delays, throttles, status = iter(limits.QUICK_RETRY_DELAYS), 0, 429
        while True:
            if site in self._slowed:
                if not request.is_api:
                    request = replace(request, headers={**self._slowed[site][0], **request.headers})
                delay = max(delay, self._slowed[site][1])
            started = await pacer.enter(config.concurrency, delay, config.max_wait)
            if started is None:
                return _gave_up(url, status, _why_no_turn(pacer)), 0.0
            try:
                headers, seconds = self._headers(url, request), request.seconds or config.page_seconds
                sent_url = self.credentials.with_tokens(url)
                response = await self._transport.send(url, sent_url, request, headers, seconds, left)
            finally:
                pacer.leave()
            spent, status = time.monotonic() - started, response.status
            self.statuses[status] += 1
            if _logger.isEnabledFor(logging.DEBUG):
                _logger.debug("%s %s in %.2f s", response.outcome, url, spent)
            if _is_throttled(response):
                throttles += 1
                wait = retry_after(response.headers.get("retry-after"), response.headers.get("date"))
                pacer.throttled(url, started, wait, slow_down=throttles == 1)
                if throttles == 2:
                    self.on_stubborn(site)
                if throttles == limits.THROTTLED_ATTEMPTS:
                    return response, spent
                if 5 <= pacer.pause_left <= config.max_wait:
                    shown = f"{pacer.pause_left:.0f}"
                    self.notify(Message("{site} limits the rate: waiting {seconds} s.", site=site, seconds=shown))
                continue
            pacer.answered(started)
            if pacer.has_queue:
                await asyncio.sleep(0)  # the next request leaves before this response is worked on
            pause = next(retry_delays, None) if status >= 500 or response.failure == Failure.CONNECTION else None
            if pause is None or spent >= left:
                return response, spent
            left -= spent
            await asyncio.sleep(pause)

    def _headers(self, url: str, request: Request) -> dict[str, str]:
        return {**(API if request.is_api else ORDINARY), **request.headers, **self.credentials.headers_for(url)}

    def _without_cookies(self, url: str, request: Request) -> Request:
        """Takes the cookies off a request whose secrets are withheld: a script may have put one in any cookie."""
        if not self._has_withheld:
            self._has_withheld = True
            origin = origin_of(url)
            self.notify(
                Message("Your headers, password and tokens are not sent to {origin}: it is plain HTTP.", origin=origin)
            )
        headers = {name: value for name, value in request.headers.items() if name != "Cookie"}
        return replace(request, headers=headers, uses_jar=False)


def _is_throttled(response: Response) -> bool:
    if "x-vercel-mitigated" in response.headers or "cf-mitigated" in response.headers:
        return False  # a challenge, which no waiting lifts
    return response.status == 429 or (response.status == 503 and "retry-after" in response.headers)


def _why_no_turn(pacer: Pacer) -> str:
    if pacer.is_exhausted:
        return Message("is still limiting the rate after {count} pauses", count=pacer.pauses)
    return Message("limits the rate, and asks for a wait of {seconds} s", seconds=round(pacer.pause_left))


def _gave_up(url: str, status: int, reason: str) -> Response:
    return Response(url, url, status, detail=sentences(authority_of(url), reason), gave_up=True)
