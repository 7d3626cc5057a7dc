"""Rules about the pages that keywords target."""

from collections.abc import Sequence

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Scope, rule
from arpent.sites.facts import Facts


@rule(
    "keyword-target-not-indexable",
    Severity.ERROR,
    Scope.KEYWORDS,
    "A keyword's target cannot be indexed",
    "Make the page indexable, or assign the keyword to a page that is. As it is, the page cannot rank for it.",
)
def keyword_target_not_indexable(page: Facts, site: SiteContext) -> str | None:
    keywords = site.aims.chosen.get(site.index.key(page))
    fault = keywords and site.index.fault(page.url)
    return f"The target of {_quoted(keywords)} {fault}" if keywords and fault else None


@rule(
    "ranking-page-not-indexable",
    Severity.ERROR,
    Scope.KEYWORDS,
    "A page that ranks cannot be indexed",
    "Restore the page or let it be indexed, or redirect it to its closest replacement. Otherwise it will lose its "
    "place in the results, and its clicks.",
)
def ranking_page_not_indexable(page: Facts, site: SiteContext) -> str | None:
    keyword = site.aims.lost.get(site.index.key(page))
    return keyword and f"It ranks for {_quoted([keyword])}, but {site.index.fault(page.url)}"


@rule(
    "keyword-not-in-title-or-h1",
    Severity.NOTICE,
    Scope.KEYWORDS,
    "Its keyword is in neither title nor H1",
    "Use the searcher's words in the title or the main heading, once and where they read well. If they do not fit the "
    "page, the keyword may need a page of its own.",
)
def keyword_not_in_title_or_h1(page: Facts, site: SiteContext) -> str | None:
    key = site.index.key(page)
    # A page ranks for far more queries than a title can hold, so only the best of those counts.
    keywords = site.aims.chosen.get(key) or ([site.aims.best[key]] if key in site.aims.best else [])
    absent = [keyword for keyword in keywords if page.indexable and not site.aims.is_named(keyword, page)]
    return f"The target of {_quoted(absent)}" if absent else None


def _quoted(keywords: Sequence[str]) -> str:
    return ", ".join(f"“{keyword}”" for keyword in keywords)
