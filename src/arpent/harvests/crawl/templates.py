"""Each root's template, learned from a sample of its pages before any of them is converted.

The sample depends on the site's lists and links alone, never on timing, and the crawl reuses its responses.
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from zlib import crc32

from arpent.core.responses import Response
from arpent.core.tasks import together
from arpent.core.urls import path_of
from arpent.crawler.parsers import ParseFailed, Parsers
from arpent.db.threads import run_shielded
from arpent.harvests.convert.documents import read_links, read_template
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.scope import RootScope, as_page, is_under
from arpent.harvests.models.manifests import ListedPage
from arpent.harvests.platforms.twins import page_behind
from arpent.harvests.store.products import Harvest
from arpent.harvests.store.templates import save_template
from arpent.html.furniture import NO_TEMPLATE, Template

SAMPLE_PAGES = 12
CANDIDATES = 200  # the first pages of a root, among which the sample is taken

_LEVELS = 3  # of links from the entry page
_LARGEST_PAGE = 1_000_000  # bytes


class Templates:
    def __init__(self, harvest: Harvest, stored: dict[str, Template], pages: PageCache, parsers: Parsers) -> None:
        self._harvest, self._stored, self._pages, self._parsers = harvest, stored, pages, parsers
        self._learned: dict[str, Template] = {}
        self._sampled: dict[str, Response] = {}

    def of(self, url: str) -> Template:
        """Gives the template of the nearest root. A stored one serves for a root that this run has not reached."""
        for templates in (self._learned, self._stored):
            if roots := [root for root in templates if is_under(url, root)]:
                return templates[max(roots, key=len)]
        return NO_TEMPLATE

    def take_sampled(self, url: str) -> Response | None:
        return self._sampled.pop(url, None)

    async def learn(self, scope: RootScope, entry: Response, listed: Iterable[ListedPage], most_pages: int) -> None:
        """Learns a root's template and stores it. What was learned before is kept, so a refresh changes no page."""
        earlier = self._stored.get(scope.root)
        template = earlier or NO_TEMPLATE
        if earlier is None or not self._harvest.resumed:
            responses = await self._sample(scope, entry, list(listed), most_pages)
            with suppress(ParseFailed):  # it is logged, and the page at fault fails again by itself
                template = (await self._parsers.call(read_template, responses)).keeping(template)
        self._learned[scope.root] = template
        if template != earlier:
            await run_shielded(save_template, self._harvest, scope.root, template)

    async def _sample(self, scope: RootScope, entry: Response, listed: list[ListedPage], most: int) -> list[Response]:
        """Fetches pages that the crawl is about to ask for: listed ones, or failing those, linked ones."""
        if not all(map(_is_fetched_as_html, listed)):
            listed, levels = list(filter(_is_fetched_as_html, listed)), 1  # a link may lead to a page in hand
        else:
            levels = _LEVELS + 1
        asked = {key for url in (entry.url, entry.final_url) for key in scope.keys(url)}
        sample, unread, room = [entry], [entry], min(SAMPLE_PAGES, most) - 1
        for level in range(levels):
            pages = await self._linked(scope, unread) if level else listed
            new = [page.url for page in pages if asked.isdisjoint(scope.keys(page.url))]
            distinct = {scope.keys(url)[0]: url for url in reversed(new[: min(CANDIDATES, most - 1)])}
            chosen = sorted(distinct.values(), key=lambda url: crc32(path_of(url).encode()))[:room]
            asked.update(key for url in chosen for key in scope.keys(url))
            fetched = [each for each in await together(map(self._get, chosen)) if _is_sound(each, scope)]
            sample, unread, room = sample + fetched, fetched if level else unread + fetched, room - len(chosen)
            if not room or (chosen and not fetched):
                break
        return sample

    async def _linked(self, scope: RootScope, responses: list[Response]) -> list[ListedPage]:
        links: list[str] = []
        with suppress(ParseFailed):
            links = await self._parsers.call(read_links, responses)
        pages = (page_behind(as_page(link, scope.root)) for link in links if scope.holds(link))
        kept = (page for page in pages if scope.keeps(page.url) and not scope.lists_only(page.url))
        return list(islice(filter(_is_fetched_as_html, kept), CANDIDATES))

    async def _get(self, url: str) -> Response:
        response = self._pages.opened(url) or self._sampled.get(url)
        if response is None:
            response = self._sampled[url] = await self._pages.access.get(url)
        return response


def _is_fetched_as_html(page: ListedPage) -> bool:
    return not page.sources and page.html is None and page.markdown is None and "#" not in page.url


def _is_sound(response: Response, scope: RootScope) -> bool:
    is_page = response.ok and response.is_html and len(response.body) <= _LARGEST_PAGE
    return is_page and scope.holds(response.final_url)
