"""Rules about how a page answered."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import PageScope, rule
from arpent.core.messages import Message
from arpent.core.responses import Failure
from arpent.sites.facts import Facts


@rule(
    "error",
    Severity.ERROR,
    PageScope.PAGE,
    "The page fails or is missing",
    "Restore the page, or redirect it to its closest replacement. If it is gone for good, remove it from the sitemap "
    "and from the links that lead to it.",
)
def error(page: Facts, site: SiteContext) -> str | None:
    if not page.is_error:
        return None
    evidence = Message("No answer: {detail}", detail=page.detail) if page.failure else f"HTTP {page.status}"
    if linking := site.links.linking_to(page):
        return Message("{answer}; linked from {pages}", answer=evidence, pages=linking)
    return Message("{answer}; listed in the sitemap", answer=evidence) if page.in_sitemap else evidence


@rule(
    "robots-blocked",
    Severity.WARNING,
    PageScope.PAGE,
    "robots.txt forbids the page",
    "If the page should be found, allow it in robots.txt. If not, keep it out of the sitemap. A blocked address can "
    "still be indexed, without its content; to prevent that, allow it and give it noindex.",
)
def robots_blocked(page: Facts, site: SiteContext) -> str | None:
    if page.failure != Failure.ROBOTS:
        return None
    return Message("{url} was not requested: {detail}", url=page.final_url, detail=page.detail)


@rule(
    "redirect",
    Severity.NOTICE,
    PageScope.PAGE,
    "The address redirects",
    "Point links and the sitemap at the final address. Use 301 or 308 for a lasting move, in a single hop.",
)
def redirect(page: Facts, site: SiteContext) -> str | None:
    if page.redirects:
        statuses = ", ".join("refresh" if hop.status < 300 else str(hop.status) for hop in page.redirects)
        return Message("To {target}", target=f"{page.final_url} ({statuses})")
    is_redirect = 300 <= page.status < 400
    return Message("HTTP {status}, with no address to follow", status=page.status) if is_redirect else None
