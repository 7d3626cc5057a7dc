"""Follows leads to roots and harvests each, looking behind those that are only landing pages."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arpent.core.tasks import together
from arpent.core.urls import host_of, path_of, site_key
from arpent.harvests.crawl.page_writer import PageWriter
from arpent.harvests.crawl.root_harvest import RootHarvest
from arpent.harvests.fetch.escalation import entry_in_browser
from arpent.harvests.locate.examine import examine, note_obstacle
from arpent.harvests.locate.hints import DocsLikelihood, address_promise, host_promise
from arpent.harvests.locate.languages import language_of
from arpent.harvests.locate.leads import leads_behind, linked_leads
from arpent.harvests.locate.overlap import is_covered
from arpent.harvests.locate.versions import Versions
from arpent.harvests.models.findings import Cause, Obstacle, Tally
from arpent.harvests.models.lessons import Lesson, Pattern
from arpent.harvests.platforms.places import as_folder
from arpent.harvests.platforms.registry import twin_key
from arpent.harvests.run.context import MIN_MANUAL_PAGES, Context, Entry, Lead
from arpent.harvests.run.faults import unreadable
from arpent.harvests.run.ledger import Ledger
from arpent.harvests.run.log import Stage

_DEPTH = 3
_PATIENCE = 10.0  # seconds
_LEADS = 400
_SUBFOLDERS = 8


class Explorer:
    def __init__(self, context: Context, ledger: Ledger, platform_lessons: Sequence[Lesson]) -> None:
        self.roots: list[RootHarvest] = []
        self.writer = PageWriter(context.harvest, ledger, context.spill)
        self.platform_lessons = platform_lessons
        self._context = context
        self.versions = Versions(context.spill)
        self._followed: set[str] = set()
        self._entered: set[str] = set()
        self._small: list[Entry] = []

    @property
    def _is_full(self) -> bool:
        """A root with more links than it may follow is capped too, and leaves the others their room."""
        return self._context.findings.capped and self.writer.count >= self._context.options.max_pages

    async def explore(self, leads: Iterable[Lead], stage_name: str, *, known: bool = False) -> None:
        """`known` is for a lesson's roots, which are harvested and not looked beyond."""
        waiting, opening = list(leads), dict[asyncio.Task[Entry | None], Lead]()
        try:
            while ((waiting := self._new(waiting)) or opening) and not self._is_full:
                async with self._context.trail.stage(stage_name) as stage:
                    opening |= {asyncio.create_task(self._examine(stage, lead)): lead for lead in waiting}
                    entries = await self._answered(opening)
                    if self.roots and not (waiting or entries) and all(lead.is_guess for lead in opening.values()):
                        self._context.findings.doubts += [
                            Obstacle(Cause.NO_ANSWER, each.url) for each in opening.values()
                        ]
                        return
                    inner = [] if known else self._new(lead for entry in entries for lead in self._subfolders(entry))
                    found = await together(self._examine(stage, lead) for lead in inner)
                    entries += [entry for entry in found if entry and entry.platform and entry.platform.root]
                    stage.seeds += len(entries)
                waiting = [lead for lead in await self._harvest_all(entries, known=known) if lead.depth <= _DEPTH]
        finally:
            for task in opening:
                task.cancel()
            await asyncio.gather(*opening, return_exceptions=True)

    async def _examine(self, stage: Stage, lead: Lead) -> Entry | None:
        try:
            return await examine(self._context, stage, lead)
        except Exception as error:  # noqa: BLE001
            note_obstacle(self._context, lead, unreadable(lead.url, error))
            return None

    async def _answered(self, opening: dict[asyncio.Task[Entry | None], Lead]) -> list[Entry]:
        """Takes out those that answer soon. A host that stalls must not spend the others' budget."""
        done, _ = await asyncio.wait(opening, timeout=min(_PATIENCE, self._context.settings.product_seconds / 4))
        answered = [task for task in opening if task in done]
        for task in answered:
            del opening[task]
        return [entry for task in answered if (entry := task.result())]

    async def _harvest_all(self, entries: list[Entry], *, known: bool) -> list[Lead]:
        context, onward = self._context, []
        wanted = language_of(context.options.lang) or "en"

        def rank(harvest: RootHarvest) -> tuple[bool, bool, int]:
            # A platform knows which of its addresses are no pages, so its root goes before any that holds it.
            entry = harvest.entry
            return entry.summary.language not in ("", wanted), not entry.platform, len(path_of(harvest.root))

        for harvest in sorted((RootHarvest(context, self.writer, entry) for entry in entries), key=rank):
            lead = harvest.entry.lead
            if self._is_worth_harvesting(harvest.entry):
                onward += await self._harvest(harvest, known=known)
            elif lead.promise == DocsLikelihood.NONE and lead.source == "link":
                onward += leads_behind(harvest.entry.summary, lead, context)
        return onward

    async def settle_for_small(self) -> None:
        """A page or two are documentation too, if nothing suggests that the real thing lies behind them."""
        findings, small, self._small = self._context.findings, self._small, []
        for entry in small:
            is_named = entry.lead.source == "typed" or address_promise(entry.url) == DocsLikelihood.STRONG
            stands_alone = is_named and not (self.roots or findings.closed_roots)
            if (stands_alone or entry.summary.has_code) and not self._is_covered(entry):
                await self._harvest(RootHarvest(self._context, self.writer, entry), known=True, least=1)

    def tally(self) -> Tally:
        total = Tally()
        for root in self.roots:
            if root.crawl:
                total.add(root.crawl.tally)
        return total

    def forget_leads(self) -> None:
        self._followed.clear()
        self._entered.clear()

    def _new(self, leads: Iterable[Lead]) -> list[Lead]:
        new = []
        for lead in leads:
            key = f"{lead.url} {lead.source in ('learned', 'agent')} {lead.patterns}"
            if key not in self._followed and len(self._followed) < _LEADS:
                self._followed.add(key)
                new.append(lead)
        return new

    def _subfolders(self, entry: Entry) -> list[Lead]:
        """A portal with no platform of its own often stands before several manuals that have one."""
        folder = as_folder(entry.url)
        if entry.platform or entry.obstacle or not (address_promise(entry.url) or entry.lead.source == "typed"):
            return []
        inside = (url for url in entry.summary.links if url.startswith(folder) and "/" in url[len(folder) :])
        firsts = {url[len(folder) :].partition("/")[0]: url for url in reversed(list(inside))}
        chosen = list(firsts.values())[::-1] if len(firsts) <= _SUBFOLDERS else []
        self.versions.pin(entry.url)
        self.versions.heed(entry.summary.links)
        self.versions.learn(entry.summary.links)
        return [
            Lead(url, "landing", DocsLikelihood.NONE, entry.lead.depth + 1)
            for url in chosen
            if self.versions.keeps(url)
        ]

    def _is_covered(self, entry: Entry) -> bool:
        return any(is_covered(entry, done) for done in self.roots)

    def _is_worth_harvesting(self, entry: Entry) -> bool:
        key = f"{twin_key(entry.url)} {entry.lead.source in ('learned', 'agent')} {entry.lead.patterns}"
        is_done = key in self._entered or (self._is_covered(entry) and not entry.lead.is_agents)
        if is_done or self._is_full:
            return False
        if entry.lead.source != "typed" and not self.versions.keeps(entry.url):
            return False
        is_proven = (
            entry.platform or entry.summary.is_manual or entry.summary.has_code or host_promise(host_of(entry.url))
        )
        if entry.lead.promise == DocsLikelihood.NONE and not is_proven:
            return False
        self._entered.add(key)
        return True

    async def _harvest(self, harvest: RootHarvest, *, known: bool, least: int = MIN_MANUAL_PAGES) -> list[Lead]:
        """Gives the leads that the root opens."""
        context, entry, findings = self._context, harvest.entry, self._context.findings
        neighbours = [done.entry.platform for done in self.roots if done.entry.platform and done.entry.platform.root]
        self.roots.append(harvest)  # now, so that its pages count if the budget ends in the middle
        await harvest.run(self.versions, neighbours, self._patterns(entry))
        assert harvest.crawl is not None
        tally, lead = harvest.crawl.tally, entry.lead
        if not harvest.crawl.capped and (seen := await entry_in_browser(context, entry, tally)):
            self.roots.remove(harvest)
            await harvest.crawl.abandon()
            return await self._harvest(RootHarvest(context, self.writer, seen), known=known, least=least)
        findings.capped |= harvest.crawl.capped
        stated = [
            replace(lead, url=url, source="link", depth=lead.depth + 1, root=None, probe=None, patterns=())
            for url in harvest.further_roots
        ]
        least = 1 if lead.is_agents else least
        is_cut_short = tally.useful and tally.unseen.total() >= MIN_MANUAL_PAGES
        is_manual = tally.saved >= least + (not tally.useful and least == 1) or is_cut_short
        if (is_manual and not harvest.crawl.is_marketing) or harvest.crawl.capped:
            if known or context.target.is_place:
                return stated
            onward = linked_leads(entry.summary, context.owner, lead.depth + 1, own_only=True)
            return stated + [each for each in onward if site_key(each.url) != site_key(entry.url)]
        self.roots.remove(harvest)
        if tally.useful:
            self._small.append(entry)
        await harvest.crawl.abandon()
        for obstacle in filter(None, (entry.obstacle, *tally.examples.values())):
            # A shell may only send its visitor on, and behind a mere guess it is as often the product itself.
            may_be_shell = stated or lead.probe in ("api.", "dev.", "/api")
            if lead.promise and not (obstacle.cause == Cause.NEEDS_SCRIPTS and may_be_shell):
                note_obstacle(context, lead, obstacle)
        return stated or leads_behind(entry.summary, lead, context)

    def _patterns(self, entry: Entry) -> list[Pattern]:
        marks = marks_of(entry)
        return list(entry.lead.patterns) + [
            each.pattern
            for each in self.platform_lessons
            if each.pattern and each.fingerprint in marks and not each.stale
        ]


def marks_of(entry: Entry) -> tuple[str, ...]:
    return (f"platform:{entry.platform.name}", *entry.summary.marks) if entry.platform else entry.summary.marks
