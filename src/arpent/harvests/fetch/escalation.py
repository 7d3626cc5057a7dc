"""When the browser is worth starting: only once plain requests, manifests and twins have not been enough."""

import asyncio
from dataclasses import replace

from arpent.harvests.crawl.routes import route_promise, routes_in
from arpent.harvests.fetch.browsing import is_interstitial
from arpent.harvests.locate.hints import DocsLikelihood
from arpent.harvests.models.findings import Cause, Obstacle, Tally
from arpent.harvests.platforms.registry import recognise
from arpent.harvests.run.context import MIN_MANUAL_PAGES, Context, Entry, Lead
from arpent.harvests.run.verdicts import ENOUGH_COVERAGE


async def entry_in_browser(context: Context, entry: Entry, tally: Tally) -> Entry | None:
    """The entry as a browser sees it, if its root is to be harvested again with one."""
    browsing = context.access.browsing
    obstacles = [each for each in (entry.obstacle, *tally.examples.values()) if each and each.is_for_a_browser]
    is_enough = tally.saved >= context.settings.min_pages and tally.coverage >= ENOUGH_COVERAGE
    if is_enough or not obstacles or browsing.covers(entry.url) or not browsing.is_possible:
        return None
    if not (tally.saved >= MIN_MANUAL_PAGES or _is_sure(entry)):
        return None
    browsing.call_for(entry.url)
    async with context.trail.stage("crawl"):
        context.forget_closed_pages()
        response, summary = await context.open(entry.url)
        obstacle = await context.access.obstacle_in(response)
    return replace(
        entry,
        response=response,
        summary=summary,
        platform=await asyncio.to_thread(recognise, response),
        obstacle=obstacle,
    )


async def leads_in_browser(context: Context, home: str) -> list[Lead] | None:
    """For a search that found nothing: what to add to it when it is made again with a browser. None if it is not."""
    browsing, findings = context.access.browsing, context.findings
    if browsing.everywhere or not browsing.is_possible:
        return None

    is_home_closed = is_interstitial((await context.open(home))[0])

    def is_untried(obstacle: Obstacle) -> bool:
        is_guessed_403 = obstacle.cause == Cause.REFUSED and obstacle in findings.doubts and not is_home_closed
        return obstacle.is_for_a_browser and not (browsing.covers(obstacle.url) or is_guessed_403)

    if not any(map(is_untried, (*findings.closed_roots, *findings.doubts))):
        return None
    for obstacles in (findings.closed_roots, findings.doubts):
        obstacles[:] = [each for each in obstacles if not is_untried(each)]
    context.browse_everywhere()
    async with context.trail.stage("prober"):
        routes = await asyncio.to_thread(routes_in, (await context.open(home))[0])
    return [Lead(home, "home")] if any(map(route_promise, routes)) else []


def _is_sure(entry: Entry) -> bool:
    """Behind a weak guess, a shell is as often the product's own application, and a bare 403 means nothing."""
    lead = entry.lead
    if lead.is_guess and entry.obstacle and entry.obstacle.cause == Cause.REFUSED:
        return False
    return lead.promise == DocsLikelihood.STRONG or entry.platform is not None or entry.summary.is_manual
