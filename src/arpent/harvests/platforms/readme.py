"""ReadMe: llms.txt, and the sidebar and API description that each page carries as JSON."""

import re
from collections.abc import Iterator
from dataclasses import replace

from arpent.harvests.models.manifests import ListedPage, Listing
from arpent.harvests.platforms import llms, openapi
from arpent.harvests.platforms.listings import pages_at
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import dict_in, dig, json_in, nodes_in, text_in

_MARKS = 'meta[name="readme-deploy"], meta[name="readme-subdomain"], meta[name="readme-version"], script#ssr-props'
_SECTION = re.compile(r"(.*?/)(docs|reference|page|recipes|changelog|discuss)(?:/|$)")
_NOT_PAGES = r"(?:v\d[^/]*/)?(?:discuss|login|logout|edit|search|suggested-edits)(?:[/?]|$)"
_SIDEBAR_FOLDERS = {"docs": "docs", "refs": "reference", "reference": "reference"}


def recognise(page: Markup) -> Platform | None:
    if not page.has(_MARKS):
        return None
    found = _SECTION.match(page.path)
    root = page.origin + (found[1] if found else "/") if found or page.path == "/" else None
    home = root or page.origin + "/"
    props = json_in(page.attribute("script#ssr-props", "data-initial-props") or page.text("script#ssr-props"))
    schema = dict_in(props, "document", "api", "schema") or dict_in(props, "oasDefinition")
    text = text_in(props, "doc", "body")
    own = [ListedPage(page.url, text_in(props, "doc", "title"), markdown=text)] if text and page.is_short else []
    listing = Listing(
        pages=(*own, *_sidebar_pages(props, home, found[2] if found else "docs")),
        asks=tuple(llms.ask(place + "llms.txt", root) for place in dict.fromkeys((home, page.origin + "/"))),
        sitemaps=(home + "sitemap.xml",),
        descriptions=openapi.described(schema, page.url, page.url),
    )
    return Platform("readme", root, listing, skipped=(at(home, _NOT_PAGES),))


def _sidebar_pages(props: object, root: str, section: str) -> Iterator[ListedPage]:
    """Guesses the sidebar's pages, since ReadMe does not document its shape and often changes it."""
    sidebars = [(folder, dig(props, "sidebars", key)) for key, folder in _SIDEBAR_FOLDERS.items()]
    for folder, categories in [*sidebars, (section, dig(props, "sidebar"))]:
        entries = (
            (f"./{folder}/{text_in(node, 'slug')}", node.get("title"))
            for category in nodes_in(categories)
            for node in nodes_in(category.get("pages"), "pages", "children")
            if text_in(node, "slug") and not node.get("hidden") and node.get("type") != "link"
        )
        yield from (replace(page, guessed=True) for page in pages_at(root, entries))
