"""A refresh is a run with the product's earlier options, whose pages are then compared with the earlier ones."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path

from pydantic import TypeAdapter

from arpent.judge.words import language_code
from arpent.model import limits
from arpent.model.findings import Findings
from arpent.model.products import Resolution, ResolveOptions
from arpent.model.scratch import Scratch
from arpent.model.text import counted
from arpent.runs.docs.revalidation import Revalidation
from arpent.store.database import Database
from arpent.store.documents import read_documents
from arpent.store.products import Harvest
from arpent.store.refreshes import Earlier, carry_over

_SMALL = "too_few_pages"


@dataclass(frozen=True, slots=True)
class Sight:
    """What a run could and could not see."""

    findings: Findings
    replies: Revalidation
    unseen: Collection[str]  # pages


def repeated_options(given: ResolveOptions, earlier: Earlier | None) -> ResolveOptions:
    if earlier is None:
        return given
    before = TypeAdapter(ResolveOptions).validate_python(earlier.options) if earlier.options else _guessed(earlier)
    return replace(
        before,
        out=given.out or (Path(earlier.folder).parent if earlier.folder else None),
        refresh=True,
        llms_full=given.llms_full,
        agent=before.agent and given.agent,
        batch_tokens=given.batch_tokens,
        # Whoever refreshes all products has not typed this one's host, which may have come over the network.
        allow_private=before.allow_private and given.allow_private,
    )


def compare(
    harvest: Harvest, earlier: Earlier | None, result: Resolution, sight: Sight, scratch: Scratch
) -> Resolution:
    """The result, with the pages added, changed and removed. Those that may still exist are carried over."""
    database, result = harvest.claim.database, replace(result, refreshed=True)
    before = _digests(database, earlier.harvest_id, scratch) if earlier and earlier.harvest_id else {}
    if not result.pages or (earlier and _is_something_else(result, earlier.result, len(before))):
        return result  # the earlier harvest stands
    after = _digests(database, harvest.id, scratch)
    absent = [url for url in before if url not in after]
    removed = _removed(absent, result, sight)
    if kept := [url for url in absent if url not in removed]:
        assert earlier is not None and earlier.harvest_id is not None
        carry_over(harvest, earlier.harvest_id, kept)
        warning = f"Not all could be seen, so the earlier text of {counted(len(kept), 'page')} is kept: {kept[0]}"
        warnings = (*result.warnings, warning + " and others" * (len(kept) > 1))
        result = replace(
            result, warnings=warnings, doc_roots=tuple(dict.fromkeys(result.doc_roots + earlier.result.doc_roots))
        )
    return replace(
        result,
        pages=len(after) + len(kept),
        pages_kept=len(kept),
        added=tuple(sorted(url for url in after if url not in before)),
        changed=tuple(sorted(url for url, digest in after.items() if before.get(url, digest) != digest)),
        removed=tuple(sorted(removed)),
    )


def _is_something_else(result: Resolution, earlier: Resolution, pages: int) -> bool:
    """Such as a parked domain, or a notice of maintenance that is served at every address."""
    if result.verdict.is_success or result.pages >= pages:
        return False
    is_remnant = result.verdict_reason == _SMALL and 2 * result.pages < pages
    return is_remnant or not set(result.doc_roots) <= set(earlier.doc_roots)


def _removed(absent: list[str], result: Resolution, sight: Sight) -> set[str]:
    """A page that could not be read may be the only one to link to others. Then only a 404 or a 410 is proof."""
    if not (result.verdict.is_success or result.verdict_reason == _SMALL):
        return set()
    is_blind = (
        not result.verdict.is_success
        or sight.findings.has_half_list
        or sight.replies.has_lost_an_address
        or any(doubt.is_block for doubt in sight.findings.doubts)
        or not {*sight.unseen, *sight.replies.failed.values()}.isdisjoint(absent)
    )
    return {url for url in absent if not is_blind or (url in sight.replies.gone and url not in sight.unseen)}


def _digests(database: Database, harvest_id: int, scratch: Scratch) -> Mapping[str, bytes]:
    digests = scratch.mapping()
    for page in read_documents(database, harvest_id):
        digests[page.url] = blake2b(f"{page.title}\n{page.markdown}".encode(), digest_size=16).digest()
    return digests


def _guessed(earlier: Earlier) -> ResolveOptions:
    pages = earlier.result.pages
    most = pages if earlier.result.verdict_reason == "page_cap" else max(2 * pages, ResolveOptions().max_pages)
    return ResolveOptions(
        lang=language_code(earlier.lang) or None,
        max_pages=min(most, limits.MAX_PAGES),
        allow_private=earlier.harvest_id is not None,
    )
