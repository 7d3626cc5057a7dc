"""What a crawl learns of a site as a whole, apart from its pages."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any

SiteFacts = Mapping[str, Any]  # by `SiteFact`: the id of the crawl that last learnt it, and its value


class SiteFact(StrEnum):
    """Each has an empty value on a sound site, and none at all until a crawl has had an answer."""

    MISSING_PAGE = auto()  # a made-up address that answered 200, and the one at which it did
    HTTP_TWIN = auto()  # the address at which the home page also answers
    WWW_TWIN = auto()
    NO_FAVICON = auto()  # at /favicon.ico
    ROBOTS_FAULTS = auto()
    MALFORMED_SITEMAPS = auto()  # each file with its fault
    GONE_SITEMAPS = auto()


def with_learnt(known: SiteFacts, crawl_id: int, learnt: Mapping[SiteFact, Any]) -> SiteFacts:
    """Adds what a crawl has learnt. For None, which is no answer, what was known before still stands."""
    return {**known, **{fact.value: [crawl_id, value] for fact, value in learnt.items() if value is not None}}


def value_of(known: SiteFacts, fact: SiteFact) -> Any:
    return known[fact][1] if fact in known else None


def not_learnt(known: SiteFacts, crawl_id: int) -> list[SiteFact]:
    return [fact for fact in SiteFact if fact not in known or known[fact][0] != crawl_id]
