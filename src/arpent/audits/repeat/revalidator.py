"""Asks a site whether what an earlier audit read of an address still stands.

A 304 says that the body has not changed, and may leave out a header that has, such as a new `X-Robots-Tag`. So only
the answer to a HEAD proves a response unchanged. A conditional GET comes first while changes are common, since it
brings a new version in one request. While they are rare it would double the requests, and is left out.
"""

import asyncio
from dataclasses import replace
from importlib.metadata import version

from arpent.audits.repeat.stamps import condition_of, has_stamp, stamp_of
from arpent.core.responses import Response
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request

_ABOUT_THE_CONDITION = (304, 412)
_NO_SUCH_METHOD = (405, 501)
_LEAD, _MOST_LEAD = 3, 12  # of unchanged answers over changed ones, from which a HEAD comes first
_IN_VAIN = 50  # HEADs that spared nothing, beyond those that did, after which no more are sent


class Revalidator:
    def __init__(self, fetcher: Fetcher, earlier_crawl: int | None, *, has_secrets: bool) -> None:
        """Without `earlier_crawl`, everything is read in full.

        What a password shows is given no stamp: another may show something else, and no trace of either is stored.
        """
        self.earlier_crawl = None if has_secrets else earlier_crawl
        self._fetcher, self._has_secrets = fetcher, has_secrets
        self._scope = f"{version('arpent')} {fetcher.config.own_headers.get('User-Agent')} "
        self._turns = asyncio.Semaphore(fetcher.config.concurrency)
        self._lead, self._credit = 0, _IN_VAIN

    def stop(self) -> None:
        """Has all the rest read in full."""
        self.earlier_crawl = None

    def stamp(self, response: Response, scope: str) -> str:
        return "" if self._has_secrets else stamp_of(response, self._scope + scope)

    def has_stamp(self, response: Response, scope: str, stamp: str) -> bool:
        return has_stamp(response, self._scope + scope, stamp)

    async def get(self, url: str, request: Request, scope: str, stamp: str) -> tuple[Response, bool]:
        """Gives the response, and whether it is unchanged, in which case it has no body."""
        if self._lead < _LEAD:
            async with self._turns:  # so that those that wait here learn from the first answers
                if self._lead < _LEAD and self.earlier_crawl:
                    conditional = replace(request, headers={**request.headers, **condition_of(stamp)})
                    response = await self._fetcher.get(url, conditional)
                    if response.status in _ABOUT_THE_CONDITION:
                        return await self._get_by_head(url, request, scope, stamp)
                    self._count(self.has_stamp(response, scope, stamp))  # a server may ignore the condition
                    return response, False
        return await self._get_by_head(url, request, scope, stamp)

    async def _get_by_head(self, url: str, request: Request, scope: str, stamp: str) -> tuple[Response, bool]:
        if self.earlier_crawl:
            head = await self._fetcher.get(url, replace(request, method="HEAD"))
            is_unchanged = self.has_stamp(head, scope, stamp)
            self._count(is_unchanged)
            self._credit += 1 if is_unchanged else -1
            if is_unchanged:
                return head, True
            refuses_head = head.status in _NO_SUCH_METHOD and self._credit < _IN_VAIN  # and not only at one address
            if self._credit <= 0 or refuses_head:
                self.stop()
        return await self._fetcher.get(url, request), False

    def _count(self, is_unchanged: bool) -> None:
        self._lead = min(self._lead + 1, _MOST_LEAD) if is_unchanged else max(self._lead - 1, 0)
