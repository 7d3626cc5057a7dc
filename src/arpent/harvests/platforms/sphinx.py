"""Sphinx: the inventory names every page with its address, and the search index names them without."""

import re
import zlib
from functools import partial
from urllib.parse import quote

from arpent.core.limits import MANIFEST_BYTES
from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms.listings import pages_at
from arpent.harvests.platforms.literals import literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import link
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import list_in, text_in

NAME = "sphinx"

_SCRIPTS = r"_static/(?:documentation_options|doctools|sphinx_highlight)\.js"
_NOT_PAGES = (
    r"_(?:sources|modules|static|images|downloads)/"
    r"|(?:genindex(?:-[^/.]+)?|\w+-modindex|http-routingtable|search|404)(?:\.html|/|/index\.html)?(?:\?|$)"
)
# Name, which may hold spaces; role; priority; address, which may be empty; title.
_PAGE_ROW = re.compile(r"^([^\n]+?) std:doc -?\d++ (\S*+) ([^\n]*+)", re.MULTILINE)


def recognise(page: Markup) -> Platform | None:
    stated = page.attribute("html[data-content_root]", "data-content_root")
    if stated is None and not any(re.search(_SCRIPTS, url) for url in page.script_urls):
        return None
    if stated is None:
        stated = page.attribute("script[data-url_root]", "data-url_root")
    # An old root page gives `#` as the way to the root.
    root = page.stated_root("./" if stated == "#" else stated) or page.folder_holding("_static/")
    return manual_at(NAME, root, page) if root else Platform(NAME)


def manual_at(name: str, root: str, page: Markup) -> Platform:
    return Platform(
        name,
        root,
        Listing(asks=(Ask(NAME, root + "objects.inv", partial(_read_inventory, root)),)),
        Listing(asks=(Ask(NAME, root + "searchindex.js", partial(_read_search_index, root, _suffixes(root, page))),)),
        skipped=(at(root, _NOT_PAGES),),
    )


def _suffixes(root: str, page: Markup) -> tuple[str, ...]:
    """Tells how the builder ends a page's address, from the page's own links. Gives both ways when in doubt."""
    own = [url for url in page.urls("link[rel=search], link[rel=index], link[rel=next], a") if url.startswith(root)]
    if any(url.endswith(".html") for url in (page.url, *own)):
        return (".html",)
    return ("/", ".html") if any(url != root and url.endswith("/") for url in (page.url, *own)) else (".html", "/")


def _read_inventory(root: str, response: Response) -> Listing:
    parts = response.body.split(b"\n", 4)
    if len(parts) < 5 or parts[0].rstrip() != b"# Sphinx inventory version 2":
        return Listing()
    damaged = Message("{url} is damaged or too large.", url=response.final_url)
    stream = zlib.decompressobj()
    try:
        rows = stream.decompress(parts[4], MANIFEST_BYTES).decode(errors="replace")
    except zlib.error:
        return Listing(warning=damaged)
    entries = (
        (address[:-1] + name if address.endswith("$") else address, name if title == "-" else title)
        for name, address, title in _PAGE_ROW.findall(rows if stream.eof else rows.rpartition("\n")[0])
    )
    return Listing(pages_at(root, entries), warning="" if stream.eof else damaged)


def _read_search_index(root: str, suffixes: tuple[str, ...], response: Response) -> Listing:
    script = response.text()
    if not script.lstrip().startswith("Search.setIndex("):
        return Listing()
    # The rest of the index is many times larger than these two lists.
    names, titles = (
        list_in(literal_after(rf'[{{,]\s*"?{key}"?:\s*(?=\[(?!\d))', script)) for key in ("docnames", "titles")
    )
    pages = []
    for name, title in zip(names, titles if len(titles) == len(names) else [""] * len(names), strict=True):
        if not text_in(name):
            continue
        hrefs = (re.sub(r"(?<=/)index/$", "", f"./{quote(text_in(name))}{suffix}") for suffix in suffixes)
        urls = tuple(filter(None, (link(href, root) for href in hrefs)))
        if urls:
            pages.append(ListedPage(urls[0], text_in(title), sources=urls if len(urls) > 1 else ()))
    return Listing(tuple(pages))
