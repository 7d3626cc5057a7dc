"""The `agent` stage: when it runs, what the model is given, and what its end means for the verdict."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib import import_module

from arpent.core.messages import Flag, Message, Plural, joined, sentences
from arpent.core.text import counted, one_line
from arpent.core.urls import origin_of, site_key
from arpent.harvests.agent.budget import BatchTokens, TokenBudget, budget_ran_out
from arpent.harvests.agent.models import AgentStopped, Feedback, PageView, Proposal
from arpent.harvests.agent.proposals import ProposalChecker, Refusal
from arpent.harvests.agent.views import ranked, view_of
from arpent.harvests.locate.locator import Locator
from arpent.harvests.models.findings import Conclusion
from arpent.harvests.models.products import Target, Verdict
from arpent.harvests.run.log import Stage
from arpent.harvests.run.services import Services
from arpent.harvests.vendor.names import confirms

_CLOSED = (Verdict.ROBOTS_DISALLOWED, Verdict.LOGIN_REQUIRED)
# More looking cannot lift a limit that the user set, nor tell which of two namesakes was meant.
_NOT_FOR_THE_AGENT = (
    *("scanned", "encrypted", "damaged", "too_large", "part_scanned", "part_damaged", "part_refused_address"),
    "no_such_language",
    "no_such_version",
    "edition_unread",
    "page_cap",
    "time_budget",
    "pages_cut_short",
    "ambiguous_name",
    "internal_error",
)


def is_worth_more(conclusion: Conclusion) -> bool:
    return not (
        conclusion.verdict.is_success or conclusion.verdict in _CLOSED or conclusion.reason in _NOT_FOR_THE_AGENT
    )


class AgentStage:
    def __init__(
        self, services: Services, target: Target, locator: Locator, checker: ProposalChecker, batch_tokens: BatchTokens
    ) -> None:
        settings = services.settings
        cap = settings.batch_tokens if services.options.batch_tokens is None else services.options.batch_tokens
        self.budget = TokenBudget(settings.agent_tokens, batch_tokens, cap)
        self.domain: str | None = None  # one that the agent proposed and its home page confirmed
        self.recovered = False  # whether a place that it proposed gave pages
        self._services, self._target, self._checker = services, target, checker
        self._locator, self._explorer = locator, locator.explorer
        self._needs_domain = False
        self._stage = Stage("agent")
        self._clock: asyncio.Timeout | None = None
        self._crawls = 0
        self._stopped: AgentStopped | None = None
        self._remark = ""

    async def run(self, *, needs_domain: bool) -> None:
        services, name, self._needs_domain = self._services, self._services.settings.model, needs_domain
        if not (services.options.agent and name):
            is_off = Message("it is off for this run, as with {option}", option=Flag("no_agent"))
            cause = Message("ARPENT_MODEL is not set") if services.options.agent else is_off
            self._remark = Message("The agent was skipped: {cause}.", cause=cause)
            return
        async with services.log.stage("agent") as self._stage:
            try:
                await self._search(name)
                self._remark = Message("The agent found nothing more.")
            except AgentStopped as stop:
                self._stopped, self._remark = stop, one_line(stop.message)
            finally:
                self._stage.tokens, self._stage.used_model = self.budget.spent, self.budget.requests > 0
            ending = joined((self._stopped.reason, self._remark), ": ") if self._stopped else Message("finished")
            requests = Plural("{count} request|{count} requests", count=self.budget.requests)
            self._stage.note = joined((name, requests, _crawls(self._crawls), ending))

    def amend(self, conclusion: Conclusion) -> Conclusion:
        """A search that was cut short does not prove that there is nothing."""
        if conclusion.verdict.is_success or not self._remark:
            return conclusion
        if self._stopped and conclusion.verdict == Verdict.TRULY_EMPTY:
            message = sentences(Message("No link or probe leads to documentation."), self._remark)
            return Conclusion(Verdict.INCONCLUSIVE, self._stopped.reason, message)
        return replace(conclusion, message=sentences(conclusion.message, self._remark))

    async def _search(self, name: str) -> None:
        settings = self._services.settings
        self.budget.check(1)
        try:
            await asyncio.to_thread(import_module, "arpent.harvests.agent.loop")  # seconds, which other products need
        except ImportError:
            message = Message("The agent is not installed. Install it with: pip install 'arpent[agent]'")
            raise AgentStopped("agent_unavailable", message) from None
        from arpent.harvests.agent.loop import AgentLoop, AgentTools
        from arpent.harvests.agent.provider import Provider

        async with await asyncio.to_thread(Provider, name, settings.agent_context_tokens, self.budget) as provider:
            try:
                async with asyncio.timeout(settings.agent_seconds) as self._clock:
                    await AgentLoop(provider, AgentTools(self._open, self._propose)).run(*self._brief())
            except TimeoutError:
                message = budget_ran_out(f"{settings.agent_seconds:g} s", "ARPENT_AGENT_SECONDS")
                raise AgentStopped("agent_time_budget", message) from None

    def _brief(self) -> tuple[str, PageView]:
        product = self._target.product
        if self._needs_domain:
            task = f"The website of the vendor {product!r} is unknown. Call propose_root with its home page."
            return task, PageView("", "")
        task = f"Find the documentation of {product}."
        if roots := [each.root for each in self._explorer.roots]:
            task = f"The documentation of {product} at {', '.join(roots[:3])} is incomplete. Find a missing section."
        if closed := self._explorer.findings.closed_roots:
            task += f" {closed[0].url} cannot be read."
        return task, self._links_so_far()

    def _links_so_far(self) -> PageView:
        vendor, around = self._locator.vendor, self._checker.site
        start = vendor.home.url if vendor.home else next(iter(around.pages), self._target.address or "")
        links = {url: text for url, text in ranked(around.links, vendor.menu, vendor.label).items() if url != start}
        return PageView(start, "is where the search began. Links of its site:", links=links)

    async def _open(self, url: str) -> PageView:
        self._services.pages.browse_everywhere()
        view = await self._view(url)
        self._stage.saw(await self._services.pages.response(url), "opened", source="agent")
        return view

    async def _view(self, url: str) -> PageView:
        vendor = self._locator.vendor
        try:
            response, summary = await self._checker.open(url)
        except Refusal as refusal:
            return PageView("", str(refusal), ok=False)
        run_by = self._checker.site.page_running(url)
        return await asyncio.to_thread(view_of, response, summary, vendor.menu, vendor.label, run_by)

    async def _propose(self, proposal: Proposal) -> Feedback:
        services, url = self._services, proposal.manifest or proposal.root or ""
        services.pages.browse_everywhere()
        try:
            if self._needs_domain:
                feedback = await self._propose_home(url)
            else:
                feedback = await self._propose_place(proposal)
        except Refusal as refusal:
            feedback = Feedback(f"Refused. {refusal}")
        self._stage.saw(await services.pages.response(url), feedback.text[:200], source="proposal")
        capped = self._explorer.findings.capped
        if self._crawls >= services.settings.agent_crawls or capped:
            if feedback.enough or capped:
                return replace(feedback, is_last=True)
            raise AgentStopped("agent_crawl_budget", budget_ran_out(_crawls(self._crawls), "ARPENT_AGENT_CRAWLS"))
        if not (feedback.accepted or feedback.view) and (view := await self._view(url)).ok:
            return replace(feedback, view=view)
        return feedback

    async def _propose_place(self, proposal: Proposal) -> Feedback:
        seed = await self._checker.vet(proposal)
        async with self._crawling():
            pages = await self._explorer.try_seed(self._locator.vendor, seed, "agent")
        if not pages:
            return Feedback(
                "The crawler found no new documentation there. Look for a link, or a file that lists pages."
            )
        return self._gained(pages)

    async def _propose_home(self, url: str) -> Feedback:
        home = f"{origin_of(url)}/"
        response, _ = await self._checker.open(home)
        if not await asyncio.to_thread(confirms, self._target.name or "", response):
            raise Refusal(f"{home} is not the home page of that vendor.")
        self._needs_domain, self.domain = False, site_key(home)
        async with self._crawling():
            await self._locator.start_from_home(home)
        await self._checker.site.recall()
        if self._explorer.conclusion().verdict in _CLOSED:
            return Feedback("Its owner keeps the documentation closed.", accepted=True, is_last=True)
        if self._explorer.roots:
            return self._gained(self._explorer.writer.count)
        return Feedback("That is the vendor's site. Now find its documentation.", True, view=self._links_so_far())

    def _gained(self, pages: int) -> Feedback:
        self.recovered = True
        enough = self._explorer.conclusion().verdict.is_success
        onward = "If you saw another, separate manual, propose it; else answer DONE." if enough else "Some are missing."
        return Feedback(f"Accepted: {counted(pages, 'page')}. {onward}", accepted=True, enough=enough)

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


def _crawls(count: int) -> Message:
    return Plural("{count} crawl|{count} crawls", count=count)
