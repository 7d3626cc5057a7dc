"""A page as a tree, which audits and harvests share. No other module calls the parser."""

import re
from functools import partial
from typing import cast

import turbohtml
from turbohtml import Document, Element, Text

from arpent.html.nesting import flatten, may_be_deep

_BLOCKS = frozenset(  # but for <div>, <p> and <li>, which `to_text` lays out as we want once the lists are gone
    (
        *("dt", "dd", "pre", "section", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "blockquote"),
        *("table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th", "hr", "center", "hgroup", "menu", "search"),
        *("article", "aside", "header", "footer", "main", "nav", "address", "figure", "figcaption", "dialog"),
        *("details", "summary", "form", "fieldset", "legend", "button", "option", "textarea", "text"),
    )
)
_BLOCK = ":is(div, p, li)"
_DEPTH = 512
_AT_GREATEST_DEPTH = "/*" * _DEPTH
_INLINE = ":not(div, p, li, body, html)"
_UNSEEN = re.compile("[\u200b\ufeff]")
_NOT_TEXT = ("script", "style", "noscript", "iframe", "noembed", "noframes", "title", "desc")


def parse(html: str, *, keep_templates: bool = False) -> Element:
    """Parses a page with scripts off, and gives its <html> element. Tags keep their content at any depth."""
    read = partial(parse_as_browser, scripting=False, keep_templates=keep_templates)
    if not may_be_deep(html) and not (root := read(html)).xpath(_AT_GREATEST_DEPTH):
        return root
    return read(flatten(html))


def parse_as_browser(html: str, *, scripting: bool = True, keep_templates: bool = False) -> Element:
    """Parses a page, and gives its <html> element. Nesting stops at 512 levels, and <noscript> holds only text."""
    document = turbohtml.parse(html, scripting=scripting, positions=False, allow_declarative_shadow_roots=False)
    if not keep_templates and document.find_all("template"):
        document.remove("template")
    return cast(Element, document.root)


def text_of(node: Element) -> str:
    """Gives the text on one line."""
    return " ".join(_UNSEEN.sub("", node.text).split())


def spaced_text(node: Element | None) -> str:
    """Gives the text on one line, with a space wherever a tag stood."""
    return " ".join(" ".join(node.strings).split()) if node else ""


class Elements:
    """A page's elements by tag, as a search engine sees them: with scripting on, <noscript> does not end the head.

    A search for one tag is answered from an index, which any change to the tree discards. So search first.
    """

    def __init__(self, html: str) -> None:
        self.root = parse_as_browser(html)
        self._document = cast(Document, self.root.parent)  # only a search of the whole document uses the index
        self.named, self.select = self._document.find_all, self._document.select
        self.body = next(iter(self.named("body")), None)

    def all_named(self, tags: tuple[str, ...]) -> list[Element]:
        """Gives the elements that have one of the tags, tag by tag."""
        return [node for tag in tags for node in self.named(tag)]

    def keep_text_only(self) -> None:
        """Makes `to_text` give what a reader sees: blocks apart, with no script, bullet or column padding."""
        for node in self.all_named(_NOT_TEXT):
            node.clear()
        for node in self._document.iter_elements(_BLOCKS):
            node.tag = "div"
        # It does not always set a block apart inside an inline element, such as a card in a link.
        if self._document.select_one(f"{_INLINE} > {_BLOCK}"):
            for node in self._document.select(f"{_INLINE} {_BLOCK}"):
                node.insert_before(Text(" "))
                node.insert_after(Text(" "))


def flattened_text(node: Element) -> str:
    """Gives the text of a tag past the greatest depth, which holds nothing: its text follows it."""
    following = node.next_sibling
    is_flattened = isinstance(following, Text) and sum(1 for _ in node.ancestors) >= _DEPTH
    return following.text if following is not None and is_flattened else ""


def attribute(node: Element, name: str) -> str:
    return node.attr(name) or ""


def find(node: Element, selector: str) -> Element | None:
    """Gives the first match, which unlike that of `select_one` may be the element itself."""
    return node if node.matches(selector) else node.select_one(selector)


def find_all(node: Element, selector: str) -> list[Element]:
    """Gives every match, the element itself included."""
    return [node, *node.select(selector)] if node.matches(selector) else node.select(selector)
