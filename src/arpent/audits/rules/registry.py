"""Finds every rule, and uses them on one page."""

import pkgutil
from collections.abc import Collection
from functools import cache
from importlib import import_module

from arpent.audits import rules
from arpent.audits.context.intent import Purpose
from arpent.audits.context.page_index import IndexStatus
from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, Rule, RuleCheck
from arpent.sites.facts import Facts

# Within a severity, the most harmful subjects come first. A module that is not named here comes after them.
_FIRST_SUBJECTS = (
    *("indexing", "answers", "keywords", "links", "canonicals", "scripts", "redirects", "titles"),
    *("content", "hreflang", "sitemaps", "descriptions", "headings", "markup"),
)


def find_rules() -> list[Rule]:
    """Lists the rules of every module of this folder, worst first."""
    names = dict.fromkeys([*_FIRST_SUBJECTS, *(module.name for module in pkgutil.iter_modules(rules.__path__))])
    modules = [import_module(f"{rules.__name__}.{name}") for name in names]
    found = dict.fromkeys(value for module in modules for value in vars(module).values() if isinstance(value, Rule))
    return sorted(found, key=lambda rule: list(Severity).index(rule.issue.severity))


RULES = find_rules()
ISSUES = {rule.issue.id: rule.issue for rule in RULES}
ADVICE = frozenset(rule.issue.id for rule in RULES if rule.scope is PageScope.FOR_SEARCH)
SITE_WIDE = frozenset(rule.issue.id for rule in RULES if Need.HOME in rule.needs)  # they are filed under the home page


def needing(needs: Collection[Need | str]) -> list[str]:
    """Gives the ids of the rules that have any of these needs. A fact is given by its name."""
    return [rule.issue.id for rule in RULES if not rule.needs.isdisjoint(needs)] if needs else []


def judge_page(page: Facts, site: SiteContext) -> dict[str, str]:
    """Gives the evidence of each issue. A page that could not be read keeps those of its last reading."""
    return _judge(page.known, site) | _judge(page, site) if page.notes.read_at else _judge(page, site)


def _judge(page: Facts, site: SiteContext) -> dict[str, str]:
    indexable = page.indexable
    checks = checks_for(
        site.stored.lacking(page),
        page=True,
        content=page.has_content,
        for_search=page.has_content and (indexable or site.intent.purpose(page) is not Purpose.KEPT_OUT),
        links=site.has_links,
        indexable=indexable,
        listed=page.in_sitemap,
        alternates=bool(page.alternates) and (indexable or site.index.status_of(page.url) is IndexStatus.FILE),
        keywords=bool(site.targets),
    )
    return {id: evidence for id, check in checks if (evidence := check(page, site))}


@cache
def checks_for(lacking: frozenset[str], **within: bool) -> list[tuple[str, RuleCheck]]:
    """Picks the rules for a page that lacks these facts. `within` says of each scope whether the page is in it."""
    in_scope = (rule for rule in RULES if within[rule.scope.name.lower()] and (within["content"] or not rule.html_only))
    return [(rule.issue.id, rule.check) for rule in in_scope if rule.needs.isdisjoint(lacking)]
