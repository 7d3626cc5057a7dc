"""A product's result, from its roots and its verdict."""

from collections import Counter
from collections.abc import Sequence

from arpent.core.clock import now
from arpent.core.text import one_line
from arpent.core.urls import site_key
from arpent.harvests.crawl.root_harvest import RootHarvest
from arpent.harvests.fetch.browsing import BROWSER_LEVEL
from arpent.harvests.models.findings import Conclusion, Findings
from arpent.harvests.models.products import Resolution
from arpent.harvests.run.context import Context
from arpent.harvests.run.quality import grade, status_of
from arpent.harvests.run.verdicts import describe, describe_kept

_WARNINGS = 20


def resolution_of(context: Context, roots: Sequence[RootHarvest], conclusion: Conclusion) -> Resolution:
    findings, roots = context.findings, sorted(roots, key=lambda root: -root.size)
    manifests = Counter[str]()
    for root in roots:
        for source, count in root.sources.items():
            manifests[source.name] += count
    levels = [context.access.levels[site_key(root.root)] for root in roots] or list(context.access.levels.values())
    quality, faults = grade(findings, context.settings.min_pages)
    warnings = [
        *findings.warnings,
        *describe_kept(findings.kept),
        *(text for root in roots for text in root.warnings),
        *_unsaid(findings, conclusion),
    ]
    return Resolution(
        product=context.target.product,
        verdict=conclusion.verdict,
        verdict_reason=conclusion.reason,
        message=one_line(conclusion.message),
        doc_roots=tuple(dict.fromkeys(root.root for root in roots)),
        platform=next((root.entry.platform.name for root in roots if root.entry.platform), None),
        manifest="+".join(name for name, _ in manifests.most_common()) or None,
        pages=findings.tally.saved,
        pages_listed=findings.tally.listed,
        requests=context.access.fetcher.statuses.total(),
        escalation_level=BROWSER_LEVEL if context.access.level == BROWSER_LEVEL else max(levels, default=0),
        status=status_of(conclusion.verdict),
        coverage=round(findings.coverage, 4),
        useful=findings.tally.useful,
        quality=quality,
        audit=faults,
        warnings=tuple(dict.fromkeys(map(one_line, warnings)))[:_WARNINGS],
        resolved_at=now(),
    )


def _unsaid(findings: Findings, conclusion: Conclusion) -> list[str]:
    """What could not be seen, and is not what the message is about."""
    obstacles = (*findings.closed_roots, *findings.tally.examples.values(), *findings.doubts)
    said = " ".join((conclusion.message, *describe_kept(findings.kept)))
    return [text for text in map(describe, obstacles) if text not in said]
