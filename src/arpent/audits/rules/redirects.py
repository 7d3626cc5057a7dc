"""Rules about the way in which an address redirects."""

import re

from arpent.audits.context.side_pages import is_login, is_side_page
from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Evidence, Severity
from arpent.audits.rules.rule import PageScope, listed, rule
from arpent.core.messages import Message
from arpent.core.responses import DelayedRefresh, Failure
from arpent.core.urls import path_of, site_key, url_key
from arpent.sites.facts import Facts

# The home page's other names, its versions by language, and the switches that send a visitor back to it.
_OF_THE_HOME = re.compile(
    r"(?:/+[a-z]{2}(?:[-_][a-z]{2,4})?)?(?:/+(?:index|default|home(?:-?page)?|accueil|start(?:seite)?|inicio|main)"
    r"(?:\.\w+)?)?/*|.*/(?:(?:set|switch|change)[-_]?)?(?:lang(?:uage)?|locale|currency)(?:/[\w-]*)?/?",
    re.IGNORECASE,
)


@rule(
    "redirect-loop",
    Severity.ERROR,
    PageScope.PAGE,
    "The redirects never end",
    "Find the two rules that undo each other, often on the final slash, www or HTTPS, and remove one. Browsers give "
    "up on such an address, and Google does after 10 hops.",
)
def redirect_loop(page: Facts, site: SiteContext) -> str | None:
    if page.failure != Failure.REDIRECT_LOOP:
        return None
    return " → ".join([*dict.fromkeys(hop.url for hop in page.redirects), page.final_url])


@rule(
    "redirect-chain",
    Severity.WARNING,
    PageScope.PAGE,
    "It takes several redirects to arrive",
    "Redirect straight to the final address. Each hop delays visitors and crawlers, and Google follows 10 at most.",
)
def redirect_chain(page: Facts, site: SiteContext) -> str | None:
    if len(page.redirects) < 2 or page.failure == Failure.REDIRECT_LOOP or _is_detour(page):
        return None
    path = " → ".join([*(hop.url for hop in page.redirects), page.final_url])
    return Message("{count} hops: {path}", count=len(page.redirects), path=path)


@rule(
    "redirect-temporary",
    Severity.NOTICE,
    PageScope.PAGE,
    "The redirect is temporary",
    "If the move is for good, use 301 or 308. After a 302, 303 or 307, search engines tend to keep showing the old "
    "address.",
)
def redirect_temporary(page: Facts, site: SiteContext) -> str | None:
    # A home page may send each visitor to their own language.
    if not page.redirects or page.status != 200 or site.is_home(page) or page.noindex() or _is_detour(page):
        return None
    if is_side_page(page) or _is_action(page):
        return None
    hop = next((hop for hop in page.redirects if hop.is_temporary), None)
    if hop is None:
        return None
    if isinstance(hop, DelayedRefresh):
        return Message("{url} refreshes after a delay, on the way to {url2}", url=hop.url, url2=page.final_url)
    return Message("{url} answers {status}, on the way to {url2}", url=hop.url, status=hop.status, url2=page.final_url)


@rule(
    "link-to-redirect",
    Severity.NOTICE,
    PageScope.LINKS,
    "Links to an address that has moved",
    "Link to the final address. It saves each visitor a request, and confirms to search engines which one to show.",
    version=2,
)
def link_to_redirect(page: Facts, site: SiteContext) -> str | None:
    urls = [site.index.urls[at] for at in site.links.moved(page)]
    return Evidence(Message("Links to {urls}", urls=listed(urls)), map(url_key, urls)) if urls else None


@rule(
    "redirect-to-home",
    Severity.WARNING,
    PageScope.PAGE,
    "Redirects to the home page",
    "Redirect it to the page that replaces it. If there is none, answer 404 or 410: Google may take a redirect to the "
    "home page for a soft 404, and visitors do not find what they came for.",
)
def redirect_to_home(page: Facts, site: SiteContext) -> str | None:
    if not page.redirects or page.status != 200 or site.is_home(page) or not site.is_home_address(page.final_url):
        return None
    is_temporary_action = page.redirects[0].is_temporary and "?" in page.url
    if (
        is_temporary_action
        or is_side_page(page._replace(in_sitemap=False))
        or _OF_THE_HOME.fullmatch(path_of(page.url))
    ):
        return None
    return Message(
        "{url} answers {status}, on the way to {url2}",
        url=page.url,
        status=page.redirects[0].status,
        url2=page.final_url,
    )


def _is_action(page: Facts) -> bool:
    """Tells whether its query sets a currency or a language, and the visitor is sent back."""
    return "?" in page.url and page.url.partition("?")[0] == page.final_url.partition("?")[0]


def _is_detour(page: Facts) -> bool:
    """Tells whether it redirects to set a cookie, to log in or out of the site, so that no page has moved."""
    leaves = site_key(page.final_url) != site_key(page.url)
    return leaves or page.final_url == page.url or is_login(page.final_url)
