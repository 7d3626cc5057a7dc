"""Follows causes from crawl to crawl: which are new, and whether one that was marked done is mended.

A cause's id changes when its findings are grouped in another way, so both questions are put to its pages.
"""

from collections.abc import Collection, Container, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from arpent.audits.models.causes import CauseKind, Verdict
from arpent.audits.rules.registry import ADVICE
from arpent.core.urls import url_key
from arpent.sites.facts import Facts


class CausePages(NamedTuple):
    id: str
    issue: str
    kind: CauseKind
    keys: Sequence[int]


class DoneCause(NamedTuple):
    """A cause as it was when it was marked done."""

    id: str
    issue: str
    kind: CauseKind
    subject: str
    keys: Sequence[int]
    siblings: Collection[str]  # the other objects and groups of its rule
    done_at: str
    verdict: Verdict | None


class Reading(NamedTuple):
    """What is last known of a page."""

    at: str
    is_linked: bool  # false once a whole crawl has not found it
    is_hidden: bool  # it failed, refused the crawler, or was read in part
    has_content: bool
    is_missing: bool
    indexable: bool

    @classmethod
    def of(cls, page: Facts, *, seen: bool) -> "Reading":
        is_hidden = bool(page.wall or page.notes.read_at or page.is_partly_read)
        return cls(page.crawled_at, seen, is_hidden, page.known.has_content, page.is_error, page.indexable)


class _Sight(Enum):
    READ = auto()
    UNREAD = auto()
    GONE = auto()  # it no longer counts, which is no repair


def verdict_on(
    done: DoneCause, causes: Sequence[CausePages], readings: Mapping[int, Reading], elsewhere: Container[int]
) -> Verdict | None:
    """Gives none unless pages that were read since it was marked tell.

    `elsewhere` has the pages whose finding of that rule is known to be about other objects.
    """
    subject = readings.get(url_key(done.subject)) if done.kind is CauseKind.OBJECT else None
    # The pages that link to a page are judged on its last answer.
    is_stale = subject is not None and subject.is_linked and subject.at <= done.done_at
    holders = _holders(done, causes, elsewhere)
    # A text is shared only if two pages that were read again have it.
    needed = 2 if done.kind is CauseKind.GROUP and len(holders) > 1 else 1
    if not is_stale and sum(_shows_fault(done, readings.get(key)) for key in holders) >= needed:
        return Verdict.REOPENED
    sights = {_sight(done, readings.get(key)) for key in done.keys}
    is_mended = not holders and _Sight.UNREAD not in sights and _Sight.READ in sights
    return Verdict.CONFIRMED if is_mended else None


def _holders(done: DoneCause, causes: Sequence[CausePages], elsewhere: Container[int]) -> set[int]:
    """Finds the pages that have the cause, under its own id or in another grouping."""
    own, holders = set(done.keys), set[int]()
    for cause in (each for each in causes if each.issue == done.issue):
        if cause.id == done.id:
            holders.update(cause.keys)
        elif not cause.kind.has_subject:
            holders.update(key for key in own.intersection(cause.keys) if key not in elsewhere)
        elif not done.kind.has_subject and cause.id not in done.siblings:
            holders.update(own.intersection(cause.keys))
    return holders


def _shows_fault(done: DoneCause, page: Reading | None) -> bool:
    """A page that could not be read keeps the findings of its last content, which say nothing of today."""
    return page is not None and page.at > done.done_at and not (page.is_hidden and page.has_content)


def _sight(done: DoneCause, page: Reading | None) -> _Sight:
    if page is None:
        return _Sight.UNREAD
    if not page.is_linked:  # to drop the links to a dead address, or to a redirect, is to mend it
        return _Sight.GONE if page.has_content else _Sight.READ
    if page.at <= done.done_at or page.is_hidden:
        return _Sight.UNREAD
    is_unadvised = done.issue in ADVICE and page.has_content and not page.indexable
    return _Sight.GONE if page.is_missing or is_unadvised else _Sight.READ


def new_among(causes: Sequence[CausePages], earlier: Sequence[CausePages], known: Container[int] | None) -> list[str]:
    """Names the causes that are on a page where the earlier crawl had no such finding.

    `known` has that crawl's pages, if it may have missed others.
    """
    ids = {cause.id for cause in earlier}
    of_rule: dict[str, set[int]] = {}
    ungrouped: dict[str, set[int]] = {}
    for cause in earlier:
        of_rule.setdefault(cause.issue, set()).update(cause.keys)
        if not cause.kind.has_subject:
            ungrouped.setdefault(cause.issue, set()).update(cause.keys)

    def is_new(cause: CausePages) -> bool:
        had = (ungrouped if cause.kind.has_subject else of_rule).get(cause.issue, ())
        return any(key not in had and (known is None or key in known) for key in cause.keys)

    return [cause.id for cause in causes if cause.id not in ids and is_new(cause)]
