"""Which element of a page holds its main content."""

from turbohtml import Element

from arpent.harvests.convert.controls import drop_controls
from arpent.harvests.convert.nodes import ancestors, rename, text_length, weigh
from arpent.html.elements import find, find_all, text_of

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
_LABEL_CHARACTERS = 60  # characters: a container with fewer holds a title or a placeholder at most
_PARAGRAPH_CHARACTERS = 200


def rewrite_title(body: Element) -> None:
    """Makes a heading of Doxygen's title, which is a `div` among links to groups and sections."""
    if title := body.select_one("div.headertitle > div.title"):
        body.remove("div.header > div.summary")
        rename(title.remove(".ingroups"), "h1")


def marked_content(body: Element) -> Element | None:
    """Finds the element that the page itself marks as its content, unless the text is plainly elsewhere."""
    for selector in _GENERATED:
        found = find_all(body, selector)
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


def outer_heading(body: Element, title: str) -> str:
    """Finds the page's heading, for content whose container leaves it out."""
    for heading in body.select("h1")[:10]:
        drop_controls(heading)
    headings = [
        (text, not any(outer.tag in ("nav", "aside", "footer") for outer in ancestors(heading, 8)))
        for heading in body.select("h1")[:10]
        if (text := text_of(heading)) and not (weigh(heading).is_links and not title.startswith(text))
    ]
    free = [text for text, outside_menus in headings if outside_menus]
    return next((text for text in free if title.startswith(text)), free[-1] if free else "")
