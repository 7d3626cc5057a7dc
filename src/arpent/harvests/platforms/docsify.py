"""Docsify: one empty page draws Markdown files, which its sidebar names."""

import posixpath
import re
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote, unquote

from arpent.core.responses import Response
from arpent.core.urls import path_of
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms.listings import lines_in, links_in, markdown_in, union
from arpent.harvests.platforms.literals import literals_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import as_folder, link
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.values import dict_in, text_in

NAME = "docsify"
ALIASES = 200

_FILE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf|zip|gz|json|ya?ml|xml|txt|js|css|mp4)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _DocsifySite:
    root: str
    settings: dict[str, object]

    def menu(self, setting: str, default: str) -> str:
        return text_in(self.settings, setting).lstrip("/") or (default if self.settings.get(setting) else "")

    def file(self, route: str) -> str | None:
        """Gives the address of a route's text."""
        path = self._aliased(route)
        ending = text_in(self.settings, "ext") or ".md"
        if not path.endswith((ending, ".html")):
            path += f"README{ending}" if path.endswith("/") else ending
        if path == f"/README{ending}":
            path = text_in(self.settings, "homepage") or path
        base = link((text_in(self.settings, "basePath") or ".").rstrip("/") + "/", self.root)
        return link(path if re.match("(?:https?:)?//", path) else "./" + path.lstrip("/"), base or self.root)

    def page(self, route: str, title: str = "", guessed: bool = False) -> tuple[ListedPage, ...]:
        mark = "" if self.settings.get("routerMode") == "history" else "#/"
        source = self.file(route)
        url = self.root + (mark + quote(route[1:], errors="replace") if route != "/" else "")
        return (ListedPage(url, title, (source,), guessed=guessed),) if source else ()

    def ask(self, route: str, is_menu: bool) -> tuple[Ask, ...]:
        url = self.file(route)
        return (Ask(NAME, url, partial(_read, self, route, is_menu)),) if url else ()

    def _aliased(self, route: str) -> str:
        """Applies the site's aliases. They are regular expressions, never run: only one wildcard is understood."""
        for pattern, target in list(dict_in(self.settings, "alias").items())[:ALIASES]:
            start, *ends = re.split(r"\(?\.[*+]\??\)?", pattern.replace("\\", ""), maxsplit=1)
            end = "".join(ends)
            fits = route.startswith(start) and route[len(start) :].endswith(end) if ends else route == start
            if fits and text_in(target):
                return text_in(target).replace("$1", route[len(start) : len(route) - len(end)], 1)
        return route


def recognise(page: Markup) -> Platform | None:
    given = [value for value in literals_after(r"\$docsify\s*=(?!=)", page.code) if isinstance(value, dict)]
    loaded = any("docsify" in path_of(url) for url in page.script_urls)
    if not (given and loaded) and not ((given or loaded) and page.is_short):
        return None
    # Settings in a script of their own are not seen, and most sites have a sidebar.
    settings = given[0] if given else {"loadSidebar": True}
    root = page.origin + "/" if settings.get("routerMode") == "history" else as_folder(page.url)
    site = _DocsifySite(root, settings)
    menus = (site.menu("loadSidebar", "_sidebar.md"), site.menu("loadNavbar", "_navbar.md"))
    asks = [ask for name in menus if name for ask in site.ask(f"/{name}", is_menu=True)]
    return Platform(NAME, root, Listing(site.page("/"), (*asks, *site.ask("/", is_menu=False))))


def _route(href: str, folder: str) -> str | None:
    path = unquote(re.split(r"[?#]", href.removeprefix("#") if href.startswith("#/") else href)[0])
    if not path or re.match(r"[\w+.-]+:|//", path) or _FILE.search(path):
        return None
    route = posixpath.normpath(posixpath.join(folder, path)).rstrip("/") + "/" * path.endswith(("/", "."))
    return re.sub(r"(?:(?<=/)README)?(?:\.md)?$", "", route, count=1) or "/"


def _read(site: _DocsifySite, route: str, is_menu: bool, response: Response) -> Listing:
    folder = posixpath.dirname(route) if site.settings.get("relativePath") else "/"
    sidebar = site.menu("loadSidebar", "_sidebar.md")
    text = (
        re.sub(r"<!--.*?(?:-->|\Z)", "", markdown_in(response), flags=re.DOTALL) if is_menu else markdown_in(response)
    )
    pages: list[ListedPage] = []
    asks: list[Ask] = []
    for line, is_prose in lines_in(text):
        for title, href, options in links_in(line) if is_prose else ():
            if ":ignore" in options or ":include" in options or (found := _route(href, folder)) is None:
                continue
            pages += site.page(found, title if is_menu else "", guessed=not is_menu)
            # Any folder may have a sidebar of its own. With none at all, only the pages lead to one another.
            asks += site.ask(posixpath.join(posixpath.dirname(found), sidebar) if sidebar else found, bool(sidebar))
    return union(Listing(tuple(pages), tuple(asks)))
