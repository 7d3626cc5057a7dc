"""From what a run found to its verdict, warnings and quality. What could not be seen is never reported as absent."""

from collections.abc import Sequence

from arpent.core import limits
from arpent.core.messages import Flag, Message, Plural, sentences
from arpent.harvests.models.findings import Cause, Conclusion, Findings, Obstacle
from arpent.harvests.models.products import CANCELLED, Verdict
from arpent.harvests.sources.targets import ONLY_ON_THIS_MACHINE

ENOUGH_COVERAGE = 0.9
USEFUL_WORDS = 30  # outside links; a page with code is useful whatever its length

LATER = Message("Run again later.")
ASK_TO_LET_IN = Message("Ask the vendor to let arpent in.")
ASK_FOR_EXPORT = Message("Ask the vendor for an export.")
_SLOWER = Message("Run again later, or with {option} 1.", option=Flag("concurrency"))
_ASK_FOR_LEAVE = Message("Ask the vendor for leave, or an export.")
_NEEDS_A_BROWSER = Message("Only a browser can settle it.")
_CHECK_ADDRESS = Message("Check the address, or run again later.")
_RUN_OCR = Message("Give it a text layer with an OCR program, then harvest that file.")
_CONVERT = Message("Convert it with another tool.")
_GIVE_IT = Message("Give its address to harvest it.")
_WIDEN = Message("Change {include} or {exclude}.", include=Flag("include"), exclude=Flag("exclude"))

# For each cause: the verdict when it left no page, what happened, and what would settle it.
_CAUSES = {
    Cause.RATE_LIMITED: (Verdict.WAF_429, Message("limits the rate past the budget"), _SLOWER),
    Cause.CHALLENGED: (Verdict.WAF_403, Message("answers with a challenge"), ASK_TO_LET_IN),
    Cause.REFUSED: (Verdict.WAF_403, Message("refuses the request"), ASK_TO_LET_IN),
    Cause.LOGIN: (Verdict.LOGIN_REQUIRED, Message("asks for a login"), ASK_FOR_EXPORT),
    Cause.ROBOTS: (Verdict.ROBOTS_DISALLOWED, Message("is forbidden by robots.txt"), _ASK_FOR_LEAVE),
    Cause.NEEDS_SCRIPTS: (Verdict.INCONCLUSIVE, Message("is empty without scripts"), _NEEDS_A_BROWSER),
    Cause.REFUSED_ADDRESS: (Verdict.INCONCLUSIVE, Message("was not requested"), ""),
    Cause.ROBOTS_UNREADABLE: (Verdict.UNREACHABLE, Message("was not requested"), LATER),
    Cause.SERVER_ERROR: (Verdict.UNREACHABLE, Message("fails"), LATER),
    Cause.NO_ANSWER: (Verdict.UNREACHABLE, Message("gives no answer"), _CHECK_ADDRESS),
    Cause.UNREADABLE: (Verdict.INCONCLUSIVE, Message("could not be read"), Message("That is arpent's own fault.")),
    Cause.NOT_A_PAGE: (Verdict.INCONCLUSIVE, Message("is a file, not a web page"), _CONVERT),
    Cause.SCANNED: (Verdict.INCONCLUSIVE, Message("has pages with no text that can be read, as a scan has"), _RUN_OCR),
    Cause.ENCRYPTED: (Verdict.INCONCLUSIVE, Message("needs a password"), Message("Harvest a copy that has none.")),
    Cause.DAMAGED: (Verdict.INCONCLUSIVE, Message("is damaged or cut short"), LATER),
    Cause.TOO_LARGE: (Verdict.INCONCLUSIVE, Message("is too large"), Message("Download it, and harvest a part.")),
    Cause.NOT_FOUND: (Verdict.UNRESOLVED, Message("does not exist, or is not public"), _CHECK_ADDRESS),
    Cause.FILE_CLOSED: (Verdict.UNREACHABLE, Message("cannot be opened"), ""),
    Cause.LOCAL_ONLY: (Verdict.INCONCLUSIVE, Message("is a local folder"), ONLY_ON_THIS_MACHINE),
    Cause.CUT_SHORT: (Verdict.INCONCLUSIVE, Message("is too long to be read whole"), ""),
    Cause.EMPTY: (Verdict.UNREACHABLE, Message("answers with nothing"), LATER),
    Cause.SAME_TEXT: (Verdict.UNREACHABLE, Message("answers with the same text as other pages"), LATER),
    Cause.SOFT_404: (Verdict.UNREACHABLE, Message("says that it does not exist, but answers 200"), LATER),
    Cause.REDIRECTED: (Verdict.UNREACHABLE, Message("redirects, with no sign that it has moved"), LATER),
    Cause.LIST_UNREAD: (Verdict.UNREACHABLE, Message("came from a list that could not be read"), LATER),
    Cause.NOT_ASKED: (Verdict.INCONCLUSIVE, Message("was not reached before the run stopped"), ""),
    Cause.OUTSIDE_ROOT: (
        Verdict.INCONCLUSIVE,
        Message("looks like documentation, and lies outside the root"),
        _GIVE_IT,
    ),
    Cause.UNSURE: (Verdict.INCONCLUSIVE, Message("may be documentation"), _GIVE_IT),
    Cause.EXCLUDED: (Verdict.INCONCLUSIVE, Message("is left out by the patterns, like every other page"), _WIDEN),
}
_CLOSED_ON_PURPOSE = (Cause.LOGIN, Cause.ROBOTS)


def conclude(findings: Findings, min_pages: int) -> Conclusion:
    if findings.counts.saved:
        return _shortfall(findings, min_pages) or _success(findings)
    if findings.no_domain:
        return findings.no_domain
    kept = [each for each in findings.kept.examples.values() if each.cause != Cause.NOT_ASKED]
    if obstacles := [*findings.closed_roots, *findings.counts.examples.values(), *kept] or findings.doubts:
        obstacle = min(obstacles, key=lambda each: list(Cause).index(each.cause))
        verdict, _, way_out = _CAUSES[obstacle.cause]
        message = sentences(describe(obstacle), "" if obstacle.remedy else way_out)
        return Conclusion(verdict, obstacle.cause.value, message, obstacle)
    if findings.out_of_time is not None:
        return Conclusion(Verdict.INCONCLUSIVE, "time_budget", _time_ran_out(Message("No page yet"), findings))
    if findings.is_place:
        message = Message("There is no documentation at that address. Give the vendor's domain to look elsewhere.")
        return Conclusion(Verdict.TRULY_EMPTY, "nothing_at_address", message)
    message = Message(
        "The site answers, and none of the {count} links and probes checked leads to documentation.",
        count=findings.checked,
    )
    return Conclusion(Verdict.TRULY_EMPTY, "no_documentation", message)


def conclude_cancelled(findings: Findings) -> Conclusion:
    if not findings.counts.saved:
        return Conclusion(Verdict.INCONCLUSIVE, CANCELLED, Message("Cancelled before any page was read."))
    message = Message("Cancelled after {pages}. What was read is kept.", pages=_pages(findings.counts.saved))
    return Conclusion(Verdict.PARTIAL, CANCELLED, message)


def _shortfall(findings: Findings, min_pages: int) -> Conclusion | None:
    """Says why the pages that were saved are not the whole manual, if they are not."""
    counts, pages, obstacle = findings.counts, _pages(findings.counts.saved), None
    lost = max(counts, findings.kept, key=lambda each: each.unseen.total())
    if findings.out_of_time is not None:
        reason, message = "time_budget", _time_ran_out(pages, findings)
    elif findings.capped:
        reason = "page_cap"
        message = Message("Cut at {pages}, and there are more. Raise {option}.", pages=pages, option=Flag("max_pages"))
    elif counts.cut_manifest:
        reason = "manifest_cut"
        message = Message(
            "{pages}, and only the first {size} MiB of {url} were read. Give the address of each section.",
            pages=pages,
            size=limits.MANIFEST_BYTES // limits.MIB,
            url=counts.cut_manifest,
        )
    elif counts.broken_list:
        reason = "manifest_broken"
        message = Message("{pages}, and a list breaks off: {why}", pages=pages, why=counts.broken_list)
    elif obstacle := counts.unread_part:
        reason = f"part_{obstacle.cause}"
        message = Message("{pages}, and another part could not be read: {why}", pages=pages, why=describe(obstacle))
    elif findings.coverage < ENOUGH_COVERAGE and lost.unseen:
        obstacle, more = lost.examples[lost.unseen.most_common(1)[0][0]], lost.unseen.total()
        reason, why = f"pages_{obstacle.cause}", describe(obstacle)
        message = Message("{pages}, and {more} more could not be read: {why}", pages=pages, more=more, why=why)
    elif obstacle := next((each for each in findings.closed_roots if each.cause not in _CLOSED_ON_PURPOSE), None):
        reason = f"root_{obstacle.cause}"
        message = Message("{pages}, and another part could not be read: {why}", pages=pages, why=describe(obstacle))
    elif cut := counts.cut_pages:
        reason = "pages_cut_short"
        message = Message(
            "{pages}, and the text of {cut} of them was too long to be saved whole.", pages=pages, cut=cut
        )
    elif counts.saved < min_pages and not (findings.from_files or findings.is_narrowed):
        reason = "too_few_pages"
        message = Message("Only {pages}, where {count} are expected of a manual.", pages=pages, count=min_pages)
    else:
        return None
    return Conclusion(Verdict.PARTIAL, reason, message, obstacle)


def _success(findings: Findings) -> Conclusion:
    pages = _pages(findings.counts.saved)
    if findings.recovered:
        message = Message("{pages}, from a place that the agent found.", pages=pages)
        return Conclusion(Verdict.AGENT_RECOVERED, "agent_found_it", message)
    if findings.from_files:
        return Conclusion(Verdict.OK, "files_read", Message("{pages}, read from files.", pages=pages))
    if findings.counts.listed_seen * 2 >= findings.counts.saved:
        message = Message("{pages}, from the site's own lists and links.", pages=pages)
        return Conclusion(Verdict.OK, "listed_pages_read", message)
    return Conclusion(Verdict.OK, "linked_pages_read", Message("{pages}, by following links.", pages=pages))


def warnings_of(findings: Findings, conclusion: Conclusion, of_roots: Sequence[str]) -> list[str]:
    """Gives a sentence for each thing that was not seen, unless the verdict's message is about it."""
    kept = findings.kept
    of_kept = (
        Message("The earlier text of {pages} is kept: {why}", pages=_pages(count), why=describe(kept.examples[cause]))
        for cause, count in kept.unseen.most_common()
    )
    said = {describe(each) for each in (conclusion.obstacle, *kept.examples.values()) if each}
    unseen = map(describe, (*findings.closed_roots, *findings.counts.examples.values(), *findings.doubts))
    return [*findings.warnings, *of_kept, *of_roots, *(text for text in unseen if text not in said)]


def describe(obstacle: Obstacle) -> str:
    problem = _CAUSES[obstacle.cause][1]
    if obstacle.detail:
        problem = Message("{problem} ({detail})", problem=problem, detail=obstacle.detail)
    return sentences(Message("{url} {problem}.", url=obstacle.url, problem=problem), obstacle.remedy)


def grade(findings: Findings, min_pages: int) -> tuple[int, tuple[str, ...]]:
    """Gives a harvest's quality from 0 to 100, and the checks that lowered it."""
    counts, coverage = findings.counts, findings.coverage
    if not counts.saved:
        return 0, (Message("no page"),)
    is_cut = counts.cut_pages or counts.cut_manifest or counts.broken_list or counts.unread_part
    size = 1 if findings.from_files else min(counts.saved / min_pages, 1)
    whole = not (findings.capped or findings.out_of_time or findings.closed_roots or is_cut)
    thin = _pages(counts.saved - counts.useful)
    checks = (
        (50, coverage, Message("coverage: {share}% of the known pages were read", share=int(coverage * 100))),
        (30, counts.useful / counts.saved, Message("thin: {pages} with little text", pages=thin)),
        (10, size, Message("size: only {pages}", pages=_pages(counts.saved))),
        (10, float(whole), Message("cut: a root, a budget or a size limit kept part of it out")),
    )
    score = sum(points * share for points, share, _ in checks)
    return int(score), tuple(fault for _, share, fault in checks if share < 1)


def status_of(verdict: Verdict) -> str:
    return "done" if verdict.is_success else "dead-confirmed" if verdict == Verdict.TRULY_EMPTY else "needs_recrawl"


def _pages(count: int) -> Message:
    return Plural("{count} page|{count} pages", count=count)


def _time_ran_out(pages: str, findings: Findings) -> Message:
    return Message(
        "{pages} when the budget of {seconds} s ran out. Raise ARPENT_PRODUCT_SECONDS.",
        pages=pages,
        seconds=f"{findings.out_of_time:g}",
    )
