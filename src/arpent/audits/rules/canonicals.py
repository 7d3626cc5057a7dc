"""Rules about canonicals that search engines cannot follow."""

from arpent.audits.context.page_index import Standing
from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Scope, about, listed, rule
from arpent.sites.facts import Facts


@rule(
    "canonical-to-error",
    Severity.ERROR,
    Scope.CONTENT,
    "Its canonical fails",
    "Name a page that answers 200, or the page itself. Search engines set aside a canonical that fails, and choose "
    "for themselves.",
)
def canonical_to_error(page: Facts, site: SiteContext) -> str | None:
    return _leads_to(Standing.ERROR, page, site)


@rule(
    "canonical-to-noindex",
    Severity.ERROR,
    Scope.CONTENT,
    "Its canonical is noindex",
    "Remove noindex from the canonical page, or name another. As it is, both may stay out of search results.",
)
def canonical_to_noindex(page: Facts, site: SiteContext) -> str | None:
    return None if page.noindex() else _leads_to(Standing.NOINDEX, page, site)


@rule(
    "canonical-to-redirect",
    Severity.WARNING,
    Scope.CONTENT,
    "Its canonical redirects",
    "Name the address at which the redirect ends. The canonical votes for one address and the redirect for another.",
)
def canonical_to_redirect(page: Facts, site: SiteContext) -> str | None:
    return _leads_to(Standing.REDIRECT, page, site)


@rule(
    "canonical-chain",
    Severity.WARNING,
    Scope.CONTENT,
    "Its canonical has another canonical",
    "Choose one address to be shown, and name it on every copy and on that page itself.",
)
def canonical_chain(page: Facts, site: SiteContext) -> str | None:
    return _leads_to(Standing.COPY, page, site)


@rule(
    "canonical-conflict",
    Severity.WARNING,
    Scope.CONTENT,
    "Several canonicals disagree",
    "Keep one, in the head or in the Link header. A theme and a plugin often each add their own, and Google is then "
    "likely to use none.",
)
def canonical_conflict(page: Facts, site: SiteContext) -> str | None:
    return f"It names {listed(page.extras.canonicals)}" if page.extras.canonicals else None


@rule(
    "canonical-outside-head",
    Severity.WARNING,
    Scope.CONTENT,
    "Its canonical is outside the head",
    "Move it to the top of <head>: Google ignores it anywhere else. If it seems to be there already, an element before "
    "it, such as <img> or <div>, ends the head early.",
)
def canonical_outside_head(page: Facts, site: SiteContext) -> str | None:
    return f"The body names {page.extras.stray_canonical}" if page.extras.stray_canonical else None


def _leads_to(standing: Standing, page: Facts, site: SiteContext) -> str | None:
    canonical = page.canonical
    if canonical is None or canonical == page.url or site.index.standing(canonical) is not standing:
        return None
    return about([canonical], f"The canonical {canonical} {site.index.fault(canonical)}")
