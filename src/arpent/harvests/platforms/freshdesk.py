"""Freshdesk's portal: a sitemap under `/support/`, beside forums and tickets. Its API needs a key."""

import re

from arpent.core.urls import host_of
from arpent.harvests.models.manifests import ListedPage, Listing
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.platform import LOCALE, Platform, at

_PORTAL = re.compile(rf"(?:/{LOCALE})?/support/")
_SUPPORT = rf"(?:/{LOCALE})?/support"


def recognise(page: Markup) -> Platform | None:
    portal = _PORTAL.match(page.path)
    place = page.path[portal.end() :] if portal else ""
    sent_home = place == "home" and any(hop.url == page.origin + "/" for hop in page.response.redirects)
    is_solution = re.match(r"solutions/(?:articles|folders)/\d", place)
    is_hosted = portal and host_of(page.url).endswith(".freshdesk.com")
    if not (sent_home or is_solution or is_hosted or "x-fw-ratelimiting-managed" in page.headers):
        return None
    root = page.origin + (portal[0] if portal else "/support/")
    return Platform(
        "freshdesk",
        root if portal else None,
        Listing(
            pages=(ListedPage(root + "solutions", guessed=True),), sitemaps=(page.origin + "/support/sitemap.xml",)
        ),
        skipped=(at(page.origin, rf"{_SUPPORT}/(?!home|solutions|articles/\d|$)"), r"/thumbs_(?:up|down)"),
        indexes=(at(page.origin, rf"{_SUPPORT}/(?!(?:solutions/)?articles/)"),),
        article_ids=(rf"(?:/({LOCALE}))?/support/(?:solutions/)?articles/(\d+)",),
    )
