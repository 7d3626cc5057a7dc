"""The pages of an application that keeps its address after the `#`."""

import re

from ada_url import join_url

from arpent.core import limits
from arpent.core.responses import Response
from arpent.core.urls import normalise, origin_of, site_key
from arpent.harvests.locate.hints import DocsLikelihood, rate_address
from arpent.harvests.platforms.markup import Markup
from arpent.html.elements import attribute

_ROUTE = re.compile(r"#(?:!/?|/)([^#/][^#]*)")
# As for paths. A manual may well have a chapter `#/login` or `#/store`.
_NO_DOCUMENTATION = re.compile(
    r"#!?/?(?:blogs?|forums?|careers|log-?out|(?:community|news|press)(?=/.))(?:[/?]|$)", re.I
)


def is_route(url: str) -> bool:
    return _ROUTE.search(url) is not None


def rate_route(url: str) -> DocsLikelihood:
    return rate_address(_as_path(url))


def routes_in(response: Response) -> tuple[str, ...]:
    """Its links to `#/guide` and `#!/guide`. In a vendor's own application, those that promise documentation."""
    if not response.is_html or not (b"#/" in response.body or b"#!" in response.body):
        return ()
    page, found = Markup(response), dict[str, None]()
    for node in page.select('a[href*="#/"], a[href*="#!"]')[: limits.LINKS_PER_PAGE]:
        href = attribute(node, "href")
        address = normalise(href, page.base)
        if address and site_key(address) == site_key(page.url) and (route := _ROUTE.search(join_url(page.base, href))):
            found[address + route[0]] = None
    routes = [url for url in found if len(url) <= limits.URL_LENGTH and not _NO_DOCUMENTATION.search(url)]
    sells = not rate_address(page.url) and any(rate_route(url) == DocsLikelihood.STRONG for url in routes)
    return tuple(filter(rate_route, routes) if sells else routes)


def _as_path(url: str) -> str:
    return f"{origin_of(url)}/{url.partition('#')[2].lstrip('!/')}"
