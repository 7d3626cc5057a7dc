"""What a page says about itself, and which of its elements holds its main content."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from turbohtml import Element

from arpent.core.limits import FACT_LENGTH, LINKS_PER_PAGE
from arpent.core.urls import normalise
from arpent.harvests.convert.clutter import drop_controls, drop_widgets
from arpent.harvests.convert.formulas import loads_typesetter
from arpent.harvests.convert.icons import write_icons
from arpent.harvests.convert.inventory import Inventory
from arpent.harvests.convert.lines import read_styles
from arpent.html.elements import attribute, find, find_all, text_of
from arpent.html.furniture import SEPARATOR
from arpent.html.links import REFRESH_TARGET, Resolver, in_reading_order
from arpent.html.nodes import HEADING_TAGS, HEADINGS, ancestors, element, rename, text_length, weigh
from arpent.html.shells import has_empty_mount

# Containers that generators and help centres fill with the page's own text, commonest first.
_GENERATED = (
    "div.body[role=main]",  # Sphinx
    "article.md-content__inner",  # MkDocs Material
    "div.theme-doc-markdown",  # Docusaurus
    "[itemprop=articleBody]",  # Read the Docs
    "main div.vp-doc",  # VitePress
    "div.sl-markdown-content",  # Starlight
    "article.doc",  # Antora
    "article.bd-article",  # PyData
    "#main-col-body",  # AWS
    "#mc-main-content",  # MadCap Flare
    "#content-area:has(#page-title)",  # Mintlify
    "div.article_body",  # Intercom
    "div.article-body, article.article-body",  # Zendesk, Freshdesk
    "#main-content.wiki-content",  # Confluence
    "#yui-main",  # Django
    "div.book-body section.markdown-section",  # HonKit, and GitBook before it was hosted
)
_LANDMARKS = "main, [role=main]"
_LABEL_CHARACTERS = 60  # characters: a container with fewer holds a title or a placeholder at most
_PARAGRAPH_CHARACTERS = 200
_OPENING_BLOCKS = 40
_NOT_A_LETTER = re.compile(r"\W+")


def rewrite_title(body: Element, inventory: Inventory) -> None:
    """Makes a heading of Doxygen's title, which is a `div` among links to groups and sections."""
    for title in inventory.select(body, "div.headertitle > div.title")[:1]:
        body.remove("div.header > div.summary")
        rename(title.remove(".ingroups"), "h1")


def promote_title(root: Element, title: str) -> None:
    """Makes a heading of the line that shows the page's title, where only a style makes it look like one."""
    headings = list(islice(root.iter_elements(HEADING_TAGS), 5))
    letters = _NOT_A_LETTER.sub("", title)
    for heading in headings:
        is_title = heading.tag == "h1" and _NOT_A_LETTER.sub("", heading.text) == letters
        if is_title and heading.select_one(":scope > a + span:empty + *"):
            heading.set_text(title)  # a style draws the signs between its parts
        if SEPARATOR.split(title)[0] in text_of(heading):
            return
    for node in islice(root.iter_elements(("div", "p", *HEADING_TAGS)), _OPENING_BLOCKS if title else 0):
        if node.tag in HEADING_TAGS:
            return
        is_line = len(node) <= 3 and not node.select_one("a[href], div, p") and not node.closest("nav, li")
        if is_line and text_of(node) == title:
            node.tag = "h1"
            return


def selected_content(body: Element, selector: str) -> Element | None:
    """Gathers what a user's selector matches, in the page's order."""
    found = find_all(body, selector)
    matched = set(found)
    outermost = [node for node in found if matched.isdisjoint(node.ancestors)]
    if len(outermost) == 1 and outermost[0].tag in ("body", "div", "main", "article", "section", "td"):
        return outermost[0]
    if not outermost:
        return None
    holder = outermost[0].wrap(element("div"))
    holder.extend(outermost[1:])
    return holder


def marked_content(body: Element, inventory: Inventory) -> Element | None:
    """Finds the element that the page itself marks as its content, unless the text is plainly elsewhere."""
    for selector in _GENERATED:
        found = [body] * body.matches(selector) + inventory.select(body, selector)
        if len(found) == 1 and not _is_nearly_empty(found[0], body):
            return found[0]
    landmarks = body.select(_LANDMARKS)[:10]
    if not landmarks:
        return None
    main = landmarks[0] if len(landmarks) == 1 else max(reversed(landmarks), key=lambda node: weigh(node).prose)
    return None if _is_nearly_empty(main, body) else main


def _is_nearly_empty(node: Element, body: Element) -> bool:
    if find(node, "iframe, pre") or text_length(node) >= _LABEL_CHARACTERS:
        return False
    framing = sum(weigh(part).prose for part in body.select("nav, footer, header, aside, dialog, [role=dialog]")[:20])
    return weigh(body).prose - framing > (
        2 * _PARAGRAPH_CHARACTERS if find(node, "h1, h2") else _LABEL_CHARACTERS + _PARAGRAPH_CHARACTERS
    )


def outer_heading(body: Element, inventory: Inventory, content: Element, title: str) -> str:
    """Finds the page's heading, for content whose container leaves it out."""
    opening = text_of(first) if (first := find(content, HEADINGS)) else ""
    if find(content, "h1") or (opening and SEPARATOR.split(title)[0].endswith(opening)):
        return ""
    for heading in body.select("h1")[:10]:
        drop_widgets(heading, inventory)
        write_icons(heading, inventory)
        drop_controls(heading, inventory)
    headings = [
        (text, not any(outer.tag in ("nav", "aside", "footer") for outer in ancestors(heading, 8)))
        for heading in body.select("h1")[:10]
        if (text := text_of(heading)) and not (weigh(heading).is_links and not title.startswith(text))
    ]
    free = [text for text, outside_menus in headings if outside_menus]
    return next((text for text in free if title.startswith(text)), free[-1] if free else "")


_METADATA = ("base", "title", "link", "meta", "script", "style", "frame", "iframe")
_normalised = lru_cache(maxsize=2048)(normalise)  # each page repeats the links of its menus


@dataclass(frozen=True, slots=True)
class PageMetadata:
    base: str
    title: str  # without the site's name, once that is known
    whole_title: str
    lang: str | None
    canonical: str | None
    links: tuple[str, ...]
    has_scripts: bool
    has_empty_mount: bool
    has_typesetter: bool  # MathJax or KaTeX, which find the TeX in its text
    frameset: list[Element]
    styles: dict[str, str]
    inventory: Inventory


def read_metadata(root: Element, address: str) -> PageMetadata:
    base = address
    title, canonical, forward = "", None, None
    scripted = False
    sources: list[str] = []
    nodes = list(root.iter_elements(_METADATA))
    for node in nodes:
        match node.tag:
            case "base" if base is address and "href" in node.attrs:
                base = normalise(attribute(node, "href"), address) or address
            case "title" if not title and not node.matches("svg > *"):
                title = text_of(node)[:FACT_LENGTH]
            case "link" if node.matches("[rel~=canonical i]"):
                canonical = canonical or attribute(node, "href")
            case "meta" if node.matches("[http-equiv=refresh i]:not(noscript > *)"):
                forward = forward or REFRESH_TARGET.match(attribute(node, "content"))
            case "script":
                kind = attribute(node, "type").lower()
                scripted = scripted or kind in ("", "module") or "javascript" in kind
            case "frame" | "iframe":
                sources.append(attribute(node, "src"))
    hrefs = [node.attr("href") or "" for node in root.select("[href]:not(link, base, use, image)")]
    written = dict.fromkeys(href.partition("#")[0] for href in [*hrefs, *sources, forward[1] if forward else ""])
    base_for = Resolver(base, address).base_for
    links = dict.fromkeys(link for href in written if href and (link := _normalised(href, base_for(href))))
    return PageMetadata(
        base=base,
        title=title,
        whole_title=title,
        lang=(attribute(root, "lang") or attribute(root, "xml:lang")).strip()[:35] or None,
        canonical=normalise(canonical, base) if canonical else None,
        links=tuple(in_reading_order(links)[:LINKS_PER_PAGE]),
        has_scripts=scripted and forward is None,
        has_empty_mount=scripted and len(hrefs) < 100 and has_empty_mount(root),
        has_typesetter=any(map(loads_typesetter, nodes)),
        frameset=[node for node in nodes if node.tag == "frame" and node.closest("frameset")],
        styles=read_styles([node for node in nodes if node.tag == "style" and "media" not in node.attrs]),
        inventory=Inventory(root),
    )
