"""Mintlify: the sitemap and llms.txt, else the navigation in the project's settings."""

import re
from collections.abc import Iterator
from functools import partial

from arpent.core.responses import Response
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms import llms, openapi
from arpent.harvests.platforms.listings import pages_at, unreadable
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folder_of, folders_above, link
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.values import dig, json_in, list_in, nodes_in, text_in

NAME = "mintlify"

_ASSETS = r"/(?:_mintlify|mintlify-assets)/"
_DIVISIONS = ("languages", "versions", "products", "tabs", "dropdowns", "anchors", "menu", "groups", "pages")
_OPERATION = re.compile(r"(?:^|\s)(?:GET|PUT|POST|PATCH|DELETE|HEAD|OPTIONS|WEBHOOK)\s", re.IGNORECASE)


def recognise(page: Markup) -> Platform | None:
    marked = "x-mintlify-client-version" in page.headers or "x-llms-txt" in page.headers
    if not (marked or page.made_by("mintlify") or any(re.search(_ASSETS, url) for url in page.assets)):
        return None
    lists = llms.advertised(page) if "x-llms-txt" in page.headers or "link" in page.headers else ()
    root = folder_of(lists[0]).removesuffix(".well-known/") if lists else None
    places = (root,) if root else folders_above(page.url)[:2]
    return Platform(
        NAME,
        root,
        Listing(
            asks=tuple(llms.ask(place + "llms.txt", root) for place in places),
            sitemaps=tuple(place + "sitemap.xml" for place in places),
        ),
        Listing(asks=tuple(ask for place in places for ask in settings(place))),
        skipped=(_ASSETS, "/_llms/"),
    )


def settings(root: str) -> tuple[Ask, ...]:
    return tuple(Ask(NAME, root + name, partial(_read, root)) for name in ("docs.json", "mint.json"))


def _current(versions: list[object]) -> object:
    return next((version for version in versions if dig(version, "default")), versions[0])


def _divisions(config: object) -> Iterator[dict[str, object]]:
    """Gives the parts of the navigation that belong to the current version."""
    # mint.json names its versions at the top and marks groups with them; docs.json nests groups in versions.
    named = [text_in(version) or text_in(version, "name") for version in list_in(config, "versions")]
    old = set(named[1:])
    for node in nodes_in(dig(config, "navigation"), *_DIVISIONS):
        if text_in(node, "version") in old - {""}:
            node.clear()
        if versions := list_in(node, "versions"):
            node["versions"] = [_current(versions)]
        yield node


def _read(root: str, response: Response) -> Listing:
    config = json_in(response.body)
    if dig(config, "navigation") is None:
        return unreadable(response)
    paths: list[str] = []
    sources = [dig(config, "openapi"), dig(config, "api", "openapi")]
    for node in _divisions(config):
        paths += (text_in(entry) for entry in (node.get("root"), *list_in(node, "pages")))
        sources.append(node.get("openapi"))
    files = (text_in(one) or text_in(one, "source") for given in sources for one in list_in(given) or [given])
    urls = dict.fromkeys(link(name.lstrip("/") or None, root) for name in files)
    hrefs = (
        "./" + re.sub(r"(?:^|/)index$", "", re.sub(r"\.mdx?$", "", path.lstrip("/")))
        for path in paths
        if path and "://" not in path and not _OPERATION.search(path)
    )
    return Listing(pages_at(root, ((href, "") for href in hrefs)), tuple(openapi.ask(url) for url in urls if url))
