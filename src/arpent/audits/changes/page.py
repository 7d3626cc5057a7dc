"""How one page differs between two crawls, and how much harm that does."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from arpent.audits.extractors.custom import extracted_by
from arpent.audits.extractors.registry import StoredValues
from arpent.audits.models.changes import Change, Difference, Harm, PageChange, Snapshot
from arpent.audits.models.issues import Severity
from arpent.audits.rules.registry import ADVICE, ISSUES, needing
from arpent.audits.rules.rule import RESOURCE_NEEDS, Need
from arpent.core.urls import fold_escapes
from arpent.search.words import Language, language_code, split_words
from arpent.sites.facts import Facts, Wall, unpack_keys

_ANSWER = ("status", "failure", "final_url", "indexable", "in_sitemap")
_CONTENT = ("title", "meta_description", "h1", "h1_count", "lang", "canonical", "robots", "word_count")
_NEW_ISSUE = {Severity.ERROR: Harm.NEW_ERROR, Severity.WARNING: Harm.NEW_WARNING, Severity.NOTICE: Harm.NEW_NOTICE}
_LOSSES = (Harm.BROKE, Harm.UNINDEXABLE, Harm.LOST_KEYWORD, Harm.GONE)
_RANKS = {harm: rank for rank, harm in enumerate([*Harm, None])}
_OF_SAMPLES = frozenset(needing([Need.SPEED, Need.RESOURCES, *RESOURCE_NEEDS.values()]))
_OF_BLANK_H1S = frozenset(("h1-missing", "h1-multiple"))  # an earlier version did not note which H1s are blank
_language = lru_cache(maxsize=64)(Language)


@dataclass(frozen=True, slots=True)
class ComparisonBasis:
    """What two crawls can be compared on."""

    overlooked_before: frozenset[str]  # issues
    overlooked_after: frozenset[str]
    values_before: StoredValues
    values_after: StoredValues
    sitemaps: bool  # both read them whole
    unknown_before: Sequence[int] = ()  # in order: the resources and speeds that the earlier one knew nothing of
    had_unchecked_resources: bool = False  # on the site itself


def state_of(page: Snapshot) -> int:
    """Hashes what is compared of a page."""
    found = frozenset(page.issues.items()), frozenset(extracted_by(page.facts.values).items())
    return hash((*found, *(getattr(page.facts, name) for name in (*_ANSWER, *_CONTENT))))


def compare_page(
    before: Snapshot | None, after: Snapshot | None, basis: ComparisonBasis, keywords: Sequence[str], clicks: int | None
) -> PageChange | None:
    """Gives a page's change, if it has one. One of the two may be absent."""
    had, has = (page.issues if page else {} for page in (before, after))
    new, fixed = _beyond(has, had), _beyond(had, has)
    fields = {}
    if before and after:
        fields = differences(before.facts, after.facts, basis)
        new -= basis.overlooked_before.union(needing(basis.values_before.lacking(before.facts)))
        new -= {id for id in new & _OF_SAMPLES if _was_unknown(has[id], had.get(id), basis)}
        fixed -= basis.overlooked_after.union(needing(basis.values_after.lacking(after.facts)))
        if basis.values_before.lacking(before.facts) and fields.keys().isdisjoint(("h1", "h1_count", *_ANSWER)):
            new, fixed = new - _OF_BLANK_H1S, fixed - _OF_BLANK_H1S
        if after.facts.has_content and not after.facts.indexable:  # it gets advice only while it may be for search
            new, fixed = new - ADVICE if not before.facts.indexable else new, fixed - ADVICE
    if before and _hides_its_faults(before.facts, after.facts if after else None):
        fixed = frozenset()  # they can no longer be seen, which is no repair
    page = after or before
    if page is None or (before and after and not (fields or new or fixed)):
        return None
    harm = _loss(before.facts, after.facts if after else None, keywords) if before else None
    if before and before.facts.indexable and "soft-404" in new:
        harm = Harm.BROKE
    issues_new = _worst_first(new)
    return PageChange(
        url=page.facts.url,
        change=Change.CHANGED if before and after else Change.ADDED if after else Change.REMOVED,
        fields=fields,
        issues_new=issues_new,
        issues_fixed=_worst_first(fixed),
        keywords=tuple(keywords),
        clicks=clicks,
        harm=harm or (_NEW_ISSUE[ISSUES[issues_new[0]].severity] if issues_new else None),
    )


def urgency(change: PageChange) -> tuple[int, int, int]:
    """Gives a sort key: what a page with keywords or clicks has lost comes first, and then the rest by harm."""
    if change.harm in _LOSSES and (change.keywords or change.clicks):
        return -1, -(change.clicks or 0), _RANKS[change.harm]
    return _RANKS[change.harm], -(change.clicks or 0), -len(change.keywords)


def _beyond(these: Mapping[str, bytes | None], those: Mapping[str, bytes | None]) -> frozenset[str]:
    """The rules that have a finding among `these` and not among `those`. No keys stand for too many to list."""

    def has_more(ours: bytes | None, theirs: bytes | None) -> bool:
        if ours is None or not theirs:
            return False
        return not ours or not set(unpack_keys(ours)) <= set(unpack_keys(theirs))

    return frozenset(id for id, objects in these.items() if id not in those or has_more(objects, those[id]))


def _was_unknown(objects: bytes | None, earlier: bytes | None, basis: ComparisonBasis) -> bool:
    """Tells whether all that a rule newly finds may have been so before, in what was not checked or measured."""
    if objects is None:
        return basis.had_unchecked_resources
    unknown, found = basis.unknown_before, set(unpack_keys(objects)).difference(unpack_keys(earlier or b""))
    return all((at := bisect_left(unknown, key)) < len(unknown) and unknown[at] == key for key in found)


def _hides_its_faults(before: Facts, after: Facts | None) -> bool:
    """Tells whether a page failed or vanished, which mends nothing. A redirect to a page that works does."""
    if after and after.wall and not (after.has_content and before.wall and not after.notes.read_at):
        return True
    if after and after.notes.googlebot_blocked and not before.notes.googlebot_blocked:
        return True
    return before.known.has_content and not (after and (after.has_content or (after.redirects and not after.is_error)))


def differences(before: Facts, after: Facts, basis: ComparisonBasis) -> dict[str, Difference]:
    names = [name for name in _ANSWER if basis.sitemaps or name != "in_sitemap"]
    names += _CONTENT if before.known.has_content and after.known.has_content else ()
    pairs = ((name, getattr(before, name), getattr(after, name)) for name in names)
    fields = {name: Difference(was, now) for name, was, now in pairs if _folded(name, was) != _folded(name, now)}
    had, has = extracted_by(before.values), extracted_by(after.values)
    for key in sorted(had.keys() & has.keys()):  # only the same expression gives values that can be compared
        if had[key] != has[key]:
            fields[f"extracted.{key[0]}"] = Difference(*(" | ".join(side[key]) or None for side in (had, has)))
    return fields


def _folded(name: str, value: object) -> object:
    return fold_escapes(value) if name in ("final_url", "canonical") and isinstance(value, str) else value


def _loss(before: Facts, after: Facts | None, keywords: Sequence[str]) -> Harm | None:
    if after is None:
        return Harm.GONE if before.indexable else None
    if after.is_error and not before.is_error:
        return Harm.BROKE
    if before.indexable and not (after.known if after.wall is Wall.ROBOTS else after).indexable:
        return Harm.UNINDEXABLE
    if after.has_content and before.title != after.title and keywords:
        language = _language(language_code(before.lang) or "en")
        was, now = (language.page_stems(split_words(page.title or "")) for page in (before, after))
        if any(was >= (stems := language.keyword_stems(split_words(text))) and stems - now for text in keywords):
            return Harm.LOST_KEYWORD
    return None


def _worst_first(ids: frozenset[str]) -> tuple[str, ...]:
    return tuple(id for id in ISSUES if id in ids) if ids else ()
