"""What a whole HTML page says about itself, apart from its content."""

import re
from dataclasses import dataclass

from turbohtml import Element

from arpent.core.limits import FACT_LENGTH, LINKS_PER_PAGE
from arpent.core.urls import normalise
from arpent.harvests.convert.nodes import (
    text_of,
)
from arpent.html.elements import attribute, find
from arpent.html.links import in_reading_order

_MOUNTS = "#root, #app, #__next, #__nuxt, #___gatsby, #swagger-ui, #redoc, app-root, redoc, rapi-doc, elements-api"
_REFRESH = re.compile(r"""[\d.\s]+[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
_WAITING = re.compile(r"\b(?:loading|please wait|chargement)\b|(?:enable|requires?|needs?|activer) javascript", re.I)
_FEW_WORDS = 30


@dataclass(frozen=True, slots=True)
class Page:
    base: str
    title: str
    lang: str | None
    canonical: str | None
    links: tuple[str, ...]
    scripted: bool
    empty_mount: bool

    def is_shell(self, markdown: str, words: int) -> bool:
        if not self.scripted or words >= _FEW_WORDS or markdown.count("](") > 3:
            return False
        return self.empty_mount or not re.search(r"\w", markdown) or (words < 15 and bool(_WAITING.search(markdown)))


def read_page(root: Element, address: str) -> Page:
    base = address
    title, canonical, forward = "", None, None
    scripted = False
    sources: list[str] = []
    for node in root.select(
        "base[href], title, link[rel~=canonical i], meta[http-equiv=refresh i], script, frame, iframe"
    ):
        match node.tag:
            case "base" if base is address:
                base = normalise(attribute(node, "href"), address) or address
            case "title" if not title and not node.matches("svg > *"):
                title = text_of(node)[:FACT_LENGTH]
            case "link":
                canonical = canonical or attribute(node, "href")
            case "meta" if not node.matches("noscript > *"):
                forward = forward or _REFRESH.match(attribute(node, "content"))
            case "script":
                kind = attribute(node, "type").lower()
                scripted = scripted or kind in ("", "module") or "javascript" in kind
            case "frame" | "iframe":
                sources.append(attribute(node, "src"))
    hrefs = [node.attr("href") or "" for node in root.select("[href]:not(link, base, use, image)")]
    written = dict.fromkeys(href.partition("#")[0] for href in [*hrefs, *sources, forward[1] if forward else ""])
    links = dict.fromkeys(link for href in written if href and (link := normalise(href, base)))
    mount = root.select_one(_MOUNTS) if scripted and len(hrefs) < 100 else None
    return Page(
        base=base,
        title=title,
        lang=(attribute(root, "lang") or attribute(root, "xml:lang")).strip()[:35] or None,
        canonical=normalise(canonical, base) if canonical else None,
        links=tuple(in_reading_order(links)[:LINKS_PER_PAGE]),
        scripted=scripted and forward is None,
        empty_mount=mount is not None and not find(mount, "h1, h2, p, pre, li") and len(text_of(mount)) < 30,
    )
