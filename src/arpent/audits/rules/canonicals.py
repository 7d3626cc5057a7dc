"""Rules about canonicals that search engines cannot follow."""

from arpent.audits.context.page_index import IndexStatus
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.relations import conflicting_canonicals, stray_canonical
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, about, listed, rule
from arpent.core.messages import Message
from arpent.core.urls import authority_of, site_key
from arpent.sites.facts import Facts


@rule(
    "canonical-to-error",
    Severity.ERROR,
    PageScope.CONTENT,
    "Its canonical fails",
    "Name a page that answers 200, or the page itself. Search engines set aside a canonical that fails, and choose "
    "for themselves.",
    needs=[Need.LOOKUPS],
)
def canonical_to_error(page: Facts, site: SiteContext) -> str | None:
    return _leads_to(IndexStatus.ERROR, page, site)


@rule(
    "canonical-to-noindex",
    Severity.ERROR,
    PageScope.CONTENT,
    "Its canonical is noindex",
    "Remove noindex from the canonical page, or name another. As it is, both may stay out of search results.",
    needs=[Need.LOOKUPS],
)
def canonical_to_noindex(page: Facts, site: SiteContext) -> str | None:
    return None if page.noindex() else _leads_to(IndexStatus.NOINDEX, page, site)


@rule(
    "canonical-to-redirect",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its canonical redirects",
    "Name the address at which the redirect ends. The canonical votes for one address and the redirect for another.",
    needs=[Need.LOOKUPS],
)
def canonical_to_redirect(page: Facts, site: SiteContext) -> str | None:
    return _leads_to(IndexStatus.REDIRECT, page, site)


@rule(
    "canonical-chain",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its canonical has another canonical",
    "Choose one address to be shown, and name it on every copy and on that page itself.",
    needs=[Need.LOOKUPS],
)
def canonical_chain(page: Facts, site: SiteContext) -> str | None:
    return _leads_to(IndexStatus.COPY, page, site)


@rule(
    "canonical-conflict",
    Severity.WARNING,
    PageScope.CONTENT,
    "Several canonicals disagree",
    "Keep one, in the head or in the Link header. A theme and a plugin often each add their own, and Google is then "
    "likely to use none.",
    needs=[conflicting_canonicals],
)
def canonical_conflict(page: Facts, site: SiteContext) -> str | None:
    urls = conflicting_canonicals.of(page)
    return Message("It names {urls}", urls=listed(urls)) if urls else None


@rule(
    "canonical-outside-head",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its canonical is outside the head",
    "Move it to the top of <head>: Google ignores it anywhere else. If it seems to be there already, an element before "
    "it, such as <img> or <div>, ends the head early.",
    needs=[stray_canonical],
)
def canonical_outside_head(page: Facts, site: SiteContext) -> str | None:
    return Message("The body names {url}", url=url) if (url := stray_canonical.of(page)) else None


@rule(
    "canonical-other-site",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its canonical is on another site",
    "Unless the page is a copy of that site's, name its own address. Such a canonical is often left over from a "
    "staging site or an old domain, and hands the page's place in the results to it.",
)
def canonical_other_site(page: Facts, site: SiteContext) -> str | None:
    if page.canonical is None or site_key(page.canonical) == site_key(page.url):
        return None
    return about([authority_of(page.canonical)], Message("The canonical is {url}", url=page.canonical))


def _leads_to(status: IndexStatus, page: Facts, site: SiteContext) -> str | None:
    canonical = page.canonical
    if canonical is None or canonical == page.url or site.index.status_of(canonical) is not status:
        return None
    return about([canonical], Message("The canonical {url} {fault}", url=canonical, fault=site.index.fault(canonical)))
