"""Rules about the title."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, rule, shared_with, too_long, too_short
from arpent.core.messages import Message
from arpent.sites.facts import Facts


@rule(
    "title-missing",
    Severity.ERROR,
    PageScope.FOR_SEARCH,
    "No title",
    "Give the page a <title> that says what it is about. It is the main source of the link in search results.",
    version=2,
)
def title_missing(page: Facts, site: SiteContext) -> str | None:
    return None if page.title else Message("The <title> is absent or blank")


@rule(
    "title-duplicate",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "Same title as another page",
    "Give each page a title of its own. Google lets the pages of one list share theirs; Bing states no exception. If "
    "the pages are copies, choose one and make it the canonical of the others.",
    needs=[Need.OTHER_PAGES, Need.INDEXABLE_PAGES],
    version=2,
    group=lambda page, site: page.title,
)
def title_duplicate(page: Facts, site: SiteContext) -> str | None:
    return shared_with(site.duplicates.sharing(page, "title"))


@rule(
    "title-long",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "Title too long",
    "Shorten the title, or put its main words first: search results cut it to the width of the screen.",
    version=2,
)
def title_long(page: Facts, site: SiteContext) -> str | None:
    return too_long(page.title, site.thresholds.title_max)


@rule(
    "title-short",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "Title too short",
    "Say more precisely what the page offers. Search engines tend to rewrite a vague title.",
    version=2,
)
def title_short(page: Facts, site: SiteContext) -> str | None:
    return too_short(page.title, site.thresholds.title_min)
