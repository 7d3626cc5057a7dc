"""From what a run found to its verdict. What could not be seen is never reported as absent."""

from arpent.model import limits
from arpent.model.findings import Cause, Conclusion, Findings, Obstacle
from arpent.model.products import Verdict
from arpent.model.text import counted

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
}
_CLOSED_BY_ITS_OWNER = (Cause.LOGIN, Cause.ROBOTS)


def conclude(findings: Findings, min_pages: int) -> Conclusion:
    if findings.tally.saved:
        return _with_pages(findings, min_pages)
    if findings.no_domain:
        return findings.no_domain
    for obstacles in ([*findings.closed_roots, *findings.tally.examples.values()], findings.doubts):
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
    if tally.coverage < ENOUGH_COVERAGE and tally.unseen:
        cause, count = tally.unseen.most_common(1)[0]
        message = f"{pages}, and {count:,} more could not be read: {describe(tally.examples[cause])}"
        return Conclusion(Verdict.PARTIAL, f"pages_{cause}", message)
    closed = [each for each in findings.closed_roots if each.cause not in _CLOSED_BY_ITS_OWNER]
    if closed:
        message = f"{pages}, and another part could not be read: {describe(closed[0])}"
        return Conclusion(Verdict.PARTIAL, f"root_{closed[0].cause}", message)
    if tally.saved < min_pages:
        return Conclusion(
            Verdict.PARTIAL, "too_few_pages", f"Only {pages}, where {min_pages} are expected of a manual."
        )
    if findings.recovered:
        return Conclusion(Verdict.AGENT_RECOVERED, "agent_found_it", f"{pages}, from a place that the agent found.")
    if tally.listed_seen * 2 >= tally.saved:
        return Conclusion(Verdict.OK, "listed_pages_read", f"{pages}, from the site's own lists and links.")
    return Conclusion(Verdict.OK, "linked_pages_read", f"{pages}, by following links.")


def describe(obstacle: Obstacle) -> str:
    what = f"{obstacle.url} {_CAUSES[obstacle.cause][1]}{f' ({obstacle.detail})' * bool(obstacle.detail)}."
    return f"{what} {obstacle.remedy}".strip()


def _time_ran_out(findings: Findings) -> str:
    return f"the budget of {findings.out_of_time:g} s ran out. Raise ARPENT_PRODUCT_SECONDS."
