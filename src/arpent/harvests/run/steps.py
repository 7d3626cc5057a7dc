"""The steps for one product, its result and its lessons. Each step runs only if those before it were not enough."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from arpent.core.clock import now
from arpent.core.errors import ArpentError
from arpent.core.messages import Message
from arpent.core.sites import read_site
from arpent.core.text import one_line
from arpent.core.urls import path_of, site_key
from arpent.db.threads import run_shielded
from arpent.harvests.agent.budget import BatchTokens
from arpent.harvests.agent.proposals import ProposalChecker
from arpent.harvests.agent.stage import AgentStage, is_worth_more
from arpent.harvests.agent.transfer import transfer
from arpent.harvests.crawl.omissions import tally
from arpent.harvests.crawl.page_writer import PageWriter
from arpent.harvests.fetch.browsing import BROWSER_LEVEL
from arpent.harvests.locate.asked_edition import saved_edition
from arpent.harvests.locate.explorer import Explorer
from arpent.harvests.locate.languages import language_of, split_locale
from arpent.harvests.locate.locator import Locator
from arpent.harvests.locate.roots import Vendor
from arpent.harvests.locate.strays import omitted
from arpent.harvests.models.findings import Cause, Conclusion, Findings, Obstacle
from arpent.harvests.models.products import Resolution, Target, Verdict
from arpent.harvests.run.lessons import KnownLessons, typed_domain
from arpent.harvests.run.merge import HarvestMerge
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import conclude, conclude_cancelled, grade, status_of, warnings_of
from arpent.harvests.sources.search import SourceSearch
from arpent.harvests.sources.targets import source_of
from arpent.harvests.store.documents import commonest_language
from arpent.harvests.store.refreshes import EarlierHarvest
from arpent.harvests.vendor.home import Home, find_home, settle
from arpent.harvests.vendor.targets import vendor_label

_WARNINGS = 20

_log = logging.getLogger(__name__)


def _as_typed(target: Target) -> Vendor:
    url = read_site(target.address).url if target.address and not source_of(target) else ""
    locale = url and split_locale(path_of(url))[0]
    return Vendor(vendor_label(target), typed=url if target.is_place else "", locale=locale)


class ProductRun:
    def __init__(
        self,
        services: Services,
        target: Target,
        writer: PageWriter,
        lessons: KnownLessons,
        earlier: EarlierHarvest | None,
        tokens: BatchTokens,
        wikidata_turn: asyncio.Semaphore,
    ) -> None:
        self._services, self._target, self._lessons, self._wikidata_turn = services, target, lessons, wikidata_turn
        self._explorer = Explorer(services, writer, lessons.platforms, stays_in_place=target.is_place)
        if earlier and earlier.harvest_id and services.options.lang:
            self._explorer.edition.note_stored(commonest_language(writer.harvest.lease.database, earlier.harvest_id))
        self._locator = Locator(services, self._explorer, _as_typed(target))
        self._merge = HarvestMerge(services, self._explorer, earlier)
        self._checker = ProposalChecker(services, self._locator, target.address)
        self._agent = AgentStage(services, target, self._locator, self._checker, tokens)
        self._sources = SourceSearch(services, self._locator, earlier.harvest_id if earlier else None)
        self._home = Home()
        self._lesson_held: bool | None = None
        self._missed: set[str] = set()  # platforms' lessons
        self._domain = typed_domain(target) or (lessons.lesson.domain if lessons.lesson else None)

    async def within_budget(self, is_cancelled: Callable[[], bool]) -> tuple[Findings, Conclusion]:
        """Searches, then merges what was found with the stored pages, however the search ends."""
        services, seconds = self._services, self._services.settings.product_seconds
        budget, bug, out_of_time, cancelled = asyncio.timeout(seconds), None, None, False
        try:
            async with budget:
                await self._search()
                await self._explorer.finish()
                await self._sources.read_pdfs()
                await self._merge.ask_again(self._locator.vendor, is_ok=self._conclusion().verdict.is_success)
        except asyncio.CancelledError:
            if not (cancelled := await run_shielded(is_cancelled)):
                raise
        except ArpentError:
            raise
        except Exception as error:
            if budget.expired():
                out_of_time = seconds
                if site := services.access.fetcher.throttling_site():
                    self._explorer.add(Findings(doubts=[Obstacle(Cause.RATE_LIMITED, site)]))
            elif services.settings.debug:
                raise
            else:
                _log.exception("The run of %s failed", self._target.product)
                bug = Message(
                    "arpent met a bug of its own ({error}). ARPENT_DEBUG=1 shows where.",
                    error=f"{type(error).__name__}: {error}",
                )
        finally:
            await services.pages.close()
        await self._explorer.writer.commit()
        await self._merge.settle()
        findings = replace(self._findings(), out_of_time=out_of_time)
        if cancelled:
            return replace(findings, capped=True), conclude_cancelled(findings)
        if bug:
            return findings, Conclusion(Verdict.INCONCLUSIVE, "internal_error", bug)
        return findings, self._agent.amend(self._conclusion(findings))

    async def _search(self) -> None:
        services, locator, target, lesson = self._services, self._locator, self._target, self._lessons.lesson
        if source := source_of(target):
            await self._sources.harvest(source)
            return
        if lesson and not lesson.stale:
            address = None if target.is_place else target.address or self._domain
            self._lesson_held = await locator.follow_lesson(lesson, self._domain, address)
            if self._lesson_held:
                await locator.follow_home_links(lesson)
                return
        async with services.log.stage("domain") as stage:
            if target.is_place:
                place = await settle(services.pages, target.address or "")
            else:
                self._home = await find_home(
                    services, stage, self._explorer.writer.harvest, target, self._wikidata_turn
                )
        if target.is_place:
            await self._sources.start_at(place)
        elif self._home.url:
            self._domain = typed_domain(target) or site_key(self._home.url)
            await locator.start_from_home(self._home.url, self._home.manuals)
        else:
            await self._explorer.settle_for_small(locator.vendor)
        if is_worth_more(self._conclusion()):
            await self._sources.read_pdfs()
        if is_worth_more(self._conclusion()):
            await self._checker.site.recall()
            self._missed = await transfer(services.log, locator, self._checker, self._lessons.platforms)
        if is_worth_more(self._conclusion()):
            await self._agent.run(needs_domain=self._home.no_domain is not None)

    def _findings(self) -> Findings:
        """Puts together what the look-up, the explorer, the agent and the merge have each found."""
        found = self._merge.added_to(self._sources.added_to(self._explorer.findings))
        return replace(
            found,
            is_place=self._target.is_place,
            no_domain=None if self._agent.domain else self._home.no_domain or found.no_domain,
            warnings=(*self._home.warnings, *found.warnings),
            recovered=self._agent.recovered,
        )

    def _conclusion(self, findings: Findings | None = None) -> Conclusion:
        findings = findings or self._findings()
        has_seen_all = not (findings.counts.saved or findings.closed_roots or findings.out_of_time)
        lack = self._explorer.edition.lack() if has_seen_all else None
        return lack or conclude(findings, self._services.settings.min_pages)

    def result(self, findings: Findings, conclusion: Conclusion) -> Resolution:
        access = self._services.access
        roots = sorted((root for root in self._explorer.roots if root.size), key=lambda root: -root.size)
        manifests = Counter[str]()
        for root in roots:
            for source, count in root.sources.items():
                manifests[source.name] += count
        levels = [access.levels[site_key(root.root)] for root in roots] or list(access.levels.values())
        quality, faults = grade(findings, self._services.settings.min_pages)
        warnings = warnings_of(findings, conclusion, [text for root in roots for text in root.warnings])
        result = Resolution(
            product=self._target.product,
            verdict=conclusion.verdict,
            verdict_reason=conclusion.reason,
            message=one_line(conclusion.message),
            doc_roots=tuple(dict.fromkeys(root.root for root in roots)),
            platform=next((root.entry.platform.name for root in roots if root.entry.platform), None),
            manifest="+".join(name for name, _ in manifests.most_common()) or None,
            pages=findings.counts.saved,
            pages_listed=findings.counts.listed,
            requests=access.fetcher.statuses.total(),
            escalation_level=BROWSER_LEVEL if access.level == BROWSER_LEVEL else max(levels, default=0),
            learned=bool(self._lesson_held) or (not findings.recovered and any(map(self._lessons.taught, roots))),
            agent_used=self._agent.budget.requests > 0,
            tokens=self._agent.budget.spent,
            status=status_of(conclusion.verdict),
            coverage=round(findings.coverage, 4),
            left_out=tally(
                omitted(self._explorer.roots, self._explorer.writer, self._sources.omitted), self._services.spill
            ),
            useful=findings.counts.useful,
            quality=quality,
            audit=faults,
            warnings=tuple(dict.fromkeys(map(one_line, warnings)))[:_WARNINGS],
            resolved_at=now(),
        )
        harvest = self._explorer.writer.harvest
        declared, asked = commonest_language(harvest.lease.database, harvest.id), self._services.options.version
        edition = saved_edition(roots[0].entry if roots else None, declared, asked)
        if (
            edition.lang
            and (wanted := self._services.options.lang)
            and language_of(wanted) != language_of(edition.lang)
        ):
            other = Message(
                "The site has no “{wanted}” edition, so this one is in “{lang}”.", wanted=wanted, lang=edition.lang
            )
            result = replace(result, warnings=(other, *result.warnings))
        return self._merge.complete(self._sources.complete(replace(result, lang=edition.lang, version=edition.version)))

    def learn(self, result: Resolution) -> None:
        if self._services.options.list_only or self._home.is_guess or source_of(self._target):
            return
        enough, is_success = self._services.settings.min_pages, result.verdict.is_success
        if self._lesson_held is not None:
            self._lessons.note(self._lessons.key, held=self._lesson_held)
        roots = [root for root in self._explorer.roots if root.size]
        for key in self._missed:
            self._lessons.note(key, held=False)
        # A place that the agent found is worth its lesson even where the page cap cut the harvest.
        recovered = self._agent.recovered and (is_success or result.verdict_reason == "page_cap")
        # A root that still has pages and was not harvested must be asked for again next time.
        has_all_roots = roots and set(result.doc_roots) <= {root.root for root in roots}
        is_news = not self._lesson_held or not self._lessons.knows(roots)
        if is_news and has_all_roots and (is_success or recovered):
            by_agent = any(root.entry.seed.is_agents for root in roots) or self._agent.recovered
            self._lessons.learn_vendor(roots, self._agent.domain or self._domain, result.manifest, by_agent=by_agent)
        for root in roots:
            if recovered and root.entry.seed.source == "agent":
                self._lessons.learn_from_agent(root, self._locator.vendor)
            elif root.size >= enough:
                self._lessons.learn_platform(root, enough)
