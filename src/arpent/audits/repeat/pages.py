"""Gives an unchanged page the reading that is stored of it, in place of a download and a parse."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from arpent.audits.extractors.page import ParsedPage
from arpent.audits.extractors.references import body_bytes, response_ms
from arpent.audits.links.references import read_group, unpack_groups
from arpent.audits.repeat.revalidator import Revalidator
from arpent.audits.resources.answers import Answer, read_answer
from arpent.audits.store.repeat import read_stamped
from arpent.core.responses import Response
from arpent.core.urls import origin_of, site_key, url_key
from arpent.db.database import Database
from arpent.db.threads import run_shielded
from arpent.html.links import Link
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request
from arpent.sites.facts import Facts, Notes, unpack_keys


class Reader(NamedTuple):
    """How a crawl reads its pages."""

    request: Request
    scope: str  # names all that decides what `read` gives for a response, but for `keeps_external`
    read: Callable[[Response], Awaitable[ParsedPage]]
    keeps_external: Callable[[str], bool] | None  # picks the links to other sites that a page notes, if it notes any
    follows: Callable[[bytes], bool]  # tells whether some of these packed links are still to be followed


class Unchanged(NamedTuple):
    head: Response
    reading: ParsedPage
    answer: Answer | None  # of a file, which a page may also load


class KnownPages:
    def __init__(
        self,
        database: Database,
        site_id: int,
        fetcher: Fetcher,
        revalidator: Revalidator,
        reader: Reader,
        fetched: Iterable[Response],
    ) -> None:
        """`fetched` are the pages that the audit has already downloaded."""
        self._database, self._site_id, self._fetcher = database, site_id, fetcher
        self._revalidator, self._reader, self._fetched = revalidator, reader, list(fetched)
        self._wanted: set[int] = set()
        self._loaded: dict[int, ParsedPage] = {}
        self._loading, self._trying = asyncio.Lock(), asyncio.Lock()
        self._is_honest: bool | None = None

    def stamped(self, page: Facts, response: Response, answer: Answer | None) -> Facts:
        """Notes what a later audit needs to use this reading again, if the page was read whole."""
        stamp = self._revalidator.stamp(response, self._reader.scope)
        if not stamp or page.detail or page.notes.wall:
            return page
        size = (answer.width, answer.height) if answer and answer.width and answer.height else ()
        return page.noting(stamp=stamp, own_alternates=len(page.alternates), image_size=size)

    async def get(self, url: str) -> Response | Unchanged:
        reader = self._reader
        # The home page's headers and size also speak for the server, so it is always read.
        may_be_known = self._revalidator.earlier_crawl and url != f"{origin_of(url)}/"
        if not (known := await self._known(url) if may_be_known else None):
            return await self._fetcher.get(url, reader.request)
        facts = known.facts
        response, is_unchanged = await self._revalidator.get(url, reader.request, reader.scope, facts.notes.stamp)
        if not is_unchanged:
            return response
        if facts.html and not self._is_honest:
            async with self._trying:
                if self._is_honest is None and (whole := await self._try_validators(url, known)):
                    return whole
            if not self._is_honest:
                return await self._fetcher.get(url, reader.request)
        timed = facts._replace(values={**facts.values, response_ms.name: round((response.seconds or 0) * 1000)})
        return Unchanged(response, known._replace(facts=timed), None if facts.html else _answer(facts, response))

    async def _try_validators(self, url: str, known: ParsedPage) -> Response | None:
        """Checks on one page that the same validators mean the same page. Gives that page if it had to download it."""
        for response in self._fetched:
            if (earlier := await self._known(response.url)) and await self._compare(response, earlier):
                return None
        response = await self._fetcher.get(url, self._reader.request)
        await self._compare(response, known)
        return response

    async def _compare(self, response: Response, known: ParsedPage) -> bool:
        """Sets a whole response beside the reading that it is said to match, and tells whether it is said to."""
        if not self._revalidator.has_stamp(response, self._reader.scope, known.facts.notes.stamp):
            return False
        self._is_honest = _content(await self._reader.read(response)) == _content(known)
        if not self._is_honest:
            self._revalidator.stop()
        return True

    async def _known(self, url: str) -> ParsedPage | None:
        """Gives the stored reading, if it holds all that this crawl needs. Visits that wait together share a query."""
        self._wanted.add(key := url_key(url))
        async with self._loading:
            if key in self._wanted:
                keys, self._wanted = self._wanted, set()
                self._loaded |= await run_shielded(read_stamped, self._database, self._site_id, keys)
        stored = self._loaded.pop(key, None)
        if stored is None or stored.facts.url != url or stored.facts.notes.read_at:
            return None
        return self._with_links(stored._replace(facts=_as_read(stored.facts)))

    def _with_links(self, page: ParsedPage) -> ParsedPage | None:
        keeps, follows, site = self._reader.keeps_external, self._reader.follows(page.keys), site_key(page.facts.url)
        urls = dict.fromkeys(_link_urls(page)) if keeps or follows else {}
        external = tuple(filter(keeps, page.facts.notes.external_links)) if keeps else ()
        if keeps and set(external) != {url for url in urls if site_key(url) != site and keeps(url)}:
            return None
        page = page._replace(facts=page.facts.noting(external_links=external))
        if not follows:
            return page
        by_key, keys = {url_key(url): url for url in urls}, unpack_keys(page.keys)
        # A page with a great many links does not store them all with their texts.
        return page._replace(links="\n".join(by_key[key] for key in keys)) if by_key.keys() >= set(keys) else None


def _as_read(page: Facts) -> Facts:
    """Takes away what robots.txt, the sitemaps and the merge have added to a stored page."""
    notes, values = page.notes, _without(page.values, "alternates")
    own = Notes(notes.nofollow, notes.external_links, blank_h1s=notes.blank_h1s)
    own = own._replace(stamp=notes.stamp, own_alternates=notes.own_alternates, image_size=notes.image_size)
    bare = page._replace(in_sitemap=False, crawled_at="", notes=own, values=values)
    return bare.with_alternates(page.alternates[: notes.own_alternates])


def _content(page: ParsedPage) -> tuple[object, ...]:
    facts = page.facts.noting(stamp="", own_alternates=0)
    return facts._replace(values=_without(facts.values, response_ms.name)), page.keys, page.references


def _without(values: Mapping[str, object], name: str) -> dict[str, object]:
    return {each: value for each, value in values.items() if each != name}


def _link_urls(page: ParsedPage) -> Iterator[str]:
    if references := page.references:
        for part in unpack_groups(references.links, Link):
            group = read_group(references.shared[part], Link) if isinstance(part, int) else part
            yield from filter(None, group.column("url"))


def _answer(file: Facts, head: Response) -> Answer:
    width, height = file.notes.image_size or (None, None)
    return read_answer(head, None)._replace(bytes=body_bytes.of(file), width=width, height=height)
