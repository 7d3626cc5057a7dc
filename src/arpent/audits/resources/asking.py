"""After the pages: asks once for each of their resources, and reads no more of it than is needed."""

import asyncio
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from arpent.audits.models.crawls import Crawl
from arpent.audits.repeat.revalidator import Revalidator
from arpent.audits.resources.answers import Answer, Verdict, has_enough, has_image_size, read_answer
from arpent.audits.store.resources import (
    Resource,
    add_resources,
    loading_pages,
    resources_by_key,
    save_answers,
    waiting_resources,
)
from arpent.core import limits
from arpent.core.clock import now
from arpent.core.messages import Flag, Message
from arpent.core.progress import OnProgress, Progress
from arpent.core.references import ResourceKind
from arpent.core.responses import Failure, Response
from arpent.core.tasks import together
from arpent.core.url_patterns import UrlFilter
from arpent.core.urls import origin_of, site_key
from arpent.db.leases import Lease
from arpent.db.threads import run_shielded
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request

_Asked = tuple[Resource, Answer, bool | None]  # with whether Googlebot is kept from it

_BATCH = 200
_SILENCES, _SILENCES_ELSEWHERE = 20, 3  # in a row, after which a host is left alone
_OWN_FAULTS = (400, 500)  # as a service that resizes images answers when the original is missing
_FIRST_KEY = -(2**63)
# What a page needs to be shown at all comes first, lest the limit or an outage fall on it.
_TURNS = (
    (ResourceKind.STYLE, ResourceKind.SCRIPT, ResourceKind.FONT),
    (ResourceKind.IMAGE, ResourceKind.MEDIA, ResourceKind.FRAME),
)
_FILE = Request(max_bytes=limits.RESOURCE_BYTES, headers={"Accept": "*/*"}, is_enough=has_enough)
_REQUESTS = {
    # A server may send a lighter format to a browser that names it.
    ResourceKind.IMAGE: replace(
        _FILE, headers={"Accept": "image/avif,image/webp,image/*,*/*;q=0.8"}, is_enough=has_image_size
    ),
    ResourceKind.STYLE: replace(_FILE, headers={"Accept": "text/css,*/*;q=0.1"}),
    ResourceKind.SCRIPT: _FILE,
    ResourceKind.FONT: _FILE,
    ResourceKind.MEDIA: Request(max_bytes=1024, headers={"Accept": "*/*"}, html_only=True),
    ResourceKind.FRAME: Request(max_bytes=1024, html_only=True),
}


async def ask_for_resources(
    lease: Lease,
    crawl: Crawl,
    visited: Container[int],
    fetcher: Fetcher,
    revalidator: Revalidator,
    on_progress: OnProgress,
) -> None:
    """Stores the answers in batches, so that an interrupted crawl goes on with those that are left.

    `visited` holds the keys of the addresses that the crawl has asked for as pages.
    """
    if not crawl.asks_resources:
        return
    await run_shielded(_find, lease, crawl)
    asker, done = _Asker(crawl, visited, fetcher, revalidator), 0
    most = max(limits.RESOURCES_LEAST, limits.RESOURCES_FOR_A_PAGE * crawl.max_pages)
    for kinds in _TURNS:
        after = _FIRST_KEY
        while done < most and (
            batch := await asyncio.to_thread(waiting_resources, lease.database, crawl, kinds, after, _BATCH)
        ):
            asked: list[_Asked] = []
            known = await run_shielded(_stamped_answers, lease, revalidator.earlier_crawl, batch)
            try:
                waiting = iter(batch)
                await together(asker.ask_each(waiting, known, asked) for _ in range(fetcher.config.concurrency))
            finally:
                await run_shielded(_save, lease, crawl, asked)
            after, done = batch[-1].key, done + len(asked)
            on_progress(Progress("resources", done))


class _Asker:
    def __init__(self, crawl: Crawl, visited: Container[int], fetcher: Fetcher, revalidator: Revalidator) -> None:
        self._crawl, self._visited, self._fetcher, self._revalidator = crawl, visited, fetcher, revalidator
        self._is_wanted = UrlFilter((), crawl.exclude).allows
        self._silences: Counter[str] = Counter()

    async def ask_each(self, waiting: Iterator[Resource], known: Mapping[int, Answer], asked: list[_Asked]) -> None:
        for resource in waiting:
            if answer := await self._answer(resource, known.get(resource.key)):
                asked.append((resource, answer, await self._is_blocked(resource)))

    async def _answer(self, resource: Resource, known: Answer | None) -> Answer | None:
        """Gives None for one that is left for another crawl."""
        host = site_key(resource.url)
        if resource.is_own and not self._is_wanted(resource.url):
            return Answer(None, detail=Message("{option} leaves it out", option=Flag("exclude")))
        if resource.kind is ResourceKind.FRAME and resource.key in self._visited and not self._crawl.truncated:
            return Answer(Verdict.SOUND, 200, first_status=200, checked_at=now())  # any other answer was noted then
        if self._silences[host] >= (_SILENCES if resource.is_own else _SILENCES_ELSEWHERE):
            return None
        response, is_unchanged = await self._get(resource, known)
        is_silent = response.status in (429, 502, 503, 504) or response.failure in (Failure.TIMEOUT, Failure.CONNECTION)
        self._silences[host] = _SILENCES if response.gave_up else (self._silences[host] + 1) * is_silent
        answer = read_answer(response, resource.kind)
        if known and is_unchanged:
            return known._replace(has_lifetime=answer.has_lifetime, checked_at=answer.checked_at)
        can_last = resource.is_own and answer.verdict is Verdict.SOUND
        return answer._replace(stamp=self._revalidator.stamp(response, resource.kind)) if can_last else answer

    async def _get(self, resource: Resource, known: Answer | None) -> tuple[Response, bool]:
        """Gives the response, and whether it shows that the known answer stands."""
        request, url = _REQUESTS[resource.kind], resource.url
        if resource.is_own:
            # A site may refuse its images to a request that does not come from its pages.
            request = replace(request, headers={**request.headers, "Referer": f"{origin_of(url)}/"})
            if known:
                return await self._revalidator.get(url, request, resource.kind, known.stamp)
            return await self._fetcher.get(url, request), False
        try:
            async with asyncio.timeout(2 * self._fetcher.config.page_seconds):  # its pauses are not waited out
                return await self._fetcher.get(url, request), False
        except TimeoutError:
            return Response(url, url, failure=Failure.TIMEOUT), False

    async def _is_blocked(self, resource: Resource) -> bool | None:
        if not resource.is_own:
            return None
        robots = await self._fetcher.robots(origin_of(resource.url))
        return None if robots.unreachable else robots.blocks_googlebot(resource.url)


def _find(lease: Lease, crawl: Crawl) -> None:
    with lease.database.read() as connection:
        chunks = loading_pages(connection, crawl.id, range(crawl.pages))
    for positions in chunks:
        with lease.write() as connection:
            add_resources(connection, crawl, positions)


def _stamped_answers(lease: Lease, crawl_id: int | None, batch: Sequence[Resource]) -> dict[int, Answer]:
    known = resources_by_key(lease.database, crawl_id, [each.key for each in batch]) if crawl_id else ()
    return {each.key: each.answer for each in known if each.answer and each.answer.stamp}


def _save(lease: Lease, crawl: Crawl, asked: Sequence[_Asked]) -> None:
    """Stores a batch. Some failures prove a resource broken only when the others around it answer."""
    answers = Counter(site_key(resource.url) for resource, answer, _ in asked if answer.verdict)
    failures = Counter(
        site_key(resource.url) for resource, answer, _ in asked if answer.status >= 400 and not answer.verdict
    )
    is_online = any(answer.status and not resource.is_own for resource, answer, _ in asked)

    def judged(resource: Resource, answer: Answer) -> Answer:
        host = site_key(resource.url)
        fails_alone = answer.status in _OWN_FAULTS and answers[host] > failures[host]
        has_no_host = answer.failure == Failure.DNS and not resource.is_own and is_online
        return answer._replace(verdict=Verdict.BROKEN) if fails_alone or has_no_host else answer

    with lease.write() as connection:
        save_answers(connection, crawl, [(each.url, judged(each, answer), blocked) for each, answer, blocked in asked])
