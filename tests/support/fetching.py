"""Asks loopback sites through a real fetcher."""

import asyncio
import itertools

from arpent.core.responses import Response
from arpent.core.sites import read_site
from arpent.http.fetcher import FetchConfig, Fetcher
from arpent.http.transport import Request

PAGE = Request()


def fetch_all(site, paths, request=PAGE, *, together=True, **config):
    """As if `site` had been typed by the user."""

    async def ask():
        async with Fetcher(FetchConfig(allowed_hosts=(site.name,), own_site=site.name, **config)) as fetcher:
            fetcher.credentials.add(read_site(site.url))
            if together:
                return await asyncio.gather(*(fetcher.get(site.url + path, request) for path in paths))
            return [await fetcher.get(site.url + path, request) for path in paths]

    return asyncio.run(ask())


def fetch(site, path="/", request=PAGE, **config):
    return fetch_all(site, [path], request, **config)[0]


def in_turn(*answers):
    """A path that gives each answer once, and then keeps to the last."""
    turns = itertools.chain(answers, itertools.repeat(answers[-1]))
    return lambda request: next(turns)


def html_response(body, headers=None, url="https://a.test/dir/page", status=200):
    body = body.encode() if isinstance(body, str) else body
    return Response(url, url, status, {"content-type": "text/html", **(headers or {})}, body)
