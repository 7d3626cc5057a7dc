"""A refresh is a run with the product's earlier options."""

from dataclasses import replace
from pathlib import Path

from arpent.core import limits
from arpent.harvests.options import ResolveOptions
from arpent.harvests.store.refreshes import Earlier
from arpent.search.words import language_code


def repeated_options(given: ResolveOptions, earlier: Earlier | None) -> ResolveOptions:
    if earlier is None:
        return given
    before = ResolveOptions.from_dict(earlier.options) if earlier.options else _guessed(earlier)
    return replace(
        before,
        out=given.out or (Path(earlier.folder).parent if earlier.folder else None),
        refresh=True,
        fresh=given.fresh,
        llms_full=given.llms_full,
        agent=before.agent and given.agent,
        batch_tokens=given.batch_tokens,
        # Whoever refreshes all products has not typed this one's host, which may have come over the network.
        allow_private=before.allow_private and given.allow_private,
    )


def _guessed(earlier: Earlier) -> ResolveOptions:
    pages = earlier.result.pages
    most = pages if earlier.result.verdict_reason == "page_cap" else max(2 * pages, ResolveOptions().max_pages)
    return ResolveOptions(
        lang=language_code(earlier.lang) or None,
        max_pages=min(most, limits.MAX_PAGES),
        allow_private=earlier.harvest_id is not None,
    )
