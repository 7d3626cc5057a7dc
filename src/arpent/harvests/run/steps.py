"""The resolver's steps for one product, and what they teach. Each runs only if those before it were not enough."""

import asyncio
import logging
from dataclasses import replace

from arpent.core.errors import ArpentError
from arpent.core.text import one_line
from arpent.core.urls import site_key
from arpent.harvests.agent.budget import BatchTokens
from arpent.harvests.agent.proposals import Checker
from arpent.harvests.agent.stage import AgentStage, is_worth_more
from arpent.harvests.agent.transfer import transfer
from arpent.harvests.lessons.memory import Memory, typed_domain
from arpent.harvests.locate.explorer import Explorer
from arpent.harvests.locate.home_links import follow_home_links, links_to_another_version, read_home
from arpent.harvests.locate.prober import explore_around, probe
from arpent.harvests.models.findings import Cause, Conclusion, Obstacle
from arpent.harvests.models.products import Resolution, Verdict
from arpent.harvests.run.context import Context, Lead
from arpent.harvests.run.ledger import Ledger
from arpent.harvests.run.merge import Merge
from arpent.harvests.run.result import resolution_of
from arpent.harvests.run.verdicts import conclude
from arpent.harvests.store.refreshes import Earlier
from arpent.harvests.vendor.home import find_home, settle

_log = logging.getLogger(__name__)

# The reasons of a partial harvest that no probe can mend.
_AT_THE_RIGHT_PLACE = ("page_cap", "pages_cut_short", "manifest_cut", "manifest_broken")


class Steps:
    def __init__(
        self,
        context: Context,
        memory: Memory,
        earlier: Earlier | None,
        ledger: Ledger,
        tokens: BatchTokens,
        wikidata_turn: asyncio.Semaphore,
    ) -> None:
        self._context, self._memory, self._wikidata_turn = context, memory, wikidata_turn
        self._explorer = Explorer(context, ledger, memory.platforms)
        self._merge = Merge(context, self._explorer, earlier)
        self._checker = Checker(context, self._explorer)
        self._agent = AgentStage(context, self._explorer, self._checker, tokens)
        self._lesson_held: bool | None = None
        self._missed: set[str] = set()  # platforms' lessons
        self._domain = typed_domain(context.target) or (memory.vendor.domain if memory.vendor else None)

    async def within_budget(self) -> Conclusion:
        """Search, then merge what was found with the stored pages, however the search ends."""
        context, seconds = self._context, self._context.settings.product_seconds
        budget, bug = asyncio.timeout(seconds), None
        try:
            async with budget:
                await self._search()
                for root in self._explorer.roots:
                    await root.follow_floods()
                await self._merge.ask_again(is_ok=self._sum_up().verdict.is_success)
        except ArpentError:
            raise
        except Exception as error:
            if budget.expired():
                context.findings.out_of_time = seconds
                if site := context.access.fetcher.throttling_site():
                    context.findings.doubts.append(Obstacle(Cause.RATE_LIMITED, site))
            elif context.settings.debug:
                raise
            else:
                _log.exception("The run of %s failed", context.target.product)
                bug = f"arpent met a bug of its own ({type(error).__name__}: {error}). ARPENT_DEBUG=1 shows where."
        finally:
            await context.close()
        await self._explorer.writer.commit()
        await self._merge.settle()
        conclusion = self._sum_up()
        return (
            Conclusion(Verdict.INCONCLUSIVE, "internal_error", one_line(bug)) if bug else self._agent.amend(conclusion)
        )

    async def _search(self) -> None:
        context, explorer, target = self._context, self._explorer, self._context.target
        context.findings.is_place = target.is_place
        if (leads := self._memory.leads()) and await self._lesson_holds(leads):
            return
        async with context.trail.stage("domain") as stage:
            if target.is_place:
                home, named = None, [Lead(await settle(context, target.address or ""), "typed")]
            else:
                home, named = await find_home(context, stage, self._wikidata_turn)
        if home:
            self._domain = typed_domain(target) or site_key(home)
            await probe(context, explorer, home, named)
        else:
            await explorer.explore(named, "prober")
            for lead in named:
                await explore_around(context, explorer, lead.url)
        await explorer.settle_for_small()
        if is_worth_more(self._sum_up()):
            await self._checker.surroundings.recall()
            self._missed = await transfer(context, self._checker, self._memory.platforms)
        if is_worth_more(self._sum_up()):
            await self._agent.run()

    async def _lesson_holds(self, leads: list[Lead]) -> bool:
        context, lesson = self._context, self._memory.vendor
        assert lesson is not None
        if self._domain:
            context.owner = replace(context.owner, domains=(self._domain,), homes=(self._domain,))
        async with context.trail.stage("learned") as stage:
            address = None if context.target.is_place else context.target.address or self._domain
            home = await read_home(context, address) if address else None
            if home and await links_to_another_version(context, home, leads):
                stage.note, self._lesson_held = f"{lesson.key}: miss", False
                return False
        await self._explorer.explore(leads, "learned", known=True)
        conclusion = self._sum_up()
        whole = len(self._explorer.roots) >= len(leads) or context.findings.capped
        self._lesson_held = whole and (conclusion.verdict.is_success or conclusion.reason in _AT_THE_RIGHT_PLACE)
        stage.note = f"{lesson.key}: {'hit' if self._lesson_held else 'miss'}"
        if self._lesson_held and home:
            await follow_home_links(context, self._explorer, home, found_by_agent=lesson.source == "agent")
        elif not self._lesson_held:
            # An old address that fails says nothing of where the documentation is now.
            context.findings.doubts += [each for each in context.findings.closed_roots if each.cause != Cause.NO_ANSWER]
            context.findings.closed_roots.clear()
        return self._lesson_held

    def _sum_up(self) -> Conclusion:
        findings = self._context.findings
        findings.tally = self._explorer.tally()
        findings.tally.add(self._merge.tally)
        return conclude(findings, self._context.settings.min_pages)

    def result(self, conclusion: Conclusion) -> Resolution:
        roots, recovered = [root for root in self._explorer.roots if root.size], self._context.findings.recovered
        return replace(
            self._merge.complete(resolution_of(self._context, roots, conclusion)),
            learned=bool(self._lesson_held) or (not recovered and any(map(self._memory.taught, roots))),
            agent_used=self._agent.budget.requests > 0,
            tokens=self._agent.budget.spent,
        )

    def learn(self, result: Resolution) -> None:
        if self._context.options.list_only or self._context.findings.is_guess:
            return
        enough = self._context.settings.min_pages
        if self._lesson_held is not None:
            self._memory.note(self._memory.key, held=self._lesson_held)
        roots = [root for root in self._explorer.roots if root.size]
        for key in self._missed:
            self._memory.note(key, held=False)
        # A place that the agent found is worth its lesson even where the page cap cut the harvest.
        recovered = self._context.findings.recovered and (
            result.verdict.is_success or result.verdict_reason == "page_cap"
        )
        # A root that still has pages and was not harvested must be asked for again next time.
        has_all_roots = roots and set(result.doc_roots) <= {root.root for root in roots}
        is_news = not self._lesson_held or not self._memory.knows(roots)
        if is_news and has_all_roots and (result.verdict.is_success or recovered):
            by_agent = any(root.entry.lead.is_agents for root in roots) or self._context.findings.recovered
            self._memory.learn_vendor(roots, self._agent.domain or self._domain, result.manifest, by_agent=by_agent)
        for root in roots:
            if recovered and root.entry.lead.source == "agent":
                self._memory.learn_from_agent(root, self._context.owner.label, self._context.home)
            elif root.size >= enough:
                self._memory.learn_platform(root, enough)
