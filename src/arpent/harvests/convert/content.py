"""Which element of a page holds its main content."""

from selectolax.lexbor import LexborNode as Node

from arpent.harvests.convert.controls import drop_controls
from arpent.harvests.convert.nodes import ancestors, below, drop, rename, text_of, weigh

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
    "#docContent",  # PostgreSQL
    "#doc-content",  # Doxygen
)
_LANDMARKS = "main, [role=main]"
_A_LABEL = 60  # characters: a container with fewer holds a title or a placeholder at most
_A_PARAGRAPH = 200


def restate_title(body: Node) -> None:
    """Doxygen writes a page's title in a `div`, among links to its groups and sections."""
    if title := body.css_first("div.headertitle > div.title"):
        for groups in title.css(".ingroups"):
            drop(groups)
        for shortcuts in body.css("div.header > div.summary"):
            drop(shortcuts)
        rename(title, "h1")


def marked_content(body: Node) -> Node | None:
    """The element that the page itself marks as its content, unless the text is plainly elsewhere."""
    for selector in _GENERATED:
        found = body.css(selector)
        if len(found) == 1 and not _is_hollow(found[0], body):
            return found[0]
    landmarks = below(body, _LANDMARKS)[:10]
    if not landmarks:
        return None
    main = landmarks[0] if len(landmarks) == 1 else max(reversed(landmarks), key=lambda node: weigh(node).prose)
    return None if _is_hollow(main, body) else main


def _is_hollow(node: Node, body: Node) -> bool:
    if node.css_first("iframe, pre") or len(node.text(strip=True)) >= _A_LABEL:
        return False
    framing = sum(weigh(part).prose for part in body.css("nav, footer, header, aside, dialog, [role=dialog]")[:20])
    return weigh(body).prose - framing > (2 * _A_PARAGRAPH if node.css_first("h1, h2") else _A_LABEL + _A_PARAGRAPH)


def outer_heading(body: Node, title: str) -> str:
    """The page's heading, for content whose container leaves it out."""
    for heading in body.css("h1")[:10]:
        drop_controls(heading)
    headings = [
        (text, not any(outer.tag in ("nav", "aside", "footer") for outer in ancestors(heading, 8)))
        for heading in body.css("h1")[:10]
        if (text := text_of(heading)) and not (weigh(heading).is_links and not title.startswith(text))
    ]
    free = [text for text, outside_menus in headings if outside_menus]
    return next((text for text in free if title.startswith(text)), free[-1] if free else "")
