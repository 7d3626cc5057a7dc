"""Every rule, worst first, and their use on one page."""

from functools import cache

from arpent.audits.context.page_index import Standing
from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules import (
    answers,
    canonicals,
    content,
    descriptions,
    headings,
    hreflang,
    indexing,
    keywords,
    links,
    markup,
    redirects,
    scripts,
    sitemaps,
    titles,
)
from arpent.audits.rules.rule import Check, Rule, Scope
from arpent.sites.facts import Facts

# Within a severity, the most harmful first.
_SUBJECTS = (
    *(indexing, answers, keywords, links, canonicals, scripts, redirects, titles),
    *(content, hreflang, sitemaps, descriptions, headings, markup),
)

RULES = sorted(
    (value for subject in _SUBJECTS for value in vars(subject).values() if isinstance(value, Rule)),
    key=lambda rule: list(Severity).index(rule.issue.severity),
)
ISSUES = {rule.issue.id: rule.issue for rule in RULES}


def judge_page(page: Facts, site: SiteContext) -> dict[str, str]:
    """The evidence of each issue that the page has. One that could not be read keeps those of its last reading."""
    return _judge(page.known, site) | _judge(page, site) if page.extras.read_at else _judge(page, site)


def _judge(page: Facts, site: SiteContext) -> dict[str, str]:
    indexable = page.indexable
    checks = _checks(
        content=page.has_content,
        links=site.has_links,
        indexable=indexable,
        listed=page.in_sitemap,
        alternates=bool(page.extras.alternates) and (indexable or site.index.standing(page.url) is Standing.FILE),
        keywords=bool(site.aims),
    )
    return {id: evidence for id, check in checks if (evidence := check(page, site))}


@cache
def _checks(**within: bool) -> list[tuple[str, Check]]:
    """`within` says of each scope, by its name, whether the page is in it."""
    return [
        (rule.issue.id, rule.check) for rule in RULES if rule.scope is Scope.PAGE or within[rule.scope.name.lower()]
    ]
