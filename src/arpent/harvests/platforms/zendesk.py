"""Zendesk Guide: the public API gives every article with its text, even where the pages are behind a challenge."""

import re

from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import host_of, on_origin, origin_of
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms.listings import article, continued, has_list, unreadable
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import link
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import dig, json_in, list_in, text_in

NAME = "zendesk"

LOCALE = r"[a-z]{2,3}(?:[-_](?:[A-Za-z]{2}|[A-Za-z]{4}|\d{3}))?"  # also `fil`, `en-001`, `az-latn`
_SURE_PATH = re.compile(rf"/hc/(?:(?:[a-z]{{2}}|fil)(?:[-_/]|$)|{LOCALE}/(?:articles|sections|categories)/\d)")
_HOME = re.compile(rf"/hc/({LOCALE})(?:/|$)")
_NOT_PAGES = rf"/(?!hc/?$|$|hc/{LOCALE}(?:/?(?:\?|$)|/(?:articles|sections|categories|p)/))"


def recognise(page: Markup) -> Platform | None:
    found = _HOME.match(page.path)
    has_session = "_help_center_session=" in page.headers.get("set-cookie", "")
    is_hosted = _is_zendesk(page.url) and (found or page.path.rstrip("/") in ("", "/hc"))
    if not ((found and _SURE_PATH.match(page.path)) or has_session or is_hosted):  # /hc/faq may be anyone's
        return None
    return Platform(
        NAME,
        f"{page.origin}/hc/{found[1]}/" if found else None,
        lists(page.origin, found[1].lower() if found else ""),
        skipped=(at(page.origin, _NOT_PAGES), r"/articles/[^/]+/(?:comments|subscription|vote)"),
        indexes=(at(page.origin, rf"/hc/{LOCALE}(?:/?(?:\?|$)|/(?:sections|categories)/)"),),
        article_ids=(rf"/hc/({LOCALE})/articles/(\d+)",),
    )


def lists(origin: str, locale: str = "") -> Listing:
    """Asks for the articles and the sitemap. With no locale, the API answers in the help centre's default one."""
    api = f"{origin}/api/v2/help_center/{locale}{'/' * bool(locale)}articles.json?page%5Bsize%5D=100"
    return Listing(asks=(Ask(NAME, api, _read),), sitemaps=(f"{origin}/hc/sitemap.xml",))


def _is_zendesk(url: str) -> bool:
    return host_of(url).endswith(".zendesk.com") and not host_of(url).startswith(("www.", "developer."))


def _on_this_host(href: object, here: str) -> str | None:
    """Moves an address to this host: a help centre's API names either its own domain or zendesk.com."""
    url = link(href or None, here)
    if url and (origin_of(url) == origin_of(here) or _is_zendesk(url) or _is_zendesk(here)):
        return on_origin(origin_of(here), url)
    return None


def _read(response: Response) -> Listing:
    answer, here = json_in(response.body), response.final_url
    if dig(answer, "articles") is None:
        return unreadable(response)
    pages = tuple(
        article(url, text_in(row, "title"), text_in(row, "body"))
        for row in list_in(answer, "articles")
        if not dig(row, "draft") and (url := _on_this_host(dig(row, "html_url"), here))
    )
    # The last page of the cursor form still has a link.
    has_more = dig(answer, "meta", "has_more")
    named = None if has_more is False else dig(answer, "links", "next") or dig(answer, "next_page")
    if following := _on_this_host(named, here):
        return Listing(pages, (continued(Ask(NAME, following, _read), has_list("articles")),))
    lost = Message("{url} has more articles, but no way to them on this host.", url=here)
    return Listing(pages, warning=lost if named or has_more else "")
