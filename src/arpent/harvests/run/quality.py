"""A harvest's quality from 0 to 100, and the checks that lowered it."""

from arpent.core.text import counted
from arpent.harvests.models.findings import Findings
from arpent.harvests.models.products import Verdict

USEFUL_WORDS = 30  # outside links; a page with code is useful whatever its length


def grade(findings: Findings, min_pages: int) -> tuple[int, tuple[str, ...]]:
    """50 points for coverage, 30 for useful pages, 10 for size, and 10 for having missed no part."""
    tally = findings.tally
    if not tally.saved:
        return 0, ("no page",)
    is_cut = tally.cut_pages or tally.cut_manifest or tally.broken_list
    whole = not (findings.capped or findings.out_of_time or findings.closed_roots or is_cut)
    checks = (
        (50, findings.coverage, f"coverage: {int(findings.coverage * 100)}% of the known pages were read"),
        (30, tally.useful / tally.saved, f"thin: {counted(tally.saved - tally.useful, 'page')} with little text"),
        (10, min(tally.saved / min_pages, 1), f"size: only {counted(tally.saved, 'page')}"),
        (10, float(whole), "cut: a root, a budget or a size limit kept part of it out"),
    )
    score = sum(points * share for points, share, _ in checks)
    return int(score), tuple(fault for _, share, fault in checks if share < 1)


def status_of(verdict: Verdict) -> str:
    return "done" if verdict.is_success else "dead-confirmed" if verdict == Verdict.TRULY_EMPTY else "needs_recrawl"
