"""Rules about the title."""

import re

from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.head import repeated_titles
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, listed, rule, shared_with, too_long, too_short
from arpent.core.messages import Message
from arpent.sites.facts import Facts

_STOCK = re.compile(
    r"untitled(?: document| page)?|no title|(?:new page|page title|title here|your title here)|react app"
    r"|vite(?: \+ \w+)+|create next app|sans titre|document sans (?:titre|nom)"
    r"|unbenanntes dokument|undefined|null|\[object object\]"
)
_UNFILLED = re.compile(r"%%\w+%%|\{\{ ?(?:\w+\.)*\w*title ?\}\}|^(?:undefined|null) [|–] |[|–] undefined$")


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


@rule(
    "title-multiple",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "More than one title",
    "Keep one <title>. A theme and a plugin often each add their own, and search engines may show the one that you did "
    "not mean.",
    needs=[repeated_titles],
)
def title_multiple(page: Facts, site: SiteContext) -> str | None:
    return listed([f"“{title}”" for title in repeated_titles.of(page)])


@rule(
    "title-placeholder",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "The title was never written",
    "Replace the editor's default, or mend the template that leaves a variable unfilled. Google writes its own title "
    "in place of one that says nothing.",
)
def title_placeholder(page: Facts, site: SiteContext) -> str | None:
    title = (page.title or "").lower()
    is_stock = _STOCK.fullmatch(title) or _UNFILLED.search(title)
    return Message("It reads: {quote}", quote=page.title) if is_stock else None
