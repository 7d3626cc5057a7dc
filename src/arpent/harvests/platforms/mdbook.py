"""mdBook: the table of contents is a page of its own, and in older books part of every page."""

from functools import partial

from arpent.core.responses import Response
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms.listings import pages_at
from arpent.harvests.platforms.literals import literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folder_of, link
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import list_in

NAME = "mdbook"

_CHAPTERS = "ol.chapter a[href]"


def recognise(page: Markup) -> Platform | None:
    frames = page.urls("iframe.sidebar-iframe-outer", "src")
    if not (frames or page.has_comment("generated using mdBook")):
        return None
    root = page.stated_root(literal_after(r"\bpath_to_root\s*=", page.code))
    root = root or (page.stated_root(folder_of(frames[0])) if frames else None)
    home = root or folder_of(page.url)
    chapters = page.linked_pages(_CHAPTERS)
    contents = frames[:1] or (() if chapters else (home + "toc.html",))
    hashed = link(literal_after(r"\bpath_to_searchindex_js\s*=", page.code), page.base)
    indexes = (hashed,) if hashed else (home + "searchindex.js", home + "searchindex.json")
    return Platform(
        NAME,
        root,
        Listing(chapters, tuple(Ask(NAME, url, _read_contents) for url in contents)),
        Listing(asks=tuple(Ask(NAME, url, partial(_read_search_index, home)) for url in indexes)),
        skipped=(at(home, r"(?:print|toc|404)(?:\.html)?$"),),
    )


def _read_contents(response: Response) -> Listing:
    contents = Markup(response)
    # The real file has no scripts, which tells it from a page that a catch-all sends in its place.
    return Listing(contents.linked_pages(_CHAPTERS if contents.has("script, main") else "a[href]"))


def _read_search_index(root: str, response: Response) -> Listing:
    urls = list_in(literal_after(r'"doc_urls"\s*:', response.text()))
    return Listing(pages_at(root, ((url, "") for url in urls)))
