"""What a whole HTML page says about itself, apart from its content."""

from dataclasses import dataclass

from turbohtml import Element

from arpent.core.limits import FACT_LENGTH, LINKS_PER_PAGE
from arpent.core.urls import normalise
from arpent.html.elements import attribute, text_of
from arpent.html.links import REFRESH_TARGET, in_reading_order
from arpent.html.shells import has_empty_mount


@dataclass(frozen=True, slots=True)
class PageMetadata:
    base: str
    title: str
    lang: str | None
    canonical: str | None
    links: tuple[str, ...]
    has_scripts: bool
    has_empty_mount: bool


def read_metadata(root: Element, address: str) -> PageMetadata:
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
                forward = forward or REFRESH_TARGET.match(attribute(node, "content"))
            case "script":
                kind = attribute(node, "type").lower()
                scripted = scripted or kind in ("", "module") or "javascript" in kind
            case "frame" | "iframe":
                sources.append(attribute(node, "src"))
    hrefs = [node.attr("href") or "" for node in root.select("[href]:not(link, base, use, image)")]
    written = dict.fromkeys(href.partition("#")[0] for href in [*hrefs, *sources, forward[1] if forward else ""])
    links = dict.fromkeys(link for href in written if href and (link := normalise(href, base)))
    return PageMetadata(
        base=base,
        title=title,
        lang=(attribute(root, "lang") or attribute(root, "xml:lang")).strip()[:35] or None,
        canonical=normalise(canonical, base) if canonical else None,
        links=tuple(in_reading_order(links)[:LINKS_PER_PAGE]),
        has_scripts=scripted and forward is None,
        has_empty_mount=scripted and len(hrefs) < 100 and has_empty_mount(root),
    )
