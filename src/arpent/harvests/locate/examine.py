"""Opens a lead, and tells documentation from a miss, a catch-all, a forum and a closed door."""

import re

from arpent.core.responses import Failure, Response
from arpent.core.urls import path_of
from arpent.harvests.locate.editions import wanted_edition
from arpent.harvests.locate.hints import DocsLikelihood, address_promise, is_elsewhere
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.platforms.registry import reader_for, recognise
from arpent.harvests.run.context import Context, Entry, Lead
from arpent.harvests.run.faults import try_reading
from arpent.harvests.run.log import Stage
from arpent.html.notices import Notice, notice_in

MADE_UP = "arpent-q7zk41"  # fixed, so that a site's owner can tell it in a log, and a run can be repeated

_MANUAL_FILE = re.compile("pdf|epub|msword|wordprocessing|htmlhelp")
_BLOCKS = (Cause.CHALLENGED, Cause.REFUSED)
# Behind these there is as often an API's endpoint or a test server, which rightly refuses.
_SELDOM_DOCUMENTATION = ("api.", "dev.", "/api", "/guide", "learn.")


async def examine(context: Context, stage: Stage, lead: Lead) -> Entry | None:
    response, summary = await context.open(lead.url)
    obstacle = await context.access.obstacle_or_login(
        response, lead.url, f"at {response.final_url}" if response.redirects else ""
    )
    obstacle = obstacle or _unread_promise(lead, response)
    entry = Entry(
        lead, response, summary, await try_reading(context.findings, response.final_url, recognise, response), obstacle
    )
    outcome = await _outcome(context, entry)
    stage.saw(response, outcome, source=lead.source, **({"probe": lead.probe} if lead.probe else {}))
    if outcome == "found":
        return await wanted_edition(context, entry)
    if obstacle and outcome == obstacle.cause:
        if obstacle.cause in _BLOCKS:
            return entry  # its manifests may be open
        if obstacle.cause == Cause.NOT_A_PAGE or (response.failure == Failure.DNS and lead.source != "typed"):
            context.findings.doubts.append(obstacle)  # a PDF, or a link to a host that is gone, hides no page
        else:
            note_obstacle(context, lead, obstacle)
    elif obstacle and obstacle.is_block and (lead.promise or lead.source == "link"):
        context.findings.doubts.append(obstacle)  # a firewall that stops every guess may be hiding the right one
    return None


def note_obstacle(context: Context, lead: Lead, obstacle: Obstacle) -> None:
    """A door that the vendor pointed to makes a harvest partial. One that we guessed only forbids "empty"."""
    is_sure = lead.promise == DocsLikelihood.STRONG and (
        not lead.is_guess or obstacle.cause in (Cause.CHALLENGED, Cause.RATE_LIMITED)
    )
    is_path_guess = lead.probe is not None and lead.probe.startswith("/")
    findings = context.findings
    (findings.closed_roots if is_sure and not is_path_guess else findings.doubts).append(obstacle)


def _unread_promise(lead: Lead, response: Response) -> Obstacle | None:
    """Where documentation was promised, only "no such page" is an absence."""
    if lead.is_guess or lead.promise < DocsLikelihood.STRONG:
        return None
    if response.status >= 400 and response.status not in (404, 410):
        return Obstacle(Cause.REFUSED, lead.url, response.outcome)
    is_file = response.ok and _MANUAL_FILE.search(response.media_type)
    return Obstacle(Cause.NOT_A_PAGE, lead.url, response.media_type) if is_file else None


async def _outcome(context: Context, entry: Entry) -> str:
    lead, response, summary, obstacle = entry.lead, entry.response, entry.summary, entry.obstacle
    if lead.is_guess and response.failure in (Failure.DNS, Failure.TLS):
        return "absent"
    if not (obstacle or response.ok):
        return "found" if lead.is_listed else "absent"
    if lead.probe and await _answers_anything(context, entry):
        return "catch-all"
    if obstacle:
        return obstacle.cause.value if _matters(lead, response, obstacle) else "ignored"
    if not response.is_html:
        is_manifest = reader_for(response.final_url) is not None
        return (
            "found"
            if is_manifest or (lead.source == "typed" and response.media_type.startswith("text/"))
            else "not a page"
        )
    if notice_in(response) is Notice.PLACEHOLDER:
        return "placeholder"
    if lead.source in ("typed", "home"):
        return "found"
    if context.home and lead.root != context.home.url and summary.resembles(context.home):
        return "home page"
    if summary.is_forum or (is_elsewhere(entry.url) and not entry.platform and lead.promise < DocsLikelihood.STRONG):
        return "not documentation"
    if lead.is_guess and response.redirects and not (entry.platform or summary.is_manual or address_promise(entry.url)):
        return "not documentation"
    return "found"


def _matters(lead: Lead, response: Response, obstacle: Obstacle) -> bool:
    if lead.promise == DocsLikelihood.NONE:
        return False
    if lead.probe is None:
        return True
    if lead.probe in _SELDOM_DOCUMENTATION:
        return False
    if lead.probe.startswith("/"):
        return not obstacle.is_bare_refusal
    return bool(response.status) or response.failure == Failure.ROBOTS or lead.promise == DocsLikelihood.STRONG


async def _answers_anything(context: Context, entry: Entry) -> bool:
    """Whether an address that cannot exist gets the same answer as the probe."""
    lead, response = entry.lead, entry.response
    probe = lead.probe or ""
    url = lead.url.removesuffix(probe) + f"/{MADE_UP}" if probe[0] == "/" else lead.url.replace(probe, f"{MADE_UP}.", 1)
    other, summary = await context.open(url)
    if (other.status, other.failure) != (response.status, response.failure):
        return False
    return (
        not response.ok
        or path_of(other.final_url) == path_of(response.final_url) != "/"
        or entry.summary.resembles(summary)
    )
