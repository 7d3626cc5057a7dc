"""Opens a seed, and tells documentation from a miss, a catch-all, a forum and a closed site."""

import re

from arpent.core.messages import Message
from arpent.core.responses import Failure, Response
from arpent.core.urls import path_of
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.hints import DocsLikelihood, is_elsewhere, rate_address
from arpent.harvests.locate.leads import EntryPage, Seed
from arpent.harvests.locate.roots import Vendor
from arpent.harvests.models.findings import Cause, Findings, Obstacle
from arpent.harvests.platforms.registry import reader_for, recognise
from arpent.html.notices import Notice, notice_in

MADE_UP = "arpent-q7zk41"  # fixed, so that a site's owner can tell it in a log, and a run can be repeated

_MANUAL_FILE = re.compile("pdf|epub|msword|wordprocessing|htmlhelp")
# Behind these there is as often an API's endpoint or a test server, which rightly refuses.
_SELDOM_DOCUMENTATION = ("api.", "dev.", "/api", "/guide", "learn.")


async def examine(pages: PageCache, vendor: Vendor, seed: Seed) -> tuple[EntryPage, str]:
    """Gives the seed's page, and the outcome for the log: `found`, the cause of an obstacle, or why it is neither."""
    response, summary = await pages.open(seed.url)
    detail = Message("at {url}", url=response.final_url) if response.redirects else ""
    obstacle = await pages.access.obstacle_or_login(response, seed.url, detail) or _unread_manual(seed, response)
    entry = EntryPage(seed, response, summary, await pages.read(response.final_url, recognise, response), obstacle)
    return entry, await _outcome(pages, vendor, entry)


def findings_of_miss(entry: EntryPage, outcome: str) -> Findings:
    """What a seed that is not harvested means for the verdict."""
    seed, obstacle = entry.seed, entry.obstacle
    if obstacle and outcome == obstacle.cause:
        is_gone_host = entry.response.failure == Failure.DNS and seed.source != "typed"
        hides_no_page = is_gone_host or obstacle.cause == Cause.NOT_A_PAGE
        return Findings(doubts=[obstacle]) if hides_no_page else findings_of_obstacle(seed, obstacle)
    if obstacle and obstacle.is_block and (seed.likelihood or seed.source == "link"):
        return Findings(doubts=[obstacle])  # a firewall that stops every guess may be hiding the right one
    return Findings()


def findings_of_obstacle(seed: Seed, obstacle: Obstacle) -> Findings:
    """A closed place that the vendor pointed to makes a harvest partial. One that we guessed only forbids "empty"."""
    is_firewall = obstacle.cause in (Cause.CHALLENGED, Cause.RATE_LIMITED)
    is_sure = seed.likelihood == DocsLikelihood.STRONG and (is_firewall or not seed.is_guess)
    is_path_guess = seed.probe is not None and seed.probe.startswith("/")
    return Findings(closed_roots=[obstacle]) if is_sure and not is_path_guess else Findings(doubts=[obstacle])


def _unread_manual(seed: Seed, response: Response) -> Obstacle | None:
    """Where documentation was promised, only "no such page" is an absence."""
    if seed.is_guess or seed.likelihood < DocsLikelihood.STRONG:
        return None
    if response.status >= 400 and response.status not in (404, 410):
        return Obstacle(Cause.REFUSED, seed.url, response.outcome)
    is_file = response.ok and _MANUAL_FILE.search(response.media_type)
    return Obstacle(Cause.NOT_A_PAGE, seed.url, response.media_type) if is_file else None


async def _outcome(pages: PageCache, vendor: Vendor, entry: EntryPage) -> str:
    seed, response, summary, obstacle = entry.seed, entry.response, entry.summary, entry.obstacle
    if seed.is_guess and response.failure in (Failure.DNS, Failure.TLS):
        return "absent"
    if not (obstacle or response.ok):
        return "found" if seed.is_listed else "absent"
    if seed.probe and await _answers_anything(pages, entry):
        return "catch-all"
    if obstacle:
        return obstacle.cause.value if _matters(seed, response, obstacle) else "ignored"
    if not response.is_html:
        is_typed_text = seed.source == "typed" and response.media_type.startswith("text/")
        return "found" if is_typed_text or reader_for(response.final_url) else "not a page"
    if notice_in(response) is Notice.PLACEHOLDER:
        return "placeholder"
    if seed.source in ("typed", "home"):
        return "found"
    is_own_root = seed.source == "learned" or (vendor.home and seed.root == vendor.home.url)
    if vendor.home and not is_own_root and summary.resembles(vendor.home):
        return "home page"
    if summary.is_forum or (is_elsewhere(entry.url) and not entry.platform and seed.likelihood < DocsLikelihood.STRONG):
        return "not documentation"
    if seed.is_guess and response.redirects and not (entry.platform or summary.is_manual or rate_address(entry.url)):
        return "not documentation"
    return "found"


def _matters(seed: Seed, response: Response, obstacle: Obstacle) -> bool:
    if seed.likelihood == DocsLikelihood.NONE:
        return False
    if seed.probe is None:
        return True
    if seed.probe in _SELDOM_DOCUMENTATION:
        return False
    if seed.probe.startswith("/"):
        return not obstacle.is_bare_refusal
    return bool(response.status) or response.failure == Failure.ROBOTS or seed.likelihood == DocsLikelihood.STRONG


async def _answers_anything(pages: PageCache, entry: EntryPage) -> bool:
    """Whether an address that cannot exist gets the same answer as the probe."""
    seed, response = entry.seed, entry.response
    probe = seed.probe or ""
    url = seed.url.removesuffix(probe) + f"/{MADE_UP}" if probe[0] == "/" else seed.url.replace(probe, f"{MADE_UP}.", 1)
    other, summary = await pages.open(url)
    if (other.status, other.failure) != (response.status, response.failure):
        return False
    return (
        not response.ok
        or path_of(other.final_url) == path_of(response.final_url) != "/"
        or entry.summary.resembles(summary)
    )
