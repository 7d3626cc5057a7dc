"""A response parsed once, for all the readers that look at it."""

import re
from functools import cached_property

from turbohtml import Element

from arpent.core.responses import Response
from arpent.core.urls import origin_of, path_of
from arpent.harvests.models.manifests import ListedPage
from arpent.harvests.platforms.listings import pages_at
from arpent.harvests.platforms.places import as_folder, link
from arpent.html.elements import attribute, find, parse, spaced_text
from arpent.html.nesting import within_depth
from arpent.html.shells import SHORT_PAGE_WORDS

_CODE_TYPES = ("", "module", "text/javascript", "application/javascript")


class Markup:
    """A parsed response. One that is not HTML reads as an empty page, which still has its address and headers."""

    def __init__(self, response: Response) -> None:
        self.response = response
        self.url = response.final_url
        self.origin = origin_of(self.url)
        self.path = path_of(self.url)
        self.headers = response.headers
        self.html = response.text() if response.is_html else ""
        self._root = parse(within_depth(self.html))
        self.base = link(self.attribute("base[href]", "href"), self.url) or self.url

    def select(self, selector: str) -> list[Element]:
        return self._root.select(selector)

    def has(self, selector: str) -> bool:
        return find(self._root, selector) is not None

    def attribute(self, selector: str, name: str) -> str | None:
        """Gives an attribute of the first element that matches, or None when there is no such element."""
        node = find(self._root, selector)
        return None if node is None else attribute(node, name)

    def text(self, selector: str) -> str:
        node = find(self._root, selector)
        return "" if node is None else node.text

    def meta(self, name: str) -> str | None:
        return self.attribute(f'meta[name="{name}" i], meta[property="{name}" i]', "content")

    def made_by(self, generator: str) -> bool:
        return any(named.startswith(generator) for named in self._generators)

    def has_comment(self, words: str) -> bool:
        return words in self.html and re.search(rf"<!--[^<>]{{0,200}}{re.escape(words)}", self.html) is not None

    def urls(self, selector: str, attribute: str = "href") -> tuple[str, ...]:
        found = (link(node.attr(attribute) or None, self.base) for node in self.select(selector))
        return tuple(dict.fromkeys(url for url in found if url))

    def linked_pages(self, selector: str = "a[href]") -> tuple[ListedPage, ...]:
        anchors = ((node.attr("href") or "#", node.text) for node in self.select(selector))
        return pages_at(self.base, ((href, title) for href, title in anchors if not href.startswith("#")))

    def stated_root(self, href: object) -> str | None:
        """Gives the folder that a path in the page names. One on another host is a store of assets, and no root."""
        url = link(href or "./", self.base) if isinstance(href, str) else None
        return as_folder(url) if url and origin_of(url) == self.origin else None

    def folder_holding(self, asset: str) -> str | None:
        """Finds the folder on this host under which a script or a style sheet has the path that `asset` matches."""
        for url in self.assets:
            if origin_of(url) == self.origin and (found := re.search(f"/(?:{asset})", path_of(url))):
                return self.origin + path_of(url)[: found.start() + 1]
        return None

    @cached_property
    def script_urls(self) -> tuple[str, ...]:
        return self.urls("script[src]", "src")

    @cached_property
    def assets(self) -> tuple[str, ...]:
        return self.script_urls + self.urls("link[rel*=stylesheet], link[rel*=icon], link[rel*=preload]")

    @cached_property
    def code(self) -> str:
        """Joins the inline scripts, but for those in which Next.js repeats the page's text and the code it quotes."""
        scripts = (node.text for node in self.select("script") if attribute(node, "type") in _CODE_TYPES)
        return "\n;".join(script for script in scripts if "self.__next_f" not in script[:40])

    @cached_property
    def visible_text(self) -> str:
        return spaced_text(parse(within_depth(self.html)).remove("script, style, noscript").find("body"))

    @cached_property
    def main_text(self) -> str:
        """Gives the text without the menus and the footer, as far as the page marks them."""
        body = parse(within_depth(self.html)).remove("head, script, style, noscript, nav, footer")
        return spaced_text(body.select_one("main, [role=main]") or body)

    @property
    def is_short(self) -> bool:
        return self.visible_text.count(" ") < SHORT_PAGE_WORDS

    @cached_property
    def _generators(self) -> list[str]:
        metas = self.select('meta[name="generator" i]')
        return [attribute(node, "content").strip().lower() for node in metas]
