"""From what a run found to its verdict. What could not be seen is never reported as absent."""

from arpent.core import limits
from arpent.core.text import counted
from arpent.harvests.models.findings import Cause, Conclusion, Findings, Obstacle, Tally
from arpent.harvests.models.products import Verdict

ENOUGH_COVERAGE = 0.9

# For each cause: the verdict when it left no page, what happened, and what would settle it.
_CAUSES = {
    Cause.RATE_LIMITED: (
        Verdict.WAF_429,
        "limits the rate past the budget",
        "Run again later, or with --concurrency 1.",
    ),
    Cause.CHALLENGED: (Verdict.WAF_403, "answers with a challenge", "Ask the vendor to let arpent in."),
    Cause.REFUSED: (Verdict.WAF_403, "refuses the request", "Ask the vendor to let arpent in."),
    Cause.LOGIN: (Verdict.LOGIN_REQUIRED, "asks for a login", "Ask the vendor for an export."),
    Cause.ROBOTS: (Verdict.ROBOTS_DISALLOWED, "is forbidden by robots.txt", "Ask the vendor for leave, or an export."),
    Cause.NEEDS_SCRIPTS: (Verdict.INCONCLUSIVE, "is empty without scripts", "Only a browser can settle it."),
    Cause.REFUSED_ADDRESS: (Verdict.INCONCLUSIVE, "was not requested", ""),
    Cause.ROBOTS_UNREADABLE: (Verdict.UNREACHABLE, "was not requested", "Run again later."),
    Cause.SERVER_ERROR: (Verdict.UNREACHABLE, "fails", "Run again later."),
    Cause.NO_ANSWER: (Verdict.UNREACHABLE, "gives no answer", "Check the address, or run again later."),
    Cause.UNREADABLE: (Verdict.INCONCLUSIVE, "could not be read", "That is arpent's own fault."),
    Cause.NOT_A_PAGE: (Verdict.INCONCLUSIVE, "is a file, not a web page", "Convert it with another tool."),
    Cause.CUT_SHORT: (Verdict.INCONCLUSIVE, "is too long to be read whole", ""),
    Cause.EMPTY: (Verdict.UNREACHABLE, "answers with nothing", "Run again later."),
    Cause.SAME_TEXT: (Verdict.UNREACHABLE, "answers with the same text as other pages", "Run again later."),
    Cause.SOFT_404: (Verdict.UNREACHABLE, "says that it does not exist, but answers 200", "Run again later."),
    Cause.REDIRECTED: (Verdict.UNREACHABLE, "redirects, with no sign that it has moved", "Run again later."),
    Cause.LIST_UNREAD: (Verdict.UNREACHABLE, "came from a list that could not be read", "Run again later."),
    Cause.NOT_ASKED: (Verdict.INCONCLUSIVE, "was not reached before the run stopped", ""),
}
_CLOSED_BY_ITS_OWNER = (Cause.LOGIN, Cause.ROBOTS)


def conclude(findings: Findings, min_pages: int) -> Conclusion:
    if findings.tally.saved:
        return _with_pages(findings, min_pages)
    if findings.no_domain:
        return findings.no_domain
    kept = [each for each in findings.kept.examples.values() if each.cause != Cause.NOT_ASKED]
    for obstacles in ([*findings.closed_roots, *findings.tally.examples.values(), *kept], findings.doubts):
        if obstacles:
            obstacle = min(obstacles, key=lambda each: list(Cause).index(each.cause))
            verdict, _, way_out = _CAUSES[obstacle.cause]
            way_out = "" if obstacle.remedy else way_out
            return Conclusion(verdict, obstacle.cause.value, f"{describe(obstacle)} {way_out}".strip())
    if findings.out_of_time is not None:
        return Conclusion(Verdict.INCONCLUSIVE, "time_budget", f"No page yet when {_time_ran_out(findings)}")
    if findings.is_place:
        message = "There is no documentation at that address. Give the vendor's domain to look elsewhere."
        return Conclusion(Verdict.TRULY_EMPTY, "nothing_at_address", message)
    message = f"The site answers, and none of the {findings.checked} links and probes checked leads to documentation."
    return Conclusion(Verdict.TRULY_EMPTY, "no_documentation", message)


def _with_pages(findings: Findings, min_pages: int) -> Conclusion:
    tally, pages = findings.tally, counted(findings.tally.saved, "page")
    if findings.out_of_time is not None:
        return Conclusion(Verdict.PARTIAL, "time_budget", f"{pages} when {_time_ran_out(findings)}")
    if findings.capped:
        return Conclusion(Verdict.PARTIAL, "page_cap", f"Cut at {pages}, and there are more. Raise --max-pages.")
    if tally.cut_manifest:
        cut = f"only the first {limits.MANIFEST_BYTES // limits.MIB} MiB of {tally.cut_manifest} were read"
        return Conclusion(Verdict.PARTIAL, "manifest_cut", f"{pages}, and {cut}. Give the address of each section.")
    if tally.broken_list:
        return Conclusion(Verdict.PARTIAL, "manifest_broken", f"{pages}, and a list breaks off: {tally.broken_list}")
    lost = max(tally, findings.kept, key=lambda each: each.unseen.total())
    if findings.coverage < ENOUGH_COVERAGE and lost.unseen:
        cause, count = lost.unseen.most_common(1)[0][0], lost.unseen.total()
        message = f"{pages}, and {count:,} more could not be read: {describe(lost.examples[cause])}"
        return Conclusion(Verdict.PARTIAL, f"pages_{cause}", message)
    closed = [each for each in findings.closed_roots if each.cause not in _CLOSED_BY_ITS_OWNER]
    if closed:
        message = f"{pages}, and another part could not be read: {describe(closed[0])}"
        return Conclusion(Verdict.PARTIAL, f"root_{closed[0].cause}", message)
    if tally.cut_pages:
        message = f"{pages}, and the text of {tally.cut_pages:,} of them was too long to be saved whole."
        return Conclusion(Verdict.PARTIAL, "pages_cut_short", message)
    if tally.saved < min_pages:
        return Conclusion(
            Verdict.PARTIAL, "too_few_pages", f"Only {pages}, where {min_pages} are expected of a manual."
        )
    if findings.recovered:
        return Conclusion(Verdict.AGENT_RECOVERED, "agent_found_it", f"{pages}, from a place that the agent found.")
    if tally.listed_seen * 2 >= tally.saved:
        return Conclusion(Verdict.OK, "listed_pages_read", f"{pages}, from the site's own lists and links.")
    return Conclusion(Verdict.OK, "linked_pages_read", f"{pages}, by following links.")


def describe_kept(kept: Tally) -> list[str]:
    """A sentence for each cause that left stored pages unread."""
    return [
        f"The earlier text of {counted(count, 'page')} is kept: {describe(kept.examples[cause])}"
        for cause, count in kept.unseen.most_common()
    ]


def describe(obstacle: Obstacle) -> str:
    what = f"{obstacle.url} {_CAUSES[obstacle.cause][1]}{f' ({obstacle.detail})' * bool(obstacle.detail)}."
    return f"{what} {obstacle.remedy}".strip()


def _time_ran_out(findings: Findings) -> str:
    return f"the budget of {findings.out_of_time:g} s ran out. Raise ARPENT_PRODUCT_SECONDS."
