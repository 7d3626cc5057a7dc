"""VitePress: the sidebar gives exact addresses, and the hash map every page under a lossy name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from urllib.parse import unquote

from arpent.core.responses import Response
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms.listings import unreadable
from arpent.harvests.platforms.literals import literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folders_above, link
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import dict_in, dig, json_in, text_in

NAME = "vitepress"
METADATA = r"assets/chunks/metadata\.[\w-]+\.js"
UNDERSCORES = 3  # beyond these, only the readings in which folders have no underscore are tried
FOLDERS = 8


@dataclass(frozen=True, slots=True)
class _VitePressSite:
    root: str
    linked: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = (".html", "")

    def page(self, path: str, title: str = "", guessed: bool = False) -> Iterator[ListedPage]:
        stem = re.sub(r"(?:(?<=/)index)?(?:\.md|\.html)?$", "", "./" + path.partition("#")[0].lstrip("/"), count=1)
        endings = ("",) if stem.endswith("/") else self.suffixes
        urls = tuple(filter(None, (link(stem + ending, self.root) for ending in endings)))
        if urls:
            yield ListedPage(urls[0], title, urls if len(urls) > 1 else (), guessed=guessed)

    def key(self, url: str) -> str:
        """Gives the name that the hash map has for the page."""
        path = unquote(url.removeprefix(self.root)).removesuffix(".html")
        return (path + "index" if path[-1:] in ("", "/") else path).replace("/", "_").lower() + ".md"


def recognise(page: Markup) -> Platform | None:
    if not (page.made_by("vitepress") or any(url.endswith("/vp-icons.css") for url in page.assets)):
        return None
    settings = _settings(page.code)
    root = page.folder_holding(rf"vp-icons\.css|assets/app\.|{METADATA}")
    base = text_in(settings, "base")
    root = root or (page.stated_root(base) if base.startswith("/") else None)
    linked = (page.url, *page.urls("a[href]"))
    sites = [_VitePressSite(place, linked) for place in ((root,) if root else folders_above(page.url))]
    hashes = _hashes(page.code)
    chunks = (url for url in page.script_urls if re.search(METADATA, url))
    asks = [Ask(NAME, url, partial(_read_metadata, sites[0])) for url in chunks]
    if not hashes and not asks:
        asks = [Ask(NAME, site.root + "hashmap.json", partial(_read_hash_map, site, settings)) for site in sites]
    listing = Listing(_pages(sites[0], settings, hashes), tuple(asks))
    return Platform(NAME, root, listing, skipped=(at(sites[0].root, r"404(?:\.html)?$"),))


def ask(root: str) -> Ask:
    return Ask(NAME, root + "hashmap.json", partial(_read_hash_map, _VitePressSite(root), None))


def _settings(script: str) -> object:
    return literal_after(r"__VP_SITE_DATA__\s*=\s*(?:deserializeFunctions\()?", script)


def _hashes(script: str) -> object:
    return literal_after(r"__VP_HASH_MAP__\s*=", script)


def _read_metadata(site: _VitePressSite, response: Response) -> Listing:
    script = response.text()
    return Listing(_pages(site, _settings(script), _hashes(script)))


def _read_hash_map(site: _VitePressSite, settings: object, response: Response) -> Listing:
    hashes = json_in(response.body)
    return Listing(_pages(site, settings, hashes)) if hashes else unreadable(response)


def _pages(site: _VitePressSite, settings: object, hashes: object) -> tuple[ListedPage, ...]:
    if isinstance(clean := dig(settings, "cleanUrls"), bool):
        site = replace(site, suffixes=("",) if clean else (".html",))
    names = {name for name in dict_in(hashes) if name.endswith(".md")}
    known: dict[str, ListedPage] = {}
    for path, title in _menu_links(settings):
        for page in site.page(path, title):
            if not names or site.key(page.url) in names:
                known.setdefault(site.key(page.url), page)
    for url in site.linked:
        if url.startswith(site.root) and site.key(url) in names:
            known.setdefault(site.key(url), ListedPage(url))
    leftovers = sorted(names - known.keys() - {"404.md"})
    guesses = (page for name in leftovers for path in _readings(name) for page in site.page(path, guessed=True))
    return (*known.values(), *guesses)


def _menu_links(settings: object) -> Iterator[tuple[str, str]]:
    themes = [dig(part, "themeConfig") for part in (settings, *dict_in(settings, "locales").values())]
    waiting: list[tuple[object, str]] = []
    for theme in themes:
        menus = [*(dict_in(theme, "sidebar").values() or [dig(theme, "sidebar")]), dig(theme, "nav")]
        waiting = [(menu, "") for menu in reversed(menus)] + waiting
    while waiting:
        node, base = waiting.pop()
        if isinstance(node, list):
            waiting.extend((item, base) for item in reversed(node))
        elif isinstance(node, dict):
            base = text_in(node, "base") or base
            href = text_in(node, "link")
            if href and not re.match(r"\w+:|//|#", href):
                yield base + (href.lstrip("/") if base.endswith("/") else href), text_in(node, "text")
            waiting.append((node.get("items"), base))


def _readings(name: str) -> list[str]:
    """Gives the paths that a key may stand for, since `a_b.md` is both `a/b.md` and `a_b.md`."""
    count = name.count("_")
    if count > UNDERSCORES:
        return [name.replace("_", "/", folders) for folders in range(min(count, FOLDERS), -1, -1)]
    first, *words = name.split("_")
    paths = (first + "".join(map(str.__add__, marks, words)) for marks in product("/_", repeat=count))
    return [path for path in paths if "//" not in f"/{path}"]
