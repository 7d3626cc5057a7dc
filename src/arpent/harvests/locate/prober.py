"""The `prober` stage: from a vendor's home page to every place that may hold its documentation."""

from dataclasses import replace

from arpent.core.tasks import together
from arpent.core.urls import origin_of, path_of, site_key
from arpent.harvests.fetch.escalation import leads_in_browser
from arpent.harvests.locate.explorer import Explorer
from arpent.harvests.locate.hints import DocsLikelihood, address_promise, is_elsewhere, names_vendor
from arpent.harvests.locate.leads import linked_leads, owner_of, probes, signposts
from arpent.harvests.locate.listed_leads import listed_leads, whole_text_leads
from arpent.harvests.locate.roots import SITE_BUILDERS, widest_root
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms.openapi import blind_tries
from arpent.harvests.platforms.places import folder_of
from arpent.harvests.platforms.registry import recognise
from arpent.harvests.run.context import Context, Lead
from arpent.harvests.run.faults import try_reading


async def probe(context: Context, explorer: Explorer, home: str, named: list[Lead]) -> None:
    async with context.trail.stage("prober"):
        response, summary = await context.open(home)
        obstacle = await context.access.obstacle_or_login(response, home)
        if obstacle is None and not response.ok:
            obstacle = Obstacle(Cause.SERVER_ERROR, home, response.outcome)
        settled = home if obstacle else response.final_url
        owner = context.owner = owner_of(context.owner.label, home, settled)
        guesses = probes(owner, settled)
        links: list[Lead] = []
        if obstacle:
            context.findings.doubts.append(obstacle)
        else:
            context.home = summary
            links = linked_leads(summary, owner, 0)
            links = [*await _home_as_lead(context, home, links), *links, *signposts(summary, owner)]
        if obstacle and not response.status:
            guesses = [
                lead for lead in guesses if site_key(lead.url) != site_key(home) or obstacle.cause == Cause.ROBOTS
            ]
        listed = await listed_leads(context, origin_of(settled)) if response.status else []
    await explorer.explore([*named, *links, *guesses, *listed], "prober")
    async with context.trail.stage("prober"):
        behind = await together(_behind_bare_host(context, explorer, lead) for lead in (*links, *guesses))
    await explorer.explore((lead for leads in (*behind, _above_dead_links(context, links)) for lead in leads), "prober")
    if not explorer.roots and not obstacle:
        async with context.trail.stage("prober"):
            last = await whole_text_leads(context, origin_of(settled)) + await _from_inner_pages(context, home)
            last += _without_tls(context, guesses)
        await explorer.explore(last, "prober")
        if summary.is_shell and not explorer.roots:
            context.findings.doubts.append(
                context.access.browsing.empty_page(home, response if response.rendered else None)
            )
    if not explorer.roots and (more := await leads_in_browser(context, home)) is not None:
        explorer.forget_leads()
        await probe(context, explorer, home, [*named, *more])


async def explore_around(context: Context, explorer: Explorer, url: str) -> None:
    """A typed address that is a sitemap, or a page that was removed, still tells the manual's folder."""
    response, folder = context.opened(url), folder_of(url)
    if response is None or explorer.roots or folder == url:
        return
    if response.ok and path_of(url).endswith((".xml", ".xml.gz")):
        context.lists_elsewhere[site_key(url)] = Listing(sitemaps=(url,))
    elif response.status in (404, 410) and path_of(folder) != "/" and address_promise(folder):
        context.findings.warnings.append(f"{url} does not exist, so its folder was tried.")
    else:
        return
    await explorer.explore([Lead(folder, "typed", root=folder)], "prober")


async def _home_as_lead(context: Context, home: str, links: list[Lead]) -> list[Lead]:
    response, summary = await context.open(home)
    platform = await try_reading(context.findings, response.final_url, recognise, response)
    has_own_folder = any(
        site_key(lead.url) == site_key(summary.url) and address_promise(lead.url) == DocsLikelihood.STRONG
        for lead in links
    )
    if address_promise(summary.url) or (platform and platform.name not in SITE_BUILDERS):
        return [Lead(home, "home")]
    is_documentation = (platform or summary.is_manual) and not has_own_folder
    return [Lead(home, "home", root=None if platform else folder_of(summary.url))] if is_documentation else []


async def _behind_bare_host(context: Context, explorer: Explorer, lead: Lead) -> list[Lead]:
    """A host that exists and has no page at its root may still have a manual, or an API's description."""
    response, origin = context.opened(lead.url), origin_of(lead.url)
    is_bare = response is not None and (response.status in (401, 403, 404) or (response.ok and not response.is_html))
    if (
        not is_bare
        or lead.url != f"{origin}/"
        or any(site_key(each.root) == site_key(lead.url) for each in explorer.roots)
    ):
        return []
    if any(
        seen.get("url") == lead.url and seen["outcome"] == "catch-all" for seen in context.trail.stages["prober"].tested
    ):
        return []
    tries = (f"{origin}/docs", f"{origin}/llms-full.txt", *(ask.url for ask in blind_tries(lead.url).asks))
    return await listed_leads(context, origin) or [Lead(url, "list", DocsLikelihood.NONE) for url in tries]


def _above_dead_links(context: Context, links: list[Lead]) -> list[Lead]:
    """A home page's link often outlives the page that it names, while the manual is still there."""
    dead = (lead for lead in links if (response := context.opened(lead.url)) and response.status in (404, 410))
    roots = (
        widest_root(lead.url, None, context.owner, typed=False)
        for lead in dead
        if lead.promise == DocsLikelihood.STRONG
    )
    return [
        Lead(root, "link", DocsLikelihood.WEAK)
        for root, sure in roots
        if sure or (site_key(root) not in context.owner.homes and names_vendor(root, context.owner.label))
    ]


def _without_tls(context: Context, guesses: list[Lead]) -> list[Lead]:
    """Gives the likeliest hosts again over plain HTTP, if they have no HTTPS. A bad certificate is noted instead."""
    leads = []
    for lead in guesses:
        response = context.opened(lead.url)
        if lead.probe not in ("docs.", "doc.", "help.", "wiki.") or response is None or response.status:
            continue
        if context.access.fetcher.has_bad_certificate(response.final_url):
            context.findings.doubts.append(Obstacle(Cause.NO_ANSWER, lead.url, response.detail))
        else:
            leads.append(replace(lead, url=lead.url.replace("https:", "http:", 1), promise=DocsLikelihood.NONE))
    return leads


async def _from_inner_pages(context: Context, home: str) -> list[Lead]:
    """They may hold the only link. Or they show code, and the site is a manual that says so nowhere."""
    summary = (await context.open(home))[1]
    inner = [url for url in summary.links if site_key(url) == site_key(summary.url) and url != summary.url][:6]
    pages = [summary, *(each for response, each in await together(map(context.open, inner)) if response.ok)]
    technical = sum(page.has_code or page.is_manual for page in pages)
    if technical * 2 > len(pages):
        return [Lead(summary.url, "typed", root=folder_of(summary.url))]
    linked = (lead for page in pages[1:] if not is_elsewhere(page.url) for lead in linked_leads(page, context.owner, 1))
    return [lead for lead in linked if lead.promise == DocsLikelihood.STRONG]
