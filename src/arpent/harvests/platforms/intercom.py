"""Intercom's help centre: a flat sitemap in all its languages. Its API needs a token."""

import re

from arpent.core.urls import host_of
from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.platform import LOCALE, Platform, at

_PLACE = re.compile(rf"(.*?/)({LOCALE})(?:/?$|/(?:articles|collections)/)")


def recognise(page: Markup) -> Platform | None:
    is_shared = host_of(page.url) == "intercom.help"
    if not (is_shared or "x-intercom-version" in page.headers):
        return None
    found = _PLACE.match(page.path)
    # On the shared host, the first folder is the customer.
    tenant = "/".join(page.path.split("/")[:2]).rstrip("/") + "/" if is_shared else "/"
    home = page.origin + (found[1] if found else tenant)
    return Platform(
        "intercom",
        f"{home}{found[2]}/" if found else home if is_shared else None,
        Listing(sitemaps=(home + "sitemap.xml",)),
        skipped=(at(home, rf"(?:{LOCALE}/?)?(?:\?(?:.*&)?q=|(?:search|tickets-portal|login)(?:[/?]|$))"),),
        indexes=(at(home, rf"(?:{LOCALE}/?)?(?:$|collections/)"),),
        article_ids=(rf"(?:/({LOCALE}))?/articles/(\d+)",),
    )
