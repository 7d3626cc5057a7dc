"""Rules about the meta description."""

from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.head import repeated_descriptions
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, listed, rule, shared_with, too_long, too_short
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


@rule(
    "description-multiple",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "More than one meta description",
    "Keep one. A theme and a plugin often each add their own, and you cannot tell which a search engine will read.",
    needs=[repeated_descriptions],
)
def description_multiple(page: Facts, site: SiteContext) -> str | None:
    return listed([f"“{text}”" for text in repeated_descriptions.of(page)])


@rule(
    "description-repeats-title",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "The description only repeats the title",
    "Use the description to add what the title leaves out. The two are shown together in a search result.",
)
def description_repeats_title(page: Facts, site: SiteContext) -> str | None:
    is_same = page.title and page.title.casefold() == (page.meta_description or "").casefold()
    return Message("It reads: {quote}", quote=page.title) if is_same else None
