"""What a vendor's home page links to now, which its lesson may not know."""

from collections.abc import Sequence

from arpent.harvests.locate.editions import wanted_edition
from arpent.harvests.locate.explorer import Explorer
from arpent.harvests.locate.leads import linked_leads, owner_of, signposts
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.scope import is_under
from arpent.harvests.locate.versions import Versions
from arpent.harvests.run.context import Context, Entry, Lead
from arpent.harvests.vendor.home import settle


async def read_home(context: Context, address: str) -> PageSummary | None:
    """The home page, whose domains become the vendor's. If it cannot be read, the findings say why."""
    home = await settle(context, address)
    response, summary = await context.open(home)
    if obstacle := await context.access.obstacle_or_login(response, home):
        context.findings.doubts.append(obstacle)
    if obstacle or not response.ok:
        return None
    context.owner = owner_of(context.owner.label, home, response.final_url)
    return summary


async def links_to_another_version(context: Context, home: PageSummary, lesson: Sequence[Lead]) -> bool:
    """Whether the home page has left one of the lesson's places for another version of that manual."""
    links = linked_leads(home, context.owner, 0)
    left = [lead.url for lead in lesson if not any(_leads_to(link.url, lead) for link in links)]
    for link in (link for link in links if _replaces(link.url, left)):
        response, summary = await context.open(link.url)
        # The link may as well be an old one, which leads on to the lesson's own version.
        if response.ok and _replaces((await wanted_edition(context, Entry(link, response, summary, None))).url, left):
            return True
    return False


async def follow_home_links(context: Context, explorer: Explorer, home: PageSummary, *, found_by_agent: bool) -> None:
    findings, context.home = context.findings, home
    closed = len(findings.closed_roots)
    leads = (*linked_leads(home, context.owner, 0), *signposts(home, context.owner))
    await explorer.explore(leads, "learned")
    await explorer.settle_for_small()
    if found_by_agent:  # its place stands in for the ones that were closed
        findings.doubts += findings.closed_roots[closed:]
        del findings.closed_roots[closed:]


def _leads_to(url: str, lead: Lead) -> bool:
    return is_under(url, lead.root or lead.url) and not _replaces(url, [lead.url])


def _replaces(url: str, others: Sequence[str]) -> bool:
    versions = Versions()
    versions.pin(url)
    return not all(map(versions.keeps, others))
