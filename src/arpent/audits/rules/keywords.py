"""Rules about the pages that keywords target."""

from collections.abc import Sequence

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, rule
from arpent.core.messages import Message, sentences
from arpent.sites.facts import Facts


@rule(
    "keyword-target-not-indexable",
    Severity.ERROR,
    PageScope.KEYWORDS,
    "A keyword's target cannot be indexed",
    "Make the page indexable, or assign the keyword to a page that is. As it is, the page cannot rank for it.",
)
def keyword_target_not_indexable(page: Facts, site: SiteContext) -> str | None:
    keywords = site.targets.chosen.get(site.index.key(page))
    fault = keywords and site.index.fault(page.url)
    return sentences(_target_of(keywords), fault) if keywords and fault else None


@rule(
    "ranking-page-not-indexable",
    Severity.ERROR,
    PageScope.KEYWORDS,
    "A page that ranks cannot be indexed",
    "Restore the page or let it be indexed, or redirect it to its closest replacement. Otherwise it will lose its "
    "place in the results, and its clicks.",
)
def ranking_page_not_indexable(page: Facts, site: SiteContext) -> str | None:
    keyword = site.targets.lost.get(site.index.key(page))
    return keyword and Message(
        "It ranks for “{keyword}”, but {fault}", keyword=keyword, fault=site.index.fault(page.url)
    )


@rule(
    "keyword-not-in-title-or-h1",
    Severity.NOTICE,
    PageScope.KEYWORDS,
    "Its keyword is in neither title nor H1",
    "Use the searcher's words in the title or the main heading, once and where they read well. If they do not fit the "
    "page, the keyword may need a page of its own.",
    needs=[Need.INDEXABLE_PAGES],
)
def keyword_not_in_title_or_h1(page: Facts, site: SiteContext) -> str | None:
    key = site.index.key(page)
    # A page ranks for far more queries than a title can hold, so only the best of those counts.
    keywords = site.targets.chosen.get(key) or ([site.targets.best[key]] if key in site.targets.best else [])
    absent = [keyword for keyword in keywords if page.indexable and not site.targets.is_named(keyword, page)]
    return _target_of(absent) if absent else None


def _target_of(keywords: Sequence[str]) -> str:
    return Message("The target of {keywords}", keywords=", ".join(f"“{keyword}”" for keyword in keywords))
