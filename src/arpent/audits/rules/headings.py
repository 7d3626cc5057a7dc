"""Rules about the main heading."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import PageScope, rule
from arpent.core.messages import Message
from arpent.sites.facts import Facts


@rule(
    "h1-missing",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "No H1",
    "Mark the page's main heading as <h1>. Screen readers go by it, and search engines may take the title from it.",
    version=2,
)
def h1_missing(page: Facts, site: SiteContext) -> str | None:
    return None if page.h1_count else Message("The page has no {tag}", tag="<h1>")


@rule(
    "h1-multiple",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "More than one H1",
    "Keep <h1> for the main heading and use <h2> below it, so that it is clear which one names the page.",
    version=2,
)
def h1_multiple(page: Facts, site: SiteContext) -> str | None:
    return Message("{count} <h1> elements", count=str(page.h1_count)) if page.h1_count > 1 else None
