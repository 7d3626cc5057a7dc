"""MkDocs, Material for MkDocs and Zensical: the search index names every page."""

import re
from functools import partial

from arpent.core.responses import Response
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms.listings import pages_at, unreadable
from arpent.harvests.platforms.literals import literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folders_above
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import dig, json_in, list_in

NAME = "mkdocs"
INDEX = "search/search_index.json"

_NOT_PAGES = r"(?:404|search)\.html|print_page\b|blog(?:/|$)"


def recognise(page: Markup) -> Platform | None:
    base = dig(json_in(page.text("script#__config")), "base")
    stock_base = literal_after(r"\b(?:var|const|let)\s+base_url\s*=", page.code)
    is_zensical = page.made_by("zensical")
    # Many an application has a `base_url`, but not one made of dots.
    climbs = isinstance(stock_base, str) and re.fullmatch(r"\.\.?(?:/\.\.)*/?", stock_base)
    if not (is_zensical or base or climbs or page.made_by("mkdocs") or page.has_comment("MkDocs version")):
        return None
    root = page.stated_root(stock_base if base is None else base)
    places = (root,) if root else folders_above(page.url)
    first, second = ("search.json", INDEX) if is_zensical else (INDEX, "search/search_index.js")
    return Platform(
        "zensical" if is_zensical else NAME,
        root,
        Listing(asks=tuple(ask(place, first) for place in places)),
        Listing(asks=tuple(ask(place, second) for place in places)),
        skipped=(at(root, _NOT_PAGES),) if root else (),
    )


def ask(root: str, name: str = INDEX) -> Ask:
    return Ask(NAME, root + name, partial(_read, root))


def _read(root: str, response: Response) -> Listing:
    index = json_in(response.body) or literal_after(r"\A\s*var __index\s*=", response.text())
    entries = list_in(index, "docs") or list_in(index, "items")
    pages = pages_at(root, ((dig(entry, "location"), dig(entry, "title")) for entry in entries))
    return Listing(pages) if pages else unreadable(response)
