"""The resolver's steps for one product, and what they teach. Each runs only if those before it were not enough."""

import asyncio
from collections.abc import Collection
from dataclasses import replace

from arpent.agent.budget import BatchTokens
from arpent.judge.verdicts import conclude
from arpent.model.errors import ArpentError
from arpent.model.findings import Cause, Conclusion, Obstacle
from arpent.model.products import Resolution, Verdict
from arpent.model.text import one_line
from arpent.model.urls import site_key
from arpent.runs.docs.agent_stage import AgentStage, is_worth_more
from arpent.runs.docs.context import Context, Lead
from arpent.runs.docs.explorer import Explorer
from arpent.runs.docs.home import find_home, settle
from arpent.runs.docs.learning import Memory, typed_domain
from arpent.runs.docs.prober import explore_around, probe
from arpent.runs.docs.proposals import Checker
from arpent.runs.docs.result import resolution_of
from arpent.runs.docs.transfer import transfer


class Steps:
    def __init__(self, context: Context, memory: Memory, tokens: BatchTokens, wikidata_turn: asyncio.Semaphore) -> None:
        self._context, self._memory, self._wikidata_turn = context, memory, wikidata_turn
        self._explorer = Explorer(context, memory.platforms)
        self._checker = Checker(context, self._explorer)
        self._agent = AgentStage(context, self._explorer, self._checker, tokens)
        self._lesson_held: bool | None = None
        self._missed: set[str] = set()  # platforms' lessons
        self._domain = typed_domain(context.target) or (memory.vendor.domain if memory.vendor else None)

    @property
    def unseen(self) -> Collection[str]:
        return self._explorer.shelf.journal.unseen

    async def within_budget(self) -> Conclusion:
        context, seconds = self._context, self._context.settings.product_seconds
        budget = asyncio.timeout(seconds)
        try:
            async with budget:
                await self._search()
        except ArpentError:
            raise
        except Exception as error:
            if not budget.expired():
                if context.settings.debug:
                    raise
                message = f"arpent met a bug of its own ({type(error).__name__}: {error}). ARPENT_DEBUG=1 shows where."
                # Or pages that were counted, and never stored, would take the place of an earlier harvest.
                await self._explorer.shelf.commit()
                self._sum_up()
                return Conclusion(Verdict.INCONCLUSIVE, "internal_error", one_line(message))
            context.findings.out_of_time = seconds
            if site := context.access.fetcher.throttling_site():
                context.findings.doubts.append(Obstacle(Cause.RATE_LIMITED, site))
        finally:
            await context.close()
        await self._explorer.shelf.commit()
        return self._agent.amend(self._sum_up())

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
        await self._explorer.explore(leads, "learned", known=True)
        conclusion = self._sum_up()
        whole = len(self._explorer.roots) >= len(leads) or context.findings.capped
        self._lesson_held = whole and (conclusion.verdict.is_success or conclusion.reason == "page_cap")
        context.trail.stages["learned"].note = f"{lesson.key}: {'hit' if self._lesson_held else 'miss'}"
        if not self._lesson_held:
            # An old address that fails says nothing of where the documentation is now.
            context.findings.doubts += [each for each in context.findings.closed_roots if each.cause != Cause.NO_ANSWER]
            context.findings.closed_roots.clear()
        return self._lesson_held

    def _sum_up(self) -> Conclusion:
        findings = self._context.findings
        findings.tally = self._explorer.tally()
        return conclude(findings, self._context.settings.min_pages)

    def result(self, conclusion: Conclusion) -> Resolution:
        roots, recovered = [root for root in self._explorer.roots if root.size], self._context.findings.recovered
        return replace(
            resolution_of(self._context, roots, conclusion),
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
        # A refresh that had to keep pages may have missed a root, and must ask for it again next time.
        if not self._lesson_held and (result.verdict.is_success or recovered) and not result.pages_kept:
            by_agent = any(root.entry.lead.is_agents for root in roots) or self._context.findings.recovered
            self._memory.learn_vendor(roots, self._agent.domain or self._domain, result.manifest, by_agent=by_agent)
        for root in roots:
            if recovered and root.entry.lead.source == "agent":
                self._memory.learn_from_agent(root, self._context.owner.label, self._context.home)
            elif root.size >= enough:
                self._memory.learn_platform(root, enough)
