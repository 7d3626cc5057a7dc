"""From a response, or from a text that a manifest holds, to a document."""

import re
from dataclasses import replace
from urllib.parse import unquote

from turbohtml import Element

from arpent.core.limits import FACT_LENGTH
from arpent.core.responses import Response
from arpent.core.urls import normalise
from arpent.harvests.convert.blocks import rewrite_blocks, rewrite_links, set_aside_formulas
from arpent.harvests.convert.clutter import drop_clutter, drop_controls
from arpent.harvests.convert.code import set_aside_code
from arpent.harvests.convert.content import PageMetadata, marked_content, outer_heading, read_metadata, rewrite_title
from arpent.harvests.convert.frames import read_frameset, set_aside_frames, with_frames
from arpent.harvests.convert.layout import strip_layout, trim_edges
from arpent.harvests.convert.markdown import to_markdown
from arpent.harvests.convert.nodes import HEADINGS
from arpent.harvests.convert.placeholders import RESERVED, Placeholders
from arpent.harvests.convert.syntax import count_words, escaped
from arpent.harvests.convert.tables import set_aside_tables
from arpent.harvests.convert.tabs import label_tabs
from arpent.harvests.convert.twins import read_twin
from arpent.harvests.models.documents import Document
from arpent.harvests.platforms.values import encodable
from arpent.html.elements import find, find_all, parse, text_of
from arpent.html.shells import is_shell

__all__ = ["document_from_html", "document_from_markdown", "read_document", "with_frames"]

_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown", "text/x-web-markdown", "text/mdx", "text/plain")
_UNTYPED = ("", "application/octet-stream", "binary/octet-stream")
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype html|html)\b", re.I)
_NO_TEXT = 'script:not([type^="math/tex"]), style, noscript, svg, link, meta, title'
_NO_BASE = "https://unknown.invalid/"


def read_document(response: Response, url: str) -> Document | None:
    """Converts the page at `url`, whose text the response holds. Gives None for what is neither HTML nor Markdown."""
    named_markdown = response.final_url.partition("?")[0].lower().endswith((".md", ".mdx", ".markdown"))
    if response.media_type in _MARKDOWN_TYPES or (named_markdown and response.media_type in _UNTYPED):
        text = response.text()
        if "\0" in text[:1024]:
            return None
        if not _WHOLE_PAGE.match(text):
            return _from_markdown(url, "", text, response.final_url)
    elif not response.is_html:
        return None
    return _from_page(url, response.text(), response.final_url)


def document_from_html(url: str, title: str, html: str) -> Document:
    """Converts an article's body, all of which is content."""
    tree = parse(encodable(html))
    page = read_metadata(tree, normalise(url) or _NO_BASE)
    body = _visible_body(tree)
    if body is None:
        return _with_heading(Document(url, title, ""), title)
    label_tabs(body)
    drop_controls(body)
    document = _convert(url, page, body)
    return _with_heading(replace(document, title=_one_line(title) or document.title), title)


def document_from_markdown(url: str, title: str, text: str) -> Document:
    return _from_markdown(url, title, text, url)


def _from_markdown(url: str, title: str, text: str, base: str) -> Document:
    twin = read_twin(encodable(text), url, base)
    title = _one_line(title) or twin.title
    document = Document(
        url=url,
        title=title or twin.heading or _name_in(url),
        markdown=twin.markdown,
        words=count_words(twin.markdown),
        code_blocks=twin.code_blocks,
        links=twin.links,
    )
    return _with_heading(document, "" if twin.heading == title else title)


def _from_page(url: str, html: str, address: str) -> Document:
    tree = parse(encodable(html))
    page = read_metadata(tree, normalise(address) or _NO_BASE)
    body = _visible_body(tree)
    if body is None:
        link, frames = read_frameset(tree.select("frame"), page.base)
        title = page.title or _name_in(url)
        return _with_heading(Document(url, title, link, 0, 0, page.lang, page.canonical, page.links, frames), "")
    rewrite_title(body)
    marked = marked_content(body)
    root = marked or body
    label_tabs(root)
    heading = _one_line(outer_heading(body, page.title)) if marked and not find(marked, "h1") else ""
    drop_clutter(root, page.title, marked=marked is not None)
    drop_controls(root)
    trim_edges(root if marked else strip_layout(root, page.title), marked=marked is not None)
    document = _convert(url, page, root)
    text, words = document.markdown, document.words
    shell = not document.frames and is_shell(
        text, words, text.count("]("), has_scripts=page.has_scripts, has_empty_mount=page.has_empty_mount
    )
    return _with_heading(replace(document, title=heading or document.title, needs_scripts=shell), heading)


def _visible_body(tree: Element) -> Element | None:
    """Gives the body, without what no reader sees as text. A frameset has none."""
    body = tree.find("body")
    return body and body.remove(_NO_TEXT)


def _convert(url: str, page: PageMetadata, root: Element) -> Document:
    placeholders = Placeholders()
    code_blocks = set_aside_code(root, placeholders)
    set_aside_formulas(root, placeholders)
    frames = set_aside_frames(root, page.base, placeholders)
    rewrite_blocks(root)
    rewrite_links(root, page.base)
    title = _title(root, page.title) or _name_in(url)
    set_aside_tables(root, page.base, placeholders)
    markdown = RESERVED.sub("", placeholders.fill(to_markdown(root.inner_html, page.base)))
    return Document(
        url, title, markdown, count_words(markdown), code_blocks, page.lang, page.canonical, page.links, frames
    )


def _title(root: Element, declared: str) -> str:
    """Chooses the title. The heading that opens the content is cleaner than <title>, which also names the site."""
    headings = find_all(root, HEADINGS)
    texts = [RESERVED.sub("", text_of(heading))[:FACT_LENGTH] for heading in headings[:2]]
    if opening := next((text for text in texts if text and declared.startswith(text)), None):
        return opening
    first = texts[0] if texts else ""
    if first and headings[0].tag == "h1" and (first in declared or sum(each.tag == "h1" for each in headings) == 1):
        return first
    return declared or first


def _with_heading(document: Document, heading: str) -> Document:
    """Makes the document open with its heading and end with one line feed."""
    markdown = document.markdown
    if heading.strip() and not markdown.startswith("# "):
        markdown = f"# {escaped(_one_line(heading))}\n\n{markdown}".rstrip("\n")
    return replace(document, markdown=f"{markdown}\n" if markdown.strip() else "")


def _one_line(title: str) -> str:
    return " ".join(RESERVED.sub("", encodable(title)).split())[:FACT_LENGTH]


def _name_in(url: str) -> str:
    return unquote(url.partition("?")[0].rstrip("/#").rpartition("/")[2])
