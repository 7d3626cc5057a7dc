"""DocFX: a table of contents for each section, as JSON and, in older builds, only as HTML."""

import re
from collections.abc import Iterable
from functools import partial

from arpent.core.responses import Response
from arpent.core.urls import origin_of
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms.listings import pages_at, union, unreadable
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folder_of, link
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.values import json_in, list_in, nodes_in

NAME = "docfx"

_CONTENTS = r"(?i)/toc\.(?:html|json)$"


def recognise(page: Markup) -> Platform | None:
    section, top = page.meta("docfx:tocrel"), page.meta("docfx:navrel")
    if section is None and top is None:
        return None
    top_url, section_url = link(top or None, page.base), link(section or None, page.base)
    root = page.stated_root(page.meta("docfx:rel")) or (page.stated_root(folder_of(top_url)) if top_url else None)
    listing = union(_asks([top_url], is_top=True), _asks([section_url]))
    return Platform(NAME, root, listing, skipped=(_CONTENTS,))


def _asks(urls: Iterable[str | None], is_top: bool = False) -> Listing:
    stems = dict.fromkeys(re.sub(r"\.(?:html|json)$", "", url) for url in urls if url)
    forms = ((".json", _read_json), (".html", _read_html))
    return Listing(asks=tuple(Ask(NAME, stem + end, partial(read, is_top)) for stem in stems for end, read in forms))


def _listing(here: str, is_top: bool, entries: tuple[ListedPage, ...]) -> Listing:
    own = [page for page in entries if origin_of(page.url) == origin_of(here)]
    pages = tuple(page for page in own if not re.search(_CONTENTS, page.url))
    sections = [page.url for page in own if re.search(_CONTENTS, page.url)]
    if is_top:
        # The top table may name only the first page of each section.
        named = {folder_of(url) for url in (here, *sections)}
        sections += [folder_of(page.url) + "toc.html" for page in pages if folder_of(page.url) not in named]
    return Listing(pages, _asks(sections).asks)


def _read_json(is_top: bool, response: Response) -> Listing:
    contents = json_in(response.body)
    nodes = list(nodes_in(list_in(contents) or list_in(contents, "items"), "items"))
    entries = ((node.get(key) or None, node.get("name")) for node in nodes for key in ("topicHref", "href", "tocHref"))
    return (
        _listing(response.final_url, is_top, pages_at(response.final_url, entries)) if nodes else unreadable(response)
    )


def _read_html(is_top: bool, response: Response) -> Listing:
    contents = Markup(response)
    # A catch-all answers with a whole page, whose links would be resolved against the wrong folder.
    if contents.has('meta[name^="docfx:"], meta[property^="docfx:"], main'):
        return Listing()
    sections = tuple(ListedPage(url) for url in contents.urls('a[name$="toc.html" i]', "name"))
    return _listing(response.final_url, is_top, contents.linked_pages() + sections)
