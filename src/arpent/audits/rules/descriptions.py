"""Rules about the meta description."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, rule, shared_with, too_long, too_short
from arpent.core.messages import Message
from arpent.sites.facts import Facts


@rule(
    "description-missing",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "No meta description",
    "Write a sentence or two that sum up the page, starting with the pages that matter most. Without one, the text "
    "under its search result is always taken from the page.",
    version=2,
)
def description_missing(page: Facts, site: SiteContext) -> str | None:
    return None if page.meta_description else Message("The meta description is absent or blank")


@rule(
    "description-duplicate",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "Same description as another page",
    "Describe each page for itself: one text for many pages does not help a searcher to choose.",
    needs=[Need.OTHER_PAGES, Need.INDEXABLE_PAGES],
    version=2,
    group=lambda page, site: page.meta_description,
)
def description_duplicate(page: Facts, site: SiteContext) -> str | None:
    return shared_with(site.duplicates.sharing(page, "meta_description"))


@rule(
    "description-long",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "Description too long",
    "Shorten the description, or put what matters first: search results cut the rest.",
    version=2,
)
def description_long(page: Facts, site: SiteContext) -> str | None:
    return too_long(page.meta_description, site.thresholds.description_max)


@rule(
    "description-short",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "Description too short",
    "Add what a searcher would want to know before clicking. Search engines show a description only when it sums up "
    "the page better than an extract would.",
    version=2,
)
def description_short(page: Facts, site: SiteContext) -> str | None:
    return too_short(page.meta_description, site.thresholds.description_min)
