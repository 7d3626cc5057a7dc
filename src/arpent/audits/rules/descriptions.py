"""Rules about the meta description."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Scope, rule
from arpent.sites.facts import Facts


@rule(
    "description-missing",
    Severity.WARNING,
    Scope.CONTENT,
    "No meta description",
    "Write a sentence or two that sum up the page, starting with the pages that matter most. Without one, the text "
    "under its search result is always taken from the page.",
)
def description_missing(page: Facts, site: SiteContext) -> str | None:
    return None if page.meta_description else "The meta description is absent or blank"


@rule(
    "description-duplicate",
    Severity.WARNING,
    Scope.CONTENT,
    "Same description as another page",
    "Describe each page for itself: one text for many pages does not help a searcher to choose.",
)
def description_duplicate(page: Facts, site: SiteContext) -> str | None:
    others = site.copies.sharing(page, "meta_description")
    return f"Shared with {others}" if others else None


@rule(
    "description-long",
    Severity.NOTICE,
    Scope.CONTENT,
    "Description too long",
    "Shorten the description, or put what matters first: search results cut the rest.",
)
def description_long(page: Facts, site: SiteContext) -> str | None:
    length, most = len(page.meta_description or ""), site.thresholds.description_max
    return f"{length} characters, over {most}" if length > most else None


@rule(
    "description-short",
    Severity.NOTICE,
    Scope.CONTENT,
    "Description too short",
    "Add what a searcher would want to know before clicking. Search engines show a description only when it sums up "
    "the page better than an extract would.",
)
def description_short(page: Facts, site: SiteContext) -> str | None:
    length, least = len(page.meta_description or ""), site.thresholds.description_min
    return f"{length} characters, under {least}" if 0 < length < least else None
