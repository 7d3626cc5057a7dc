"""Harvested Markdown as HTML that can run nothing and load nothing."""

from markdown_it import MarkdownIt
from markupsafe import Markup

from arpent.harvests.models.products import SavedPage
from arpent.ui.addresses import web_address

PREVIEW_LENGTH = 500_000  # characters; a longer page is shown as it is stored

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")


def preview(page: SavedPage, found_at: int | None) -> Markup | None:
    """Renders a page. An image becomes a link to it, and the headings go down a level, under the view's own.

    The block at the character `found_at` gets the id `found`.
    """
    if len(page.markdown) > PREVIEW_LENGTH:
        return None
    tokens = _PARSER.parse(page.markdown)
    if found_at is not None:
        line = page.markdown.count("\n", 0, found_at)
        for token in [token for token in tokens if token.map and token.map[0] >= line][:1]:
            token.attrSet("id", "found")
    for token in (each for block in tokens for each in (block, *(block.children or ()))):
        token.attrs.pop("style", None)  # a table's alignment, which the policy would refuse
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        if token.type == "link_open":
            address = web_address(str(token.attrs["href"]), page.url)
            token.attrs = {"href": address, "rel": "noopener noreferrer", "target": "_blank"} if address else {}
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))
