"""From a response, or from a text that a manifest holds, to a document."""

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

from turbohtml import Element

from arpent.core.limits import FACT_LENGTH
from arpent.core.responses import Response
from arpent.core.urls import normalise
from arpent.harvests.convert.blocks import rewrite_blocks, rewrite_links
from arpent.harvests.convert.clutter import drop_clutter, drop_controls, drop_folded_sources, drop_widgets
from arpent.harvests.convert.code import set_aside_code
from arpent.harvests.convert.content import (
    PageMetadata,
    marked_content,
    outer_heading,
    promote_title,
    read_metadata,
    rewrite_title,
    selected_content,
)
from arpent.harvests.convert.formulas import set_aside_bare_formulas, set_aside_formulas
from arpent.harvests.convert.frames import read_frameset, set_aside_frames
from arpent.harvests.convert.icons import drop_notes_to_models, write_icons
from arpent.harvests.convert.inventory import Inventory
from arpent.harvests.convert.layout import strip_layout, trim_edges
from arpent.harvests.convert.lines import keep_lines, keep_nesting, tidy_inline_code
from arpent.harvests.convert.markdown import bare, to_markdown
from arpent.harvests.convert.placeholders import RESERVED, Placeholders
from arpent.harvests.convert.sections import is_entry, mark_anchors, note_anchors, open_entries
from arpent.harvests.convert.syntax import count_words, escaped
from arpent.harvests.convert.tables import set_aside_tables
from arpent.harvests.convert.tabs import label_tabs
from arpent.harvests.convert.twins import read_twin
from arpent.harvests.convert.unscripted import parse_as_shown
from arpent.harvests.models.documents import Document
from arpent.harvests.platforms.values import encodable
from arpent.html.elements import text_of
from arpent.html.furniture import NO_TEMPLATE, Template, drop_furniture, drop_site_headings
from arpent.html.nodes import HEADINGS
from arpent.html.repeats import Sample, learn_template
from arpent.html.shells import is_shell

_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown", "text/x-web-markdown", "text/mdx", "text/plain")
_UNTYPED = ("", "application/octet-stream", "binary/octet-stream")
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype html|html)\b", re.I)
_NO_TEXT = 'script:not([type^="math/tex"]), style, noscript, link, meta, title:not(svg *)'
_ONLY_A_NUMBER = re.compile(r"\w+ ([\dA-Z][\d.]*)")  # "Section 3.3"
_WORDS_A_LINK = 3
_NO_BASE = "https://unknown.invalid/"


def read_document(
    response: Response, url: str, template: Template = NO_TEMPLATE, selector: str | None = None
) -> Document | None:
    """Converts the page at `url`, whose text the response holds. Gives None for what is neither HTML nor Markdown.

    What the selector matches is the content, whole. A page where it matches nothing is read like any other.
    """
    named_markdown = response.final_url.partition("?")[0].lower().endswith((".md", ".mdx", ".markdown"))
    if response.media_type in _MARKDOWN_TYPES or (named_markdown and response.media_type in _UNTYPED):
        text = response.text()
        if "\0" in text[:1024]:
            return None
        if not _WHOLE_PAGE.match(text):
            return _from_markdown(url, "", text, response.final_url)
    elif not response.is_html:
        return None
    return _from_page(url, response.text(), response.final_url, template, selector)


def read_template(responses: Iterable[Response]) -> Template:
    """Learns a manual's template from some of its pages."""
    samples = []
    for response in responses:
        page, body = _open(response.text(), response.final_url)
        if body is not None:
            samples.append(Sample(body, marked_content(body, page.inventory) or body, page.title, page.base))
    return learn_template(samples)


def read_links(responses: Iterable[Response]) -> list[str]:
    """Gives the links of some pages, each once, without converting them."""
    return list(dict.fromkeys(link for each in responses for link in _open(each.text(), each.final_url)[0].links))


def document_from_html(url: str, title: str, html: str) -> Document:
    """Converts an article's body, all of which is content."""
    page, body = _open(html, url)
    if body is None:
        return _with_heading(Document(url, title, ""), title)
    label_tabs(body, page.inventory)
    _prepare(body, page.inventory)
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


def _from_page(url: str, html: str, address: str, template: Template, selector: str | None) -> Document:
    page, body = _open(html, address)
    page = replace(page, title=template.own_title(page.title))
    if body is None:
        link, frames = read_frameset(page.frameset, page.base)
        title = page.title or page.whole_title or _name_in(url)
        return _with_heading(Document(url, title, link, 0, 0, page.lang, page.canonical, page.links, frames), "")
    selected = selected_content(body, selector) if selector else None
    content = selected or marked_content(body, page.inventory)
    root, marked = content or body, content is not None
    if selected is None:
        drop_furniture(root, template, page.base)
        drop_site_headings(body, template)
    heading = _one_line(outer_heading(body, page.inventory, root, page.title)) if marked else ""
    if not heading:
        promote_title(root, page.title)
    label_tabs(root, page.inventory)
    if selected is None:
        drop_folded_sources(root)
        drop_clutter(root, page.title, marked=marked)
    _prepare(root, page.inventory)
    if selected is None:
        trim_edges(root if marked else strip_layout(root, page.title), marked=marked)
    document = _convert(url, page, root)
    if template.shows_in_frame(address) and document.words < document.markdown.count("](") * _WORDS_A_LINK:
        return replace(document, markdown="", words=0)  # the menu that every page shows, read for its links alone
    text, words = document.markdown, document.words
    shell = not document.frames and is_shell(
        text, words, text.count("]("), has_scripts=page.has_scripts, has_empty_mount=page.has_empty_mount
    )
    return _with_heading(replace(document, title=heading or document.title, needs_scripts=shell), heading)


def _open(html: str, address: str) -> tuple[PageMetadata, Element | None]:
    """Gives what the page says of itself, and its body without what no reader sees. A frameset has none."""
    tree = parse_as_shown(encodable(html))
    page = read_metadata(tree, normalise(address) or _NO_BASE)
    body = tree.find("body")
    if body is not None:
        drop_notes_to_models(body.remove(_NO_TEXT), page.inventory)
        rewrite_title(body, page.inventory)
    return page, body


def _prepare(root: Element, inventory: Inventory) -> None:
    """Removes the controls, once the anchors that they lead to are noted."""
    drop_widgets(root, inventory)
    write_icons(root, inventory)
    note_anchors(root)
    drop_controls(root, inventory)


def _convert(url: str, page: PageMetadata, root: Element) -> Document:
    placeholders, inventory = Placeholders(), page.inventory
    open_entries(root)
    code_blocks = set_aside_code(root, inventory, placeholders)
    set_aside_formulas(root, inventory, placeholders)
    if page.has_typesetter:
        set_aside_bare_formulas(root, placeholders)
    frames = set_aside_frames(root, inventory, page.base, placeholders)
    keep_lines(root, inventory, page.styles)
    rewrite_blocks(root, inventory)
    keep_nesting(root, inventory)
    tidy_inline_code(root)
    rewrite_links(root, inventory, page.base)
    headings = root.select(HEADINGS)
    title = _title([root] * root.matches(HEADINGS) + headings, page.title) or page.whole_title or _name_in(url)
    mark_anchors(headings, placeholders)
    set_aside_tables(root, page.base, placeholders)
    markdown = placeholders.fill(to_markdown(bare(root).inner_html, page.base))
    return Document(
        url, title, markdown, count_words(markdown), code_blocks, page.lang, page.canonical, page.links, frames
    )


def _title(all_headings: list[Element], declared: str) -> str:
    """Chooses the title. The heading that opens the content is cleaner than <title>, which may also name the site."""
    headings = [heading for heading in all_headings if not is_entry(heading)]
    texts = [RESERVED.sub("", text_of(heading))[:FACT_LENGTH] for heading in headings[:2]]
    if opening := next((text for text in texts if text and declared.startswith(text)), None):
        return opening
    first = texts[0] if texts else ""
    if first and headings[0].tag == "h1" and (first in declared or sum(each.tag == "h1" for each in headings) == 1):
        return first
    number = _ONLY_A_NUMBER.fullmatch(declared)
    return first if number and first.startswith(f"{number[1]} ") else declared or first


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
