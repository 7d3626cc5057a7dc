"""A page's elements by kind.

The audit parses with turbohtml, and not with Lexbor as the Markdown does: it takes 60% of the time, walks and
lays out text without a Python object for each node, and stops nesting at 512 levels as browsers do.
"""

from turbohtml import Element, Text, parse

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
_INLINE = ":not(div, p, li, body, html)"
_NOT_TEXT = ("script", "style", "noscript", "iframe", "noembed", "noframes", "title", "desc")


class Elements:
    """It is parsed with scripting on, as search engines do, so <noscript> does not end the head.

    A search for one tag is answered from an index, which any change to the tree discards. So search first.
    """

    def __init__(self, html: str) -> None:
        self._document = parse(html, scripting=True, positions=False, allow_declarative_shadow_roots=False)
        self.root = self._document.root
        self.named, self.select = self._document.find_all, self._document.select
        if self.named("template"):
            self._document.remove("template")
        self.body = next(iter(self.named("body")), None)

    def all_named(self, tags: tuple[str, ...]) -> list[Element]:
        """Tag by tag."""
        return [node for tag in tags for node in self.named(tag)]

    def keep_text_only(self) -> None:
        """Make `to_text` give what a reader sees: blocks apart, with no script, bullet or column padding."""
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
    """Past the greatest depth a tag holds nothing, and what was its text follows it."""
    following = node.next_sibling
    is_flattened = isinstance(following, Text) and sum(1 for _ in node.ancestors) >= _DEPTH
    return following.text if following is not None and is_flattened else ""


def attribute(node: Element, name: str) -> str:
    return node.attr(name) or ""
