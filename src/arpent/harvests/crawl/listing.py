"""The `manifest` stage: fetches what the readers ask for, and takes the union of the pages that they name."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arpent.core.messages import Message
from arpent.core.responses import Failure, Response
from arpent.core.spill_store import Queue
from arpent.core.tasks import together
from arpent.core.urls import on_origin, origin_of, path_of, site_key, without_tracking
from arpent.crawler.frontier import Frontier
from arpent.crawler.sitemaps.walk import SitemapWalk
from arpent.db.threads import run_shielded
from arpent.harvests.fetch.access import MANIFEST
from arpent.harvests.locate.languages import language_of, split_locale
from arpent.harvests.locate.scope import is_loose_page, is_under
from arpent.harvests.models.findings import Obstacle
from arpent.harvests.models.manifests import Ask, Description, ListedPage, Listing
from arpent.harvests.platforms.places import folder_of
from arpent.harvests.platforms.registry import twin_key
from arpent.harvests.run.log import Stage
from arpent.harvests.run.services import Services

_ASKS = 2000
_AT_ONCE = 6
_URLS_FOR_EACH_PAGE = 40  # a sitemap repeats each page for every version and language
_FEW_FILES = 10
_SITEMAP_FILES = 300
_OTHER_CONTENT = re.compile(r"blog|news|forum|communit|career|\b(?:posts?|tags?|authors?|images?|videos?)\b")


class ManifestSource(NamedTuple):
    """A manifest: its kind, and where it is."""

    name: str
    url: str


@dataclass(slots=True)
class RootListing:
    """What a root's manifests name, not yet narrowed to a language and a version."""

    pages: Queue[tuple[ListedPage, ManifestSource]]
    descriptions: list[Description] = field(default_factory=list)
    roots: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    cut: set[ManifestSource] = field(default_factory=set)  # at the size limit
    broken: str = ""  # why the first list that breaks off does so

    def urls(self) -> Iterator[str]:
        return (page.url for page, _ in self.pages)


class ManifestReader:
    """Reads the manifests of one root, each once."""

    def __init__(self, services: Services, root: str, entry: str, *, fills_root: bool, was_listed: bool) -> None:
        """`was_listed` says that the pages which its lists named last time are stored, and will be asked for."""
        self.has_unread_list = False
        self.blocked: list[Obstacle] = []  # the manifests that a firewall kept back
        self._was_listed = was_listed
        self._services, self._root, self._entry, self._fills_root = services, root, entry, fills_root
        self._asked: set[object] = set()
        self._absent = services.pages.absent_lists

    async def gather(self, listing: Listing, origin: ManifestSource, *, host_sitemaps: bool = False) -> RootListing:
        gathered = RootListing(self._services.spill.queue())
        async with self._services.log.stage("manifest") as stage:
            asks, sitemaps = list(listing.asks), list(listing.sitemaps)
            self._take(gathered, listing, origin)
            while asks and len(self._asked) < _ASKS:
                wave, asks = [ask for ask in asks[:_AT_ONCE] if self._is_worth_asking(ask)], asks[_AT_ONCE:]
                listings = await together(self._ask(stage, gathered, ask) for ask in wave)
                for ask, found in zip(wave, listings, strict=True):
                    self._take(gathered, found, ManifestSource(ask.manifest, ask.url))
                    asks += found.asks
                    sitemaps += found.sitemaps
            if asks:
                cause = Message(
                    "Only the first {count} manifest files of {url} were read.", count=_ASKS, url=self._root
                )
                self._break_off(gathered, cause)
            await self._read_sitemaps(stage, gathered, sitemaps, host_sitemaps)
            stage.seeds += await run_shielded(lambda: len(self._services.spill.keys(gathered.urls())))
        return gathered

    def _is_worth_asking(self, ask: Ask) -> bool:
        return (not _is_a_try(ask) or self._may_exist(ask.url)) and self._is_new((ask.url, ask.body))

    def _may_exist(self, url: str) -> bool:
        """Another root may have found it absent, and nothing lies under a loose page."""
        return url not in self._absent and not (is_loose_page(self._root) and url.startswith(self._root))

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._asked
        self._asked.add(key)
        return is_new

    def _break_off(self, gathered: RootListing, cause: str) -> None:
        self.has_unread_list = True
        gathered.broken = gathered.broken or cause
        gathered.warnings.append(cause)

    def _take(self, gathered: RootListing, listing: Listing, source: ManifestSource) -> None:
        gathered.pages.extend((page, source) for page in listing.pages)
        gathered.descriptions += listing.descriptions
        gathered.roots += listing.roots
        gathered.warnings += filter(None, [listing.warning])

    async def _ask(self, stage: Stage, gathered: RootListing, ask: Ask) -> Listing:
        request = replace(
            MANIFEST, headers={**MANIFEST.headers, **ask.headers}, body=ask.body, is_api=ask.body is not None
        )
        response = self._services.pages.opened(ask.url)
        if response is None or response.cut:  # it was opened as a page, whose size limit is lower
            response = await self._services.access.get(ask.url, request)
        obstacle = await self._services.access.obstacle_in(response)
        if _is_absent(response) and _is_a_try(ask):
            self._absent.add(ask.url)
        if obstacle and obstacle.is_block:
            self.blocked.append(obstacle)
        read = await self._services.pages.read(ask.url, ask.read, response) if response.ok and not obstacle else None
        found = read or Listing()
        named = len(found.pages) + len(found.descriptions)
        stage.saw(response, "found" if named or found.asks else "absent", manifest=ask.manifest, pages=named)
        stage.manifests += [ask.manifest] * bool(named)
        is_unread = read is None or response.cut or not response.body.strip()
        self.has_unread_list |= bool(found.warning) or (is_unread and (ask.continues or not _is_absent(response)))
        if response.cut:
            gathered.cut.add(ManifestSource(ask.manifest, ask.url))
        if (ask.continues and is_unread) or response.status >= 500 or response.cut:
            cause = (obstacle and obstacle.detail) or response.outcome
            warning = Message("The manifest {url} could not be read whole ({cause}).", url=ask.url, cause=cause)
            found = replace(found, warning=warning)
        if found.warning and (ask.continues or (named and not response.cut)):
            self._break_off(gathered, found.warning)
        return found

    async def _read_sitemaps(self, stage: Stage, gathered: RootListing, guesses: list[str], with_host: bool) -> None:
        fetcher, origin = self._services.access.fetcher, origin_of(self._root)
        frontier = Frontier(self._services.options.max_pages * _URLS_FOR_EACH_PAGE + 10_000, spill=self._services.spill)
        walk = SitemapWalk(
            fetcher, frontier, lambda url: is_under(on_origin(origin, url), self._root), self._choose_files
        )
        declared = (await fetcher.robots(origin)).sitemaps if with_host else ()
        down: list[str] = []
        for url in filter(self._is_new, filter(self._may_exist, (*self._choose_files(list(declared)), *guesses))):
            before, faults = len(walk.files), len(walk.warnings)
            misses: list[Response] = await walk.guess([url])
            own = await run_shielded(self._take_sitemap, gathered, url, frontier)
            if misses or len(walk.files) > before:
                response = misses[0] if misses else Response(url, url, 200)
                stage.saw(response, "absent" if misses else "found", manifest="sitemap", pages=own)
            stage.manifests += ["sitemap"] * bool(own)
            self._absent.update(miss.url for miss in misses if _is_absent(miss))
            is_down = bool(misses) and _is_down(misses[0]) and site_key(url) == site_key(self._root)
            is_closed = bool(misses) and not (misses[0].ok or _is_absent(misses[0]))
            if (is_closed and url in declared) or (is_down and self._was_listed):
                gathered.warnings.append(_unread_sitemap(url, misses[0]))
                down += gathered.warnings[-1:] * is_down
            # A file that an index names and that does not exist matters only if that index lists this root.
            if not misses and len(walk.warnings) > faults and (own or not walk.whole):
                self._break_off(gathered, walk.warnings[faults])
            elif len(walk.files) > before and walk.gave_up:
                self._break_off(gathered, _unread_sitemap(walk.gave_up.url, walk.gave_up))
        if down and not (gathered.pages or self._was_listed):  # nothing else says how many pages there are
            self._break_off(gathered, down[0])
        gathered.warnings += walk.warnings

    def _take_sitemap(self, gathered: RootListing, sitemap: str, frontier: Frontier) -> int:
        """Adds a sitemap's pages on this site to the listing, and gives their number."""
        origin, site, source = origin_of(self._root), site_key(self._root), ManifestSource("sitemap", sitemap)
        urls = self._services.spill.queue(without_tracking(place.url) for place in iter(frontier.next, None))
        sites, before = set(map(site_key, urls)), len(gathered.pages)
        # A sitemap that was built for localhost or a preview still has the right paths.
        guessed = site not in sites and len(sites) == 1 and site_key(sitemap) == site
        own = (url for url in urls if guessed or site_key(url) == site)
        gathered.pages.extend((ListedPage(on_origin(origin, url), guessed=guessed), source) for url in own)
        return len(gathered.pages) - before

    def _choose_files(self, urls: list[str]) -> list[str]:
        """A large index has a file for each product and language: choose before fetching any."""
        if len(urls) <= _FEW_FILES:
            return urls
        wanted = {
            "",
            "en",
            language_of(self._services.options.lang),
            language_of(split_locale(path_of(self._entry))[0]),
        }
        urls = [url for url in urls if language_of(split_locale(path_of(url))[0]) in wanted] or urls
        inside = [url for url in urls if path_of(self._root) != "/" and is_under(url, self._root)]
        folders = Counter(path_of(url).rpartition("/")[0] for url in urls)
        if len(folders) > _FEW_FILES:
            around = [url for url in urls if is_under(self._entry, folder_of(url))]
            if not self._fills_root and any(path_of(folder_of(url)) != "/" for url in around):
                return around
            if not inside and path_of(self._root) != "/":
                urls = around
        return (inside or [url for url in urls if not _OTHER_CONTENT.search(path_of(url))])[:_SITEMAP_FILES]


def _unread_sitemap(url: str, response: Response) -> str:
    return Message("The sitemap {url} cannot be read: {cause}.", url=url, cause=response.outcome)


def _is_a_try(ask: Ask) -> bool:
    """Whether it is a plain request for a list that nothing has promised."""
    return not (ask.continues or ask.body or ask.headers)


def _is_absent(response: Response) -> bool:
    return response.status in (404, 410)


def _is_down(response: Response) -> bool:
    return response.status >= 500 or response.status == 429 or response.failure in (Failure.TIMEOUT, Failure.CONNECTION)


def merged(pages: list[ListedPage]) -> ListedPage:
    """One page from what several manifests say of it: text that is in hand, else its HTML, else its twin."""
    best = max(pages, key=lambda page: (bool(page.html or page.markdown), not page.guessed, not page.sources))
    sources = (*(best.sources or (best.url,)), *(source for page in pages for source in page.sources))
    title = best.title or next((page.title for page in pages if page.title), "")
    return replace(best, title=title, sources=tuple(dict.fromkeys(sources)))


def is_whole_text(page: ListedPage) -> bool:
    """A part of llms-full.txt that names no page of its own, and so may repeat one."""
    return "llms-full" in twin_key(page.url).partition("#")[0]
