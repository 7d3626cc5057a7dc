"""Opens the links of a home page whatever they say, and finds those behind which a manual lies."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from arpent.core.tasks import together
from arpent.core.urls import path_of, site_key
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.hints import is_company_page, is_elsewhere, is_platform, names_vendor
from arpent.harvests.locate.leads import Seed, linked_seeds
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.roots import SITE_BUILDERS, Vendor
from arpent.harvests.locate.scope import is_file
from arpent.harvests.locate.structure import (
    CONTENTS,
    MIN_LOOSE_PAGES,
    Evidence,
    contents_of,
    is_documentation,
    is_whole_manual,
    weigh,
)
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.platforms.places import folder_of
from arpent.harvests.platforms.registry import recognise

_SAMPLES = 3
_EDITIONS = 8  # links; a page with more is a table of contents, and no list of versions or manuals
_HIDING = (Cause.SERVER_ERROR, Cause.NO_ANSWER, Cause.RATE_LIMITED, Cause.CHALLENGED)


@dataclass(slots=True)
class Survey:
    """What lies behind the links that were opened."""

    manuals: list[tuple[str, Evidence]] = field(default_factory=list)
    pages: list[PageSummary] = field(default_factory=list)  # those that the links themselves lead to
    lists: list[PageSummary] = field(default_factory=list)  # of versions or of manuals
    unseen: list[Obstacle] = field(default_factory=list)

    def seeds(self, evidence: Evidence) -> list[Seed]:
        return [Seed(url, "structure") for url, found in self.manuals if found == evidence]

    def doubts(self) -> list[Obstacle]:
        """Gives what forbids the verdict that there is no documentation."""
        return [*self.unseen, *(Obstacle(Cause.UNSURE, seed.url) for seed in self.seeds(Evidence.UNSURE))]

    def onward_seeds(self, vendor: Vendor) -> list[Seed]:
        """Gives the links of the opened pages that promise documentation, and that the home page lacks."""
        linked = (seed for page in self.pages if not is_elsewhere(page.url) for seed in linked_seeds(page, vendor, 1))
        return [seed for seed in linked if seed.url not in vendor.menu]

    def whole_site(self, home: PageSummary) -> list[Seed]:
        """Gives the home page, if the pages beside it are those of a manual."""
        own = [home, *(page for page in self.pages if site_key(page.url) == site_key(home.url))]
        is_mostly_manual = 2 * sum(page.has_code or page.is_manual or is_documentation(page) for page in own) > len(own)
        if is_mostly_manual or self.has_loose_manual(home):
            return [Seed(home.url, "typed", root=folder_of(home.url))]
        return []

    def has_loose_manual(self, home: PageSummary) -> bool:
        """Whether a manual's worth of pages lie in the home page's own folder, among a project's other pages."""
        loose = [page for page in self.pages if folder_of(page.url) == folder_of(home.url)]
        count = sum(map(is_documentation, loose))
        return not home.has_sales_links and count >= MIN_LOOSE_PAGES and 3 * count >= len(loose)


def home_links(home: PageSummary, vendor: Vendor) -> list[str]:
    """Gives the home page's links to the vendor's own pages: menus first, and each host and folder in turn."""
    turns, ranks = Counter[tuple[str, str]](), {}
    for url in home.links:
        is_own = vendor.owns(url) or site_key(url) == site_key(home.url)
        is_named = names_vendor(url, vendor.label) and not is_platform(url)
        if (is_own or is_named) and url != home.url and not is_file(url):
            folder = site_key(url), path_of(url).split("/")[1]
            turns[folder] += 1
            ranks[url] = is_elsewhere(url) or is_company_page(url), turns[folder], url not in home.menu_links
    return sorted(ranks, key=ranks.__getitem__)


async def open_pages(pages: PageCache, urls: Sequence[str], count: int = _SAMPLES) -> list[PageSummary]:
    """Opens a few of the addresses, evenly spread, and gives those that are pages."""
    opened = await together(map(pages.open, urls[:: max(len(urls) // count, 1)][:count]))
    return [page for response, page in opened if response.ok and response.is_html]


class Surveyor:
    def __init__(self, pages: PageCache, vendor: Vendor, is_known: Callable[[str], bool]) -> None:
        """`is_known` tells the addresses that a harvested root holds."""
        self.survey = Survey()
        self._pages, self._vendor, self._is_known = pages, vendor, is_known

    async def open_links(self, urls: Iterable[str]) -> None:
        for page, manuals, obstacle in await together(map(self._open, urls)):
            self.survey.pages += [page] if page else []
            self.survey.manuals += manuals
            self.survey.unseen += [obstacle] if obstacle else []

    async def _open(self, url: str) -> tuple[PageSummary | None, list[tuple[str, Evidence]], Obstacle | None]:
        response, page = await self._pages.open(url)
        if obstacle := await self._pages.access.obstacle_in(response):
            is_on_site = site_key(url) in self._vendor.homes and not (is_elsewhere(url) or is_company_page(url))
            return None, [], obstacle if is_on_site and obstacle.cause in _HIDING else None
        home = self._vendor.home
        if not (response.ok and response.is_html) or self._is_known(page.url) or (home and page.resembles(home)):
            return None, [], None
        manuals = await self._manuals_at(page, look_behind=True)
        if is_whole_manual(page) and all(evidence < Evidence.LIKELY for _, evidence in manuals):
            manuals = [(page.url, Evidence.LIKELY)]
        return page, manuals, None

    async def _manuals_at(self, hub: PageSummary, *, look_behind: bool) -> list[tuple[str, Evidence]]:
        """Gives the page if it opens a manual, or else those that it lists."""
        is_forum_or_blog = hub.is_forum or is_elsewhere(hub.url)
        platform = await self._pages.read(hub.url, recognise, await self._pages.response(hub.url))
        # A site builder also makes blogs, and the pages of a home page's own site.
        is_apart = site_key(hub.url) not in self._vendor.homes and not is_forum_or_blog
        if hub.is_generated or (platform and (is_apart or platform.name not in SITE_BUILDERS)):
            return [(hub.url, Evidence.CLEAR)]
        contents = [url for url in contents_of(hub, self._vendor.menu) if not self._is_known(url)]
        if is_forum_or_blog or hub.sells or not contents:
            return []
        is_short_list = look_behind and len(contents) <= _EDITIONS and hub.is_mostly_links
        behind = await self._open_contents(hub, contents, _EDITIONS if is_short_list else _SAMPLES)
        if not behind:
            may_be_manual = len(contents) >= CONTENTS and (is_documentation(hub) or await self._is_any_hidden(contents))
            return [(hub.url, Evidence.UNSURE)] if may_be_manual else []
        covers = [page for page in behind if is_short_list and self._has_own_contents(page, hub)]
        listed = await together(self._manuals_at(page, look_behind=False) for page in covers)
        manuals = [each for found in listed for each in found if each[1] >= Evidence.LIKELY]
        if manuals and not all(
            url.startswith(folder_of(hub.url)) and path_of(hub.url)[-1] == "/" for url, _ in manuals
        ):
            self.survey.lists.append(hub)
            return manuals
        evidence = max([weigh(hub, behind, self._vendor.menu), *(each[1] for found in listed for each in found)])
        if evidence < Evidence.LIKELY and not covers:
            texts = await together(self._past_contents(page, hub) for page in behind)
            evidence = max(evidence, weigh(hub, texts, self._vendor.menu))
        return [(hub.url, evidence)]

    async def _open_contents(self, hub: PageSummary, contents: Sequence[str], count: int) -> list[PageSummary]:
        """Opens a few of the hub's links. If most are dead, as in a copied README, it tries its menu or the rest."""
        opened = await open_pages(self._pages, contents, count)
        if 2 * len(opened) > min(count, len(contents)):
            return opened
        untried = [url for url in contents if not self._pages.opened(url)]
        return opened + await open_pages(
            self._pages, [url for url in untried if url in hub.menu_links] or untried[::-1]
        )

    async def _is_any_hidden(self, urls: Iterable[str]) -> bool:
        """Whether an outage or a firewall kept one of these from being seen, among those that were asked for."""
        obstacles = await together(map(self._pages.access.obstacle_in, filter(None, map(self._pages.opened, urls))))
        return any(each and each.cause in _HIDING for each in obstacles)

    async def _past_contents(self, page: PageSummary, hub: PageSummary) -> PageSummary:
        """Gives a page that this one lists, if it is only the table of contents of a part."""
        listed = [url for url in contents_of(page, self._vendor.menu) if url not in hub.links and url != hub.url]
        is_contents = page.is_mostly_links and len(listed) >= CONTENTS
        return next(iter(await open_pages(self._pages, listed[len(listed) // 2 :], 1)), page) if is_contents else page

    def _has_own_contents(self, page: PageSummary, hub: PageSummary) -> bool:
        return page.is_generated or len(set(contents_of(page, self._vendor.menu)) - hub.links.keys()) >= CONTENTS
