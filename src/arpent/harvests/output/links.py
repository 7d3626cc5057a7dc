"""Finds and rewrites the addresses of the links and images in a page's Markdown. Code is left as it is."""

import re
from collections.abc import Callable
from html import unescape

from arpent.core.urls import normalise
from arpent.harvests.convert.syntax import CODE_SPAN, LINK_TARGET
from arpent.harvests.models.products import SavedPage
from arpent.search.outline import blocks_of, code_blocks

_TARGET = rf"<[^<>\n]++>|{LINK_TARGET}"
_PIECE = re.compile(
    rf"\\.|{CODE_SPAN}|(?P<opening>!?\[)(?P<name>[^\[\]\n]++(?=\]: ))?"
    rf"""|\](?:\((?P<inline>{_TARGET})(?=\)| +["'])|: ++(?P<defined>{_TARGET})(?= *$| +["']))?"""
    r"""|<(?P<tag>img|a)\s[^<>]{0,2000}?\b(?:src|href)=["'](?P<attribute>[^"'<>]++)""",
    re.M,
)
_IMAGE_BY_NAME = re.compile(r"!\[([^\[\]\n]*+)\](?:\[([^\[\]\n]*+)\]|(?!\())")

Rewrite = Callable[[str, str, bool], str | None]  # from an address, its fragment, and whether it is an image's


def rewrite_links(page: SavedPage, rewrite: Rewrite) -> str:
    """Gives the page's Markdown, with each address for which `rewrite` gives another replaced."""
    markdown, pieces, done, start = page.markdown, [], 0, 0
    image_names = {(name or text).lower() for text, name in _IMAGE_BY_NAME.findall(markdown)}
    code = [(block.start, block.end) for block in code_blocks(blocks_of(markdown))]
    for end, after in (*code, (len(markdown), 0)):
        opened: list[bool] = []  # for each bracket, whether it opens an image
        for found in _PIECE.finditer(markdown, start, end):
            if found["opening"]:
                opened.append(found["opening"] == "![" or (found["name"] or "\n").lower() in image_names)
                continue
            is_image = opened.pop() if opened and found[0].startswith("]") else found["tag"] == "img"
            group = next((name for name in ("inline", "defined", "attribute") if found[name]), None)
            if group and (new := _rewritten(found[group], page.url, rewrite, is_image)):
                pieces += [markdown[done : found.start(group)], new]
                done = found.end(group)
        start = after
    return "".join([*pieces, markdown[done:]])


def images_of(page: SavedPage) -> list[str]:
    found: list[str] = []
    if "![" in page.markdown or "<img" in page.markdown:
        rewrite_links(page, lambda url, _, is_image: found.append(url) if is_image else None)
    return found


def _rewritten(target: str, base: str, rewrite: Rewrite, is_image: bool) -> str | None:
    target = re.sub(r"&#?\w+;", lambda found: unescape(found[0]), re.sub(r"\\(?=[\W_])", "", target.strip("<>")))
    address, _, fragment = target.partition("#")
    is_in_local_folder = address.startswith("file:///") and base.startswith("file:///")
    url = address if is_in_local_folder else address and normalise(address, base)
    return rewrite(url, fragment.replace(" ", "%20"), is_image) if url else None
