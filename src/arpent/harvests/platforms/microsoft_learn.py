"""Microsoft Learn: each page names its table of contents, which also points into other products."""

import re
from functools import partial

from arpent.core.responses import Response
from arpent.core.urls import path_of
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms.listings import pages_at, unreadable
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folder_of, link
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.values import json_in, list_in, nodes_in, text_in

NAME = "microsoft-learn"

_LOCALE = re.compile(r"/[a-z]{2}-[a-z]{2}(?=/)", re.IGNORECASE)


def recognise(page: Markup) -> Platform | None:
    contents = link(page.meta("toc_rel") or None, page.base)
    if contents is None:
        return None
    root = folder_of(contents if page.url.startswith(folder_of(contents)) else page.url)
    listing = Listing(asks=(Ask(NAME, contents, partial(_read, root)),))
    # The query chooses a version or a menu, and the page stays the same.
    return Platform(NAME, root, listing, article_ids=(r"^https?://[^/]+(/[^?]*?)/?(?:\?|$)",))


def _href(href: str, locale: str) -> str | None:
    path, _, query = href.partition("#")[0].partition("?")
    if path.startswith("/") and not path.startswith("//") and not _LOCALE.match(path):
        path = locale + path
    view = "&".join(part for part in query.split("&") if part.startswith("view="))
    return (f"{path}?{view}" if view else path) if path else None


def _read(root: str, response: Response) -> Listing:
    nodes = list(nodes_in(list_in(json_in(response.body), "items"), "children", "items"))
    if not nodes:
        return unreadable(response)
    locale = found[0] if (found := _LOCALE.match(path_of(root))) else ""
    entries = ((_href(text_in(node, "href"), locale), node.get("toc_title")) for node in nodes)
    pages = pages_at(response.final_url, entries)
    return Listing(tuple(page for page in pages if (page.url.partition("?")[0] + "/").startswith(root)))
