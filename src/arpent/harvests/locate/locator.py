"""The order in which documentation is looked for: by a lesson, at a typed address, or from a vendor's home page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from arpent.core.messages import Message
from arpent.core.tasks import together
from arpent.core.urls import origin_of, path_of, site_key
from arpent.harvests.locate import prober
from arpent.harvests.locate.explorer import Explorer
from arpent.harvests.locate.hints import rate_address
from arpent.harvests.locate.leads import Seed, included_seeds, linked_seeds, probes
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.roots import Vendor
from arpent.harvests.locate.structure import Evidence
from arpent.harvests.locate.survey import Survey, Surveyor, home_links
from arpent.harvests.models.findings import Cause, Findings, Obstacle
from arpent.harvests.models.lessons import Lesson
from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms.places import folder_of
from arpent.harvests.run.lessons import lesson_note, lesson_seeds
from arpent.harvests.run.services import Services
from arpent.harvests.vendor.home import settle

# The reasons of a partial harvest that no probe can mend.
_AT_THE_RIGHT_PLACE = ("page_cap", "pages_cut_short", "manifest_cut", "manifest_broken")
_WAVE = 12  # links of the home page that are opened at once
_LINKS = 300  # that are opened before a site is called empty
_BESIDE_A_MANUAL = 40  # pages that are opened in search of a second manual


class Locator:
    """Hands the explorer the seeds that each step gives, and keeps what the steps have shown of the vendor."""

    def __init__(self, services: Services, explorer: Explorer, vendor: Vendor) -> None:
        self.vendor, self.explorer = vendor, explorer
        self._services, self._pages, self._log = services, services.pages, services.log

    async def follow_lesson(self, lesson: Lesson, domain: str | None, address: str | None) -> bool:
        """Harvests a lesson's places, and says whether it held. The home page at `address` may show that it is old."""
        explorer, seeds, lang = self.explorer, lesson_seeds(lesson), self._services.options.lang
        if domain:
            self.vendor = replace(self.vendor, domains=(domain,), homes=(domain,))
        async with self._log.stage("learned") as stage:
            home = await self._read_home(address) if address else None
            if home and await prober.links_to_another_version(self._pages, self.vendor, home, seeds, lang):
                stage.note = lesson_note(lesson.key, held=False)
                return False
        await explorer.explore(replace(self.vendor, home=home), seeds, "learned", known=True)
        conclusion, is_whole = explorer.conclusion(), len(explorer.roots) >= len(seeds) or explorer.findings.capped
        held = is_whole and (conclusion.verdict.is_success or conclusion.reason in _AT_THE_RIGHT_PLACE)
        stage.note = lesson_note(lesson.key, held=held)
        if held:
            self.vendor = replace(self.vendor, home=home)
        else:  # an old address that fails says nothing of where the documentation is now
            explorer.demote(slice(None), dropping=Cause.NO_ANSWER)
        return held

    async def follow_home_links(self, lesson: Lesson) -> None:
        """Harvests what the home page links to now, which a lesson that held may not know."""
        explorer, vendor, closed = self.explorer, self.vendor, len(self.explorer.findings.closed_roots)
        if vendor.home:
            await explorer.explore(vendor, linked_seeds(vendor.home, vendor, 0), "learned")
            await explorer.settle_for_small(vendor)
            if lesson.source == "agent":  # its place stands in for the ones that were closed
                explorer.demote(slice(closed, None))

    async def start_at(self, url: str) -> None:
        """Harvests a typed address. One that is a sitemap, or a page that is gone, still tells the manual's folder."""
        await self._explore([Seed(url, "typed")])
        response, folder = self._pages.opened(url), folder_of(url)
        if response and not self.explorer.roots and folder != url:
            if response.ok and path_of(url).endswith((".xml", ".xml.gz")):
                self.vendor = self.vendor.with_lists([(site_key(url), Listing(sitemaps=(url,)))])
                await self._explore([Seed(folder, "typed", root=folder)])
            elif response.status in (404, 410) and path_of(folder) != "/" and rate_address(folder):
                warning = Message("{url} does not exist, so its folder was tried.", url=url)
                self.explorer.add(Findings(warnings=[warning]))
                await self._explore([Seed(folder, "typed", root=folder)])
        await self.explorer.settle_for_small(self.vendor)

    async def start_from_home(self, home: str, named: Sequence[Seed] = ()) -> None:
        """Harvests every place that a home page leads to. If there is none, it looks again with a browser."""
        explorer, pages = self.explorer, self._pages
        await self._probe(home, named)
        if not explorer.roots and (untried := await prober.untried_in_browser(pages, home, explorer.findings)):
            explorer.start_over(untried)
            pages.browse_everywhere()
            async with self._log.stage("prober"):
                routed = await prober.routed_seeds(pages, home)
            await self._probe(home, [*named, *routed])
        await explorer.settle_for_small(self.vendor)

    async def _probe(self, home: str, named: Sequence[Seed]) -> None:
        pages, explorer = self._pages, self.explorer
        async with self._log.stage("prober"):
            response, summary = await pages.open(home)
            obstacle = await pages.access.obstacle_or_login(response, home)
            if obstacle is None and not response.ok:
                obstacle = Obstacle(Cause.SERVER_ERROR, home, response.outcome)
            settled = home if obstacle else response.final_url
            self.vendor = vendor = self.vendor.at_home(home, settled)
            guesses, links, origin = probes(vendor, settled), [], origin_of(settled)
            if obstacle:
                explorer.add(Findings(doubts=[obstacle]))
            else:
                self.vendor, links = replace(vendor, home=summary), linked_seeds(summary, vendor, 0)
                links = [*await prober.home_as_seed(pages, home, links), *links]
            is_host_down = obstacle and not response.status and obstacle.cause != Cause.ROBOTS
            guesses = [seed for seed in guesses if not (is_host_down and site_key(seed.url) == site_key(home))]
            listed, lists = await prober.listed_seeds(pages, vendor, origin) if response.status else ([], [])
            self.vendor = self.vendor.with_lists(lists)
        await self._explore(
            [*named, *links, *guesses, *listed, *included_seeds(origin, self._services.options.include)]
        )
        await self._explore(
            await self._behind_bare_hosts([*links, *guesses]) + prober.above_dead_links(pages, vendor, links)
        )
        if obstacle:
            return
        survey = await self._survey(summary)
        # The folders that were harvested may be only the annexes of a manual that lies loose beside the home page.
        may_be_flat = explorer.has_lone_page(folder_of(summary.url)) and not summary.has_sales_links
        if may_be_flat or survey.has_loose_manual(summary) or not explorer.roots:
            await self._explore(survey.whole_site(summary))
        if not self._has_manual:
            await self._explore([*survey.seeds(Evidence.LIKELY), *survey.onward_seeds(self.vendor)])
        if explorer.roots:
            return
        async with self._log.stage("prober"):
            last = await prober.whole_text_seeds(pages, vendor, origin)
            plain, doubts = prober.without_tls(pages, guesses)
            explorer.add(Findings(doubts=doubts))
        await self._explore(last + plain)
        explorer.add(Findings(doubts=() if explorer.roots else survey.doubts()))
        if summary.is_shell and not explorer.roots:
            empty = pages.access.browsing.empty_page(home, response if response.rendered else None)
            explorer.add(Findings(doubts=[empty]))

    @property
    def _has_manual(self) -> bool:
        return self.explorer.findings.counts.saved >= self._services.settings.min_pages

    async def _survey(self, home: PageSummary) -> Survey:
        """Opens the home page's links, whatever they say, and harvests what is clearly built like a manual."""
        explorer, pages, spent = self.explorer, self._pages, 0
        surveyor, waiting = Surveyor(pages, self.vendor, explorer.holds), home_links(home, self.vendor)[:_LINKS]
        while waiting and not (self._has_manual and spent >= _BESIDE_A_MANUAL) and not explorer.findings.capped:
            waiting, before = [url for url in waiting if not explorer.holds(url)], pages.fetched
            async with self._log.stage("prober"):
                await surveyor.open_links(waiting[:_WAVE])
            waiting, spent = waiting[_WAVE:], spent + pages.fetched - before
            for hub in surveyor.survey.lists:
                explorer.versions.heed(hub.links)
                explorer.versions.learn(hub.links)
            await self._explore(surveyor.survey.seeds(Evidence.CLEAR))
        return surveyor.survey

    async def _behind_bare_hosts(self, tried: Sequence[Seed]) -> list[Seed]:
        harvested = {site_key(each.root) for each in self.explorer.roots}
        catch_alls = {url for url, outcome in self.explorer.outcomes if outcome == "catch-all"}
        urls = [seed.url for seed in tried if site_key(seed.url) not in harvested and seed.url not in catch_alls]
        async with self._log.stage("prober"):
            behind = await together(prober.behind_bare_host(self._pages, self.vendor, url) for url in urls)
        self.vendor = self.vendor.with_lists(each for _, lists in behind for each in lists)
        return [seed for seeds, _ in behind for seed in seeds]

    async def _read_home(self, address: str) -> PageSummary | None:
        home = await settle(self._pages, address)
        response, summary = await self._pages.open(home)
        if obstacle := await self._pages.access.obstacle_or_login(response, home):
            self.explorer.add(Findings(doubts=[obstacle]))
        if obstacle or not response.ok:
            return None
        self.vendor = self.vendor.at_home(home, response.final_url)
        return summary

    async def _explore(self, seeds: Iterable[Seed]) -> None:
        await self.explorer.explore(self.vendor, seeds, "prober")
