"""A page and its Markdown twin."""

import re
from urllib.parse import unquote

from arpent.core.urls import fold_escapes, path_of, site_key, without_tracking
from arpent.harvests.models.manifests import ListedPage

_TWIN = re.compile(r"(?:(?<=/)index(?:\.html?)?)?\.mdx?$")
_ENDING = re.compile(r"(?:/index)?(?:\.html?)?(?:\.mdx?)?/?$")


def page_behind(url: str, title: str = "") -> ListedPage:
    """Gives the page that a link names, which is `a` when the link is to `a.md`."""
    address, _, query = url.partition("?")
    if not _TWIN.search(path_of(url)):
        return ListedPage(url, title)
    # On GitBook, `ask` turns the request into a query to a model.
    kept = "&".join(part for part in query.split("&") if part and part.partition("=")[0] != "ask")
    suffix = f"?{kept}" if kept else ""
    page = _TWIN.sub("", address) + suffix
    return ListedPage(page, title, sources=(address + suffix, page))


def twin_key(url: str) -> str:
    """Gives one key for `a`, `a/`, `a.html`, `a/index.html` and their Markdown twins. A hash route stays in it."""
    address, _, route = url.partition("#")
    query = fold_escapes(without_tracking(address)).partition("?")[2]
    key = site_key(address) + _ENDING.sub("", unquote(path_of(address)), count=1)
    return key + (f"?{query}" if query else "") + (f"#{fold_escapes(route)}" if route.strip("/") else "")
