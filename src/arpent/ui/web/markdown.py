"""Harvested Markdown as HTML that can run nothing, and that loads only images, through the app itself."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from arpent.harvests.actions.search import headings_in, split_heading
from arpent.harvests.models.products import SavedPage
from arpent.ui.addresses import web_address

PREVIEW_LENGTH = 500_000  # characters; a longer page is shown as it is stored

_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_RAISED = re.compile(r"\^((?:[^\s^]| [-+−] ){1,200})\^|<(su[bp])>([^\n<]{1,200})</\2>")


def _marks(state: StateInline, silent: bool) -> bool:
    """Reads a line break, a power or an index. No other HTML is read, and no attribute."""
    found = _BREAK.match(state.src, state.pos, state.posMax) or _RAISED.match(state.src, state.pos, state.posMax)
    if found and not silent:
        if found.lastindex is None:
            state.push("hardbreak", "br", 0)
        else:
            tag, end = found[2] or "sup", state.posMax
            state.push(f"{tag}_open", tag, 1)
            state.pos, state.posMax = found.span(1 if found[1] else 3)
            state.md.inline.tokenize(state)
            state.posMax = end
            state.push(f"{tag}_close", tag, -1)
    if found:
        state.pos = found.end()
    return found is not None


_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.inline.ruler.after("emphasis", "marks", _marks)


def preview(page: SavedPage, found_at: int | None, image_address: Callable[[str], str]) -> Markup | None:
    """Renders a page. Its headings go down a level, under the view's own, and each section's has an id.

    The block at the character `found_at` gets the id `found`.
    """
    if len(page.markdown) > PREVIEW_LENGTH:
        return None
    tokens = _PARSER.parse(page.markdown)
    _name_headings(page.markdown, tokens)
    if found_at is not None:
        line = page.markdown.count("\n", 0, found_at)
        for token in [token for token in tokens if token.map and token.map[0] >= line][:1]:
            token.attrSet("id", "found")
    ids = {token.attrGet("id") for token in tokens}
    for token in (each for block in tokens for each in (block, *(block.children or ()))):
        token.attrs.pop("style", None)  # a table's alignment, which the policy would refuse
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        elif token.type == "link_open":
            href = str(token.attrs["href"])
            address, inner = web_address(href, page.url), f"section-{href.removeprefix(page.url)[1:]}"
            outside = {"href": address, "rel": "noopener noreferrer", "target": "_blank"} if address else {}
            token.attrs = (
                {"href": f"#{inner}"} if href.removeprefix(page.url)[:1] == "#" and inner in ids else {**outside}
            )
        elif token.type == "image":
            address = web_address(str(token.attrs["src"]), page.url)
            token.attrs = {"src": image_address(address), "loading": "lazy"} if address else {}
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def _name_headings(markdown: str, tokens: Sequence[Token]) -> None:
    """Takes each anchor's mark out of its heading. The prefix keeps a page from taking an id of the app's."""
    ids = (f"section-{each.anchor or each.slug}" for each in headings_in(markdown))
    for token, inline in pairwise(tokens):
        if token.type == "heading_open":
            inline.children = _PARSER.parseInline(split_heading(inline.content)[0])[0].children
            if token.level == 0 and (id := next(ids, None)):
                token.attrSet("id", id)
