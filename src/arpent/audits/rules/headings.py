"""Rules about the main heading."""

from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.prose import skipped_heading
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, rule, shared_with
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
    if not page.h1_count:
        return Message("The page has no {tag}", tag="<h1>")
    return None if _written(page) else Message("Its <h1> is blank")


@rule(
    "h1-multiple",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "More than one H1",
    "Keep <h1> for the main heading and use <h2> below it, so that it is clear which one names the page.",
    version=2,
)
def h1_multiple(page: Facts, site: SiteContext) -> str | None:
    return Message("{count} <h1> elements", count=str(_written(page))) if _written(page) > 1 else None


@rule(
    "h1-duplicate",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "Same H1 as another page",
    "Give each page a main heading that names it, and keep the site's name or logo out of <h1>. Google may take a "
    "result's title from that heading.",
    needs=[Need.OTHER_PAGES, Need.INDEXABLE_PAGES],
    group=lambda page, site: page.h1,
)
def h1_duplicate(page: Facts, site: SiteContext) -> str | None:
    return shared_with(site.duplicates.sharing(page, "h1"))


@rule(
    "heading-skipped",
    Severity.NOTICE,
    PageScope.FOR_SEARCH,
    "A level of headings is skipped",
    "Go down one level at a time, and set a heading's size with CSS. Those who use a screen reader move through a page "
    "by its outline. Google does not rank by it.",
    needs=[skipped_heading],
)
def heading_skipped(page: Facts, site: SiteContext) -> str | None:
    return skipped_heading.of(page)


def _written(page: Facts) -> int:
    return page.h1_count - page.notes.blank_h1s
