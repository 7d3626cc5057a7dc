"""Confluence: the REST API gives a public space's pages with their text."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import quote, unquote

from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import host_of, origin_of, path_of
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms.listings import article, continued, has_list, unreadable
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import link
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import dig, json_in, list_in, text_in

NAME = "confluence"

_CONTEXT = re.compile(r"(.*?)/(?:(?:display|spaces|pages)/|[\w-]+\.action|$)")
_SPACE = re.compile(r"/(?:display|spaces)/([^/?.]+)(?:[/?]|$)|[?&](?:spaceKey|key)=([^&]+)")
_API_PATH = re.compile(r"/(?:rest|api/v2)/.*")
_AS_HTML = "?body-format=view"
_NOT_PAGES = (
    r"(?!pages/viewpage\.action)[^?]*\.action",
    r"(?:label|download|plugins|rest|api|people|users|exportword|s|x)/|(?:display|spaces)/(?:~|%7[Ee])",
    r"spaces/[^/]+/(?:blog|history|pages/edit)|display/[^/]+/\d{4}/\d\d/",
    r".*[?&](?:pageVersion|focusedCommentId|showComments|preview)=",
)


def recognise(page: Markup) -> Platform | None:
    is_cloud = host_of(page.url).endswith(".atlassian.net") and (page.path + "/").startswith("/wiki/")
    marks = 'meta[name="confluence-request-time"], meta[name="confluence-base-url"], body#com-atlassian-confluence'
    if not (is_cloud or "x-confluence-request-time" in page.headers or page.has(marks)):
        return None
    base = page.origin + ("/wiki" if is_cloud else _context_path(page))
    found = _SPACE.search(page.url.removeprefix(base))
    space = page.meta("confluence-space-key") or page.meta("ajs-space-key") or (found and unquote(found[1] or found[2]))
    skipped = [*_NOT_PAGES]
    if space:
        key = re.escape(quote(space))
        skipped += [rf"(?:display|spaces)/(?!(?i:{key})(?:[/?]|$))", rf".*[?&]spaceKey=(?!(?i:{key})(?:&|$))"]
    return Platform(
        NAME,
        base + "/",
        Listing(asks=_first_asks(base, space, is_cloud=is_cloud)),
        skipped=tuple(at(base + "/", pattern) for pattern in skipped),
        indexes=(at(base, r"/?$|/(?:display|spaces)/[^/]+(?:/pages)?/?(?:\?|$)"),),
        article_ids=(r"/spaces/[^/]+/pages/(\d+)", r"[?&]pageId=(\d+)"),
    )


def _context_path(page: Markup) -> str:
    stated = [page.meta("confluence-context-path"), page.meta("ajs-context-path")]
    if url := link(page.meta("confluence-base-url") or None, page.url):
        stated.append(path_of(url))
    for path in stated:
        if path is not None and (page.path + "/").startswith(path.rstrip("/") + "/"):
            return path.rstrip("/")
    found = _CONTEXT.match(page.path)
    return found[1] if found else page.path


def _first_asks(base: str, space: str | None, *, is_cloud: bool) -> tuple[Ask, ...]:
    """Asks version 2 of the API on Cloud, version 1 on Data Center, and both for another domain's /wiki."""
    asks = []
    if base.endswith("/wiki"):
        chosen = f"keys={quote(space, safe='')}" if space else "status=current"
        asks.append(Ask(NAME, f"{base}/api/v2/spaces?{chosen}&limit=250", partial(_read_spaces, base, _cloud_pages)))
    if space and not is_cloud:
        asks.append(Ask(NAME, _server_pages(base, {"key": space}), partial(_read_pages, base)))
    elif not is_cloud:
        url = f"{base}/rest/api/space?type=global&limit=100"
        asks.append(Ask(NAME, url, partial(_read_spaces, base, _server_pages)))
    return tuple(asks)


def _server_pages(base: str, space: object) -> str:
    key = quote(text_in(space, "key"), safe="")
    return f"{base}/rest/api/content?spaceKey={key}&type=page&limit=50&expand=body.view"


def _cloud_pages(base: str, space: object) -> str:
    return f"{base}/api/v2/spaces/{_id(space)}/pages?status=current&limit=250"


def _id(row: object) -> str:
    found = dig(row, "id")
    return quote(str(found) if isinstance(found, int) else text_in(found), safe="")


def _under(base: str, path: str) -> str | None:
    """Resolves a path from the API, which opens with a slash yet comes after the context path."""
    url = link(base + path if path.startswith("/") else path or None, base + "/")
    return url if url and origin_of(url) == origin_of(base + "/") else None


def _later(url: str | None, read: Callable[[Response], Listing]) -> tuple[Ask, ...]:
    return (continued(Ask(NAME, url, read), has_list("results")),) if url else ()


def _rest(base: str, response: Response, answer: object, read: Callable[[Response], Listing]) -> Listing:
    """Gives the request for the list's next part, if it has one."""
    path = text_in(answer, "_links", "next")
    url = _under(base, found[0] if (found := _API_PATH.search(path)) else path)
    lost = Message("{url} has more results, but no way to them on this host.", url=response.final_url)
    return Listing(asks=_later(url, read), warning=lost if path and not url else "")


def _read_spaces(base: str, pages_of: Callable[[str, object], str], response: Response) -> Listing:
    answer = json_in(response.body)
    if not answer:
        return unreadable(response)
    rest = _rest(base, response, answer, partial(_read_spaces, base, pages_of))
    spaces = [row for row in list_in(answer, "results") if text_in(row, "key") and dig(row, "status") != "archived"]
    shared = [row for row in spaces if not text_in(row, "key").startswith("~") or "?keys=" in response.url]
    asks = (ask for row in shared for ask in _later(link(pages_of(base, row), base), partial(_read_pages, base)))
    return replace(rest, asks=(*asks, *rest.asks))


def _read_pages(base: str, response: Response) -> Listing:
    answer = json_in(response.body)
    if not answer:
        return unreadable(response)
    pages = []
    for row in list_in(answer, "results"):
        if url := _under(base, text_in(row, "_links", "webui")):
            page = _article(url, row)
            # Version 2 gives a page's HTML only to a request for that page.
            source = "/api/v2/" in response.url and link(f"{base}/api/v2/pages/{_id(row)}{_AS_HTML}", base)
            pages.append(replace(page, sources=(source, url)) if source and _id(row) else page)
    return replace(_rest(base, response, answer, partial(_read_pages, base)), pages=tuple(pages))


def _article(url: str, row: object) -> ListedPage:
    return article(url, text_in(row, "title"), text_in(row, "body", "view", "value"))


def cloud_page(response: Response, url: str) -> ListedPage | None:
    """Gives the page at `url` with its text, if the response is Confluence Cloud's answer for one page."""
    if not response.url.endswith(_AS_HTML):
        return None
    page = _article(url, json_in(response.body))
    return page if page.html else None
