"""Follows seeds to roots and harvests each, looking behind those that are only landing pages."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arpent.core.spill_store import Queue
from arpent.core.tasks import together
from arpent.core.urls import host_of, path_of, site_key
from arpent.db.threads import run_shielded
from arpent.harvests.crawl.page_writer import PageWriter
from arpent.harvests.crawl.root_harvest import RootHarvest
from arpent.harvests.fetch.page_cache import unreadable
from arpent.harvests.locate.asked_edition import AskedEdition
from arpent.harvests.locate.editions import wanted_edition
from arpent.harvests.locate.examine import examine, findings_of_miss, findings_of_obstacle
from arpent.harvests.locate.hints import DocsLikelihood, rate_address, rate_host
from arpent.harvests.locate.languages import language_of
from arpent.harvests.locate.leads import MIN_MANUAL_PAGES, EntryPage, Seed, linked_seeds, seeds_behind
from arpent.harvests.locate.overlap import is_covered
from arpent.harvests.locate.roots import Vendor
from arpent.harvests.locate.scope import is_under
from arpent.harvests.locate.strays import count_unsaved
from arpent.harvests.locate.versions import Versions
from arpent.harvests.models.editions import Edition
from arpent.harvests.models.findings import Cause, Conclusion, Findings, Obstacle, Omission, PageCounts
from arpent.harvests.models.lessons import Lesson, Pattern
from arpent.harvests.platforms.places import as_folder, folder_of
from arpent.harvests.platforms.registry import recognise, twin_key
from arpent.harvests.run.lessons import matching_lessons
from arpent.harvests.run.log import Stage
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import ENOUGH_COVERAGE, conclude

_DEPTH = 3
_PATIENCE = 10.0  # seconds
_SEEDS = 400
_SUBFOLDERS = 8
_VOUCHED = ("learned", "agent", "structure")  # such a seed is followed even where a mere link has led nowhere


class Explorer:
    """Holds the roots and the obstacles met so far, so that a run which is cut short can still report them."""

    def __init__(
        self, services: Services, writer: PageWriter, platform_lessons: Sequence[Lesson], *, stays_in_place: bool
    ) -> None:
        """With `stays_in_place`, a manual's links to other hosts are not followed."""
        self.roots: list[RootHarvest] = []
        self.outcomes: list[tuple[str, str]] = []  # each address that was examined, and what it turned out to be
        self.writer, self.versions = writer, Versions(services.spill, services.options.version)
        self._services, self._platform_lessons, self._stays_in_place = services, platform_lessons, stays_in_place
        self.edition = AskedEdition(services.pages, Edition(services.options.lang, services.options.version))
        self._found = Findings()
        self._followed: set[str] = set()
        self._entered: set[str] = set()
        self._small: list[EntryPage] = []
        self._excluded: Obstacle | None = None  # a page of a root that the user's patterns have emptied
        self._strays: Queue[str] = services.spill.queue()  # the links that some root may hold, and not have met

    @property
    def findings(self) -> Findings:
        pages, counts = self._services.pages, sum((root.counts for root in self.roots), PageCounts())
        doubts, is_narrowed = (*pages.unreadable, *self._found.doubts), bool(self._services.options.include)
        doubts += (self._excluded,) if self._excluded and not counts.saved else ()
        return replace(self._found, counts=counts, checked=pages.fetched, doubts=doubts, is_narrowed=is_narrowed)

    def holds(self, url: str) -> bool:
        """Whether the address lies in a root that has been harvested."""
        return any(is_under(url, root.root) for root in self.roots)

    def has_lone_page(self, folder: str) -> bool:
        """Whether a page that lies directly in the folder waits to be harvested as a root of its own."""
        return any(entry.summary.has_code and folder_of(entry.url) == folder for entry in self._small)

    def conclusion(self) -> Conclusion:
        return conclude(self.findings, self._services.settings.min_pages)

    def add(self, findings: Findings) -> None:
        self._found = self._found.plus(findings)

    def demote(self, which: slice, dropping: Cause | None = None) -> None:
        """Turns these closed roots into doubts, which only warn."""
        closed = list(self._found.closed_roots)
        doubts = [each for each in closed[which] if each.cause != dropping]
        del closed[which]
        self._found = replace(self._found, closed_roots=closed).plus(Findings(doubts=doubts))

    def start_over(self, untried: Sequence[Obstacle]) -> None:
        """Forgets these obstacles and all the seeds that it followed, since a browser is to try them."""
        found = self._found
        closed, doubts = ([each for each in met if each not in untried] for met in (found.closed_roots, found.doubts))
        self._found, self._followed, self._entered = replace(found, closed_roots=closed, doubts=doubts), set(), set()

    async def explore(self, vendor: Vendor, seeds: Iterable[Seed], stage_name: str, *, known: bool = False) -> None:
        """Harvests what the seeds lead to. With `known` they are a lesson's roots, and are not looked beyond."""
        waiting, opening = list(seeds), dict[asyncio.Task[EntryPage | None], Seed]()
        try:
            while ((waiting := self._new(waiting)) or opening) and not self._is_full:
                async with self._services.log.stage(stage_name) as stage:
                    opening |= {asyncio.create_task(self._examine(vendor, stage, seed)): seed for seed in waiting}
                    entries = await self._answered(opening)
                    if self.roots and not (waiting or entries) and all(seed.is_guess for seed in opening.values()):
                        self.add(Findings(doubts=[Obstacle(Cause.NO_ANSWER, each.url) for each in opening.values()]))
                        return
                    inner = [] if known else [seed for entry in entries for seed in self._subfolders(entry)]
                    found = await together(self._examine(vendor, stage, seed) for seed in inner)
                    entries += [entry for entry in found if entry and entry.platform and entry.platform.root]
                    stage.seeds += len(entries)
                onward = await self._harvest_all(vendor, entries, known=known)
                waiting = [seed for seed in onward if seed.depth <= _DEPTH]
        finally:
            for task in opening:
                task.cancel()
            await asyncio.gather(*opening, return_exceptions=True)

    async def try_seed(self, vendor: Vendor, seed: Seed, stage_name: str) -> int:
        """Gives the pages that one seed adds. What falls short is taken back, and leaves no trace in the verdict."""
        roots, before = len(self.roots), self._found
        closed = len(before.closed_roots)
        await self.explore(vendor, [seed], stage_name)
        new = sum((root.counts for root in self.roots[roots:]), PageCounts())
        if not (new.useful and (roots or new.saved >= MIN_MANUAL_PAGES or self._found.capped)):
            for harvest in self.roots[roots:]:
                await self._abandon(harvest)
            self._found = replace(self._found, doubts=before.doubts)
            self.demote(slice(closed, None))
            return 0
        if not roots:  # the places that were closed are now warnings: the documentation came from another
            self.demote(slice(closed))
        return new.saved

    async def finish(self) -> None:
        """Follows the links that waited until every root was known, and counts the documentation that none holds."""
        for root in self.roots:
            self.add(Findings(capped=await root.finish(self._strays)))
        await run_shielded(count_unsaved, self.roots, self.writer)

    @property
    def _is_full(self) -> bool:
        """Whether the page cap is reached. A root with more links than it may follow leaves the others their room."""
        return self._found.capped and self.writer.count >= self._services.options.max_pages

    async def _examine(self, vendor: Vendor, stage: Stage, seed: Seed) -> EntryPage | None:
        pages = self._services.pages
        try:
            entry, outcome = await examine(pages, vendor, seed)
            self.outcomes.append((entry.response.url, outcome))
            stage.saw(entry.response, outcome, source=seed.source, **({"probe": seed.probe} if seed.probe else {}))
            if outcome == "found":
                return await self.edition.move(await wanted_edition(pages, vendor, entry, self._services.options.lang))
        except Exception as error:  # noqa: BLE001
            self.add(findings_of_obstacle(seed, unreadable(seed.url, error)))
            return None
        if outcome in (Cause.CHALLENGED, Cause.REFUSED):
            return entry  # its manifests may be open
        self.add(findings_of_miss(entry, outcome))
        return None

    async def _answered(self, opening: dict[asyncio.Task[EntryPage | None], Seed]) -> list[EntryPage]:
        """Takes out the seeds that answer soon. A host that stalls must not spend the others' budget."""
        done, _ = await asyncio.wait(opening, timeout=min(_PATIENCE, self._services.settings.product_seconds / 4))
        answered = [task for task in opening if task in done]
        for task in answered:
            del opening[task]
        return [entry for task in answered if (entry := task.result())]

    async def _harvest_all(self, vendor: Vendor, entries: list[EntryPage], *, known: bool) -> list[Seed]:
        onward, wanted = [], language_of(self._services.options.lang) or "en"

        def rank(harvest: RootHarvest) -> tuple[bool, bool, int]:
            # A platform knows which of its addresses are no pages, so its root goes before any that holds it.
            entry = harvest.entry
            return entry.summary.language not in ("", wanted), not entry.platform, len(path_of(harvest.root))

        for harvest in sorted((RootHarvest(self._services, self.writer, vendor, entry) for entry in entries), key=rank):
            seed = harvest.entry.seed
            if not self.edition.admits(harvest.entry):
                may_lead_on = not (
                    known or self._stays_in_place or harvest.entry.platform or harvest.entry.summary.has_code
                )
                onward += seeds_behind(harvest.entry.summary, seed, vendor) if may_lead_on and not seed.depth else []
            elif self._is_worth_harvesting(harvest.entry):
                onward += await self._harvest(harvest, known=known)
            elif seed.likelihood and self._is_covered(harvest.entry):
                self._strays.append(harvest.entry.url)  # the root that holds it may have no link to it
            elif seed.likelihood == DocsLikelihood.NONE and seed.source == "link":
                onward += seeds_behind(harvest.entry.summary, seed, vendor)
        return onward

    async def settle_for_small(self, vendor: Vendor) -> None:
        """Harvests the places of a page or two, if nothing suggests that the real manual lies behind them."""
        small, self._small = self._small, []
        for entry in small:
            is_sure = entry.seed.source in ("typed", "structure") or rate_address(entry.url) == DocsLikelihood.STRONG
            stands_alone = is_sure and not (self.roots or self._found.closed_roots)
            if self._is_covered(entry):
                self._strays.append(entry.url)
            elif stands_alone or entry.summary.has_code:
                await self._harvest(RootHarvest(self._services, self.writer, vendor, entry), known=True, least=1)

    def _new(self, seeds: Iterable[Seed]) -> list[Seed]:
        new = []
        for seed in seeds:
            key = f"{seed.url} {seed.source in _VOUCHED and seed.source} {seed.patterns}"
            if key not in self._followed and len(self._followed) < _SEEDS:
                self._followed.add(key)
                new.append(seed)
        return new

    def _subfolders(self, entry: EntryPage) -> list[Seed]:
        """Gives a portal's folders. With no platform of its own, it often stands before manuals that have one."""
        folder = as_folder(entry.url)
        if entry.platform or entry.obstacle or not (rate_address(entry.url) or entry.seed.source == "typed"):
            return []
        inside = (url for url in entry.summary.links if url.startswith(folder) and "/" in url[len(folder) :])
        firsts = {url[len(folder) :].partition("/")[0]: url for url in reversed(list(inside))}
        chosen = list(firsts.values())[::-1] if len(firsts) <= _SUBFOLDERS else []
        self.versions.pin(entry.url)
        self.versions.heed(entry.summary.links)
        self.versions.learn(entry.summary.links)
        return [
            Seed(url, "landing", DocsLikelihood.NONE, entry.seed.depth + 1)
            for url in chosen
            if self.versions.keeps(url)
        ]

    def _is_covered(self, entry: EntryPage) -> bool:
        return any(is_covered(entry, done) for done in self.roots)

    def _is_worth_harvesting(self, entry: EntryPage) -> bool:
        key = f"{twin_key(entry.url)} {entry.seed.source in _VOUCHED and entry.seed.source} {entry.seed.patterns}"
        is_done = key in self._entered or (self._is_covered(entry) and not entry.seed.is_agents)
        if is_done or self._is_full:
            return False
        if entry.seed.source != "typed" and not self.versions.keeps(entry.url):
            return False
        is_proven = entry.platform or entry.summary.is_manual or entry.summary.has_code or rate_host(host_of(entry.url))
        if entry.seed.likelihood == DocsLikelihood.NONE and not is_proven:
            return False
        self._entered.add(key)
        return True

    async def _harvest(self, harvest: RootHarvest, *, known: bool, least: int = MIN_MANUAL_PAGES) -> list[Seed]:
        """Harvests one root, and takes it back if it is no manual. Gives the seeds that it opens."""
        entry, vendor, seed = harvest.entry, harvest.vendor, harvest.entry.seed
        neighbours = [done.entry.platform for done in self.roots if done.entry.platform and done.entry.platform.root]
        self.roots.append(harvest)  # now, so that its pages count if the budget ends in the middle
        try:
            await harvest.run(self.versions, neighbours, self._patterns(entry), self._strays)
        finally:
            blocked = [] if self.findings.doubts else harvest.manifests.blocked[:1]
            self.add(Findings(doubts=blocked, has_unread_list=harvest.manifests.has_unread_list))
        assert harvest.crawl is not None
        counts = harvest.counts
        self._strays.extend(harvest.links_outside())
        if wider := harvest.outside.wider_root:
            await self._abandon(harvest)
            again = replace(entry, seed=replace(seed, root=wider, likelihood=DocsLikelihood.STRONG))
            return await self._harvest(
                RootHarvest(self._services, self.writer, vendor, again), known=known, least=least
            )
        if not harvest.crawl.capped and (seen := await _entry_in_browser(self._services, entry, counts)):
            await self._abandon(harvest)
            return await self._harvest(RootHarvest(self._services, self.writer, vendor, seen), known=known, least=least)
        self.add(Findings(capped=harvest.crawl.capped))
        stated = [
            replace(seed, url=url, source="link", depth=seed.depth + 1, root=None, probe=None, patterns=())
            for url in harvest.further_roots
        ]
        beside = [replace(each, depth=seed.depth + 1) for each in harvest.outside.seeds]
        least = 1 if seed.is_agents or self._services.options.include else least
        is_cut_short = counts.useful and counts.unseen.total() >= MIN_MANUAL_PAGES
        is_manual = counts.saved >= least + (not counts.useful and least == 1) or is_cut_short
        if (is_manual and not harvest.crawl.is_marketing) or harvest.crawl.capped:
            if known or self._stays_in_place:
                return stated + beside
            onward = linked_seeds(entry.summary, vendor, seed.depth + 1, own_only=True)
            return stated + beside + [each for each in onward if site_key(each.url) != site_key(entry.url)]
        if counts.useful:
            self._small.append(entry)
        await self._abandon(harvest)
        for obstacle in filter(None, (entry.obstacle, *counts.examples.values())):
            # A shell may only send its visitor on, and behind a mere guess it is as often the product itself.
            may_be_shell = stated or seed.probe in ("api.", "dev.", "/api")
            if seed.likelihood and not (obstacle.cause == Cause.NEEDS_SCRIPTS and may_be_shell):
                self.add(findings_of_obstacle(seed, obstacle))
        if excluded := next((url for cause, url in harvest.crawl.omissions if cause == Omission.EXCLUDED), None):
            self._excluded = self._excluded or Obstacle(Cause.EXCLUDED, excluded)
        return stated or beside + seeds_behind(entry.summary, seed, vendor)

    async def _abandon(self, harvest: RootHarvest) -> None:
        self.roots.remove(harvest)
        if harvest.crawl:
            await harvest.crawl.abandon()

    def _patterns(self, entry: EntryPage) -> list[Pattern]:
        learned = (each.pattern for each in matching_lessons(self._platform_lessons, entry))
        return [*entry.seed.patterns, *filter(None, learned)]


async def _entry_in_browser(services: Services, entry: EntryPage, counts: PageCounts) -> EntryPage | None:
    """Gives the entry as a browser sees it, if plain requests, manifests and twins were not enough for its root."""
    browsing, seed = services.access.browsing, entry.seed
    may_help = any(each and each.is_for_a_browser for each in (entry.obstacle, *counts.examples.values()))
    is_enough = counts.saved >= services.settings.min_pages and counts.coverage >= ENOUGH_COVERAGE
    if is_enough or not may_help or browsing.covers(entry.url) or not browsing.is_possible:
        return None
    # Behind a weak guess, a shell is as often the product's own application, and a bare 403 means nothing.
    is_refused_guess = seed.is_guess and entry.obstacle and entry.obstacle.cause == Cause.REFUSED
    is_likely = seed.likelihood == DocsLikelihood.STRONG or entry.platform or entry.summary.is_manual
    if counts.saved < MIN_MANUAL_PAGES and (is_refused_guess or not is_likely):
        return None
    browsing.call_for(entry.url)
    async with services.log.stage("crawl"):
        services.pages.forget_closed_pages()
        response, summary = await services.pages.open(entry.url)
        obstacle = await services.access.obstacle_in(response)
    return EntryPage(seed, response, summary, await asyncio.to_thread(recognise, response), obstacle)
