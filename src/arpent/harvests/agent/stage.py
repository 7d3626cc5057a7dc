"""The `agent` stage: when it runs, what the model is given, and what its end means for the verdict."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib import import_module

from arpent.core.text import counted, one_line
from arpent.core.urls import origin_of, site_key
from arpent.harvests.agent.budget import BatchTokens, Budget
from arpent.harvests.agent.proposals import Checker, Refusal
from arpent.harvests.agent.views import ranked, view_of
from arpent.harvests.locate.explorer import Explorer
from arpent.harvests.locate.prober import probe
from arpent.harvests.models.findings import Conclusion
from arpent.harvests.models.products import Verdict
from arpent.harvests.models.proposals import AgentStopped, Proposal, Ruling, View
from arpent.harvests.run.context import Context
from arpent.harvests.run.log import Stage
from arpent.harvests.vendor.names import confirms

_CLOSED = (Verdict.ROBOTS_DISALLOWED, Verdict.LOGIN_REQUIRED)
# More looking cannot lift a limit that the user set, nor tell which of two namesakes was meant.
_NOT_FOR_THE_AGENT = ("page_cap", "time_budget", "pages_cut_short", "ambiguous_name", "internal_error")


def is_worth_more(conclusion: Conclusion) -> bool:
    return not (
        conclusion.verdict.is_success or conclusion.verdict in _CLOSED or conclusion.reason in _NOT_FOR_THE_AGENT
    )


class AgentStage:
    def __init__(self, context: Context, explorer: Explorer, checker: Checker, batch_tokens: BatchTokens) -> None:
        settings = context.settings
        cap = settings.batch_tokens if context.options.batch_tokens is None else context.options.batch_tokens
        self.budget = Budget(settings.agent_tokens, batch_tokens, cap)
        self.domain: str | None = None  # one that the agent proposed and its home page confirmed
        self._context, self._explorer, self._checker = context, explorer, checker
        self._stage = Stage("agent")
        self._clock: asyncio.Timeout | None = None
        self._crawls = 0
        self._stopped: AgentStopped | None = None
        self._remark = ""

    async def run(self) -> None:
        context, name = self._context, self._context.settings.model
        if not (context.options.agent and name):
            cause = "ARPENT_MODEL is not set" if context.options.agent else "it is off for this run, as with --no-agent"
            self._remark = f"The agent was skipped: {cause}."
            return
        async with context.trail.stage("agent") as self._stage:
            try:
                await self._search(name)
                self._remark = "The agent found nothing more."
            except AgentStopped as stop:
                self._stopped, self._remark = stop, one_line(str(stop))
            finally:
                self._stage.tokens, self._stage.used_model = self.budget.spent, self.budget.requests > 0
            ending = f"{self._stopped.reason}: {self._remark}" if self._stopped else "finished"
            self._stage.note = (
                f"{name}, {counted(self.budget.requests, 'request')}, {counted(self._crawls, 'crawl')}, {ending}"
            )

    def amend(self, conclusion: Conclusion) -> Conclusion:
        """A search that was cut short does not prove that there is nothing."""
        if conclusion.verdict.is_success or not self._remark:
            return conclusion
        if self._stopped and conclusion.verdict == Verdict.TRULY_EMPTY:
            message = f"No link or probe leads to documentation. {self._remark}"
            return Conclusion(Verdict.INCONCLUSIVE, self._stopped.reason, message)
        return replace(conclusion, message=f"{conclusion.message} {self._remark}")

    async def _search(self, name: str) -> None:
        settings = self._context.settings
        self.budget.check(1)
        try:
            await asyncio.to_thread(import_module, "arpent.harvests.agent.loop")  # seconds, which other products need
        except ImportError:
            message = "The agent is not installed. Install it with: pip install 'arpent[agent]'"
            raise AgentStopped("agent_unavailable", message) from None
        from arpent.harvests.agent.loop import Powers, Search
        from arpent.harvests.agent.provider import Provider

        async with await asyncio.to_thread(Provider, name, settings.agent_context_tokens, self.budget) as provider:
            try:
                async with asyncio.timeout(settings.agent_seconds) as self._clock:
                    await Search(provider, Powers(self._open, self._propose)).run(*self._brief())
            except TimeoutError:
                message = f"The agent's budget of {settings.agent_seconds:g} s ran out. Raise ARPENT_AGENT_SECONDS."
                raise AgentStopped("agent_time_budget", message) from None

    def _brief(self) -> tuple[str, View]:
        context, product = self._context, self._context.target.product
        if context.findings.no_domain:
            task = f"The website of the vendor {product!r} is unknown. Call propose_root with its home page."
            return task, View("", "")
        task = f"Find the documentation of {product}."
        if roots := [each.root for each in self._explorer.roots]:
            task = f"The documentation of {product} at {', '.join(roots[:3])} is incomplete. Find a missing section."
        if context.findings.closed_roots:
            task += f" {context.findings.closed_roots[0].url} cannot be read."
        return task, self._links_so_far()

    def _links_so_far(self) -> View:
        context, around = self._context, self._checker.surroundings
        links = ranked(around.links, context.home.links if context.home else {}, context.owner.label)
        start = context.home.url if context.home else next(iter(around.pages), context.target.address or "")
        return View(
            start,
            "is where the search began. Links of its site:",
            links={url: text for url, text in links.items() if url != start},
        )

    async def _open(self, url: str) -> View:
        self._context.browse_everywhere()
        view = await self._view(url)
        self._stage.saw((await self._context.open(url))[0], "opened", source="agent")
        return view

    async def _view(self, url: str) -> View:
        context = self._context
        try:
            reply, summary = await self._checker.open(url)
        except Refusal as refusal:
            return View("", str(refusal), ok=False)
        menu = context.home.links if context.home else {}
        run_by = self._checker.surroundings.page_running(url)
        return await asyncio.to_thread(view_of, reply, summary, menu, context.owner.label, run_by)

    async def _propose(self, proposal: Proposal) -> Ruling:
        context, url = self._context, proposal.manifest or proposal.root or ""
        context.browse_everywhere()
        try:
            if context.findings.no_domain:
                ruling = await self._propose_home(url)
            else:
                ruling = await self._propose_place(proposal)
        except Refusal as refusal:
            ruling = Ruling(f"Refused. {refusal}")
        self._stage.saw((await context.open(url))[0], ruling.text[:200], source="proposal")
        if self._crawls >= context.settings.agent_crawls or context.findings.capped:
            if ruling.enough or context.findings.capped:
                return replace(ruling, is_last=True)
            message = f"The agent's budget of {counted(self._crawls, 'crawl')} ran out. Raise ARPENT_AGENT_CRAWLS."
            raise AgentStopped("agent_crawl_budget", message)
        if not (ruling.accepted or ruling.view) and (view := await self._view(url)).ok:
            return replace(ruling, view=view)
        return ruling

    async def _propose_place(self, proposal: Proposal) -> Ruling:
        lead = await self._checker.vet(proposal)
        async with self._crawling():
            pages = await self._checker.crawl(lead, "agent")
        if not pages:
            return Ruling("The crawler found no new documentation there. Look for a link, or a file that lists pages.")
        return self._gained(pages)

    async def _propose_home(self, url: str) -> Ruling:
        context, home = self._context, f"{origin_of(url)}/"
        reply, _ = await self._checker.open(home)
        if not await asyncio.to_thread(confirms, context.target.name or "", reply):
            raise Refusal(f"{home} is not the home page of that vendor.")
        context.findings.no_domain, self.domain = None, site_key(home)
        async with self._crawling():
            await probe(context, self._explorer, home, [])
            await self._explorer.settle_for_small()
        await self._checker.surroundings.recall()
        if self._checker.conclusion().verdict in _CLOSED:
            return Ruling("Its owner keeps the documentation closed.", accepted=True, is_last=True)
        if self._explorer.roots:
            return self._gained(self._explorer.writer.count)
        return Ruling("That is the vendor's site. Now find its documentation.", True, view=self._links_so_far())

    def _gained(self, pages: int) -> Ruling:
        self._context.findings.recovered = True
        enough = self._checker.conclusion().verdict.is_success
        onward = "If you saw another, separate manual, propose it; else answer DONE." if enough else "Some are missing."
        return Ruling(f"Accepted: {counted(pages, 'page')}. {onward}", accepted=True, enough=enough)

    @asynccontextmanager
    async def _crawling(self) -> AsyncIterator[None]:
        """A harvest runs on the product's clock. The agent pays for the time only when it brought nothing."""
        clock, loop, pages = self._clock, asyncio.get_running_loop(), self._explorer.writer.count
        assert clock is not None
        deadline, began = clock.when() or 0.0, loop.time()
        self._crawls += 1
        clock.reschedule(None)
        yield
        clock.reschedule(deadline + (loop.time() - began) * (self._explorer.writer.count > pages))
