"""Frames. Each becomes a link on a line of its own, which also shows where its text can go."""

import re
from collections.abc import Mapping
from dataclasses import replace

from turbohtml import Element

from arpent.core.urls import path_of, site_key
from arpent.harvests.convert.inventory import Inventory
from arpent.harvests.convert.placeholders import Placeholders, put_blocks
from arpent.harvests.convert.syntax import escaped
from arpent.harvests.models.documents import Document
from arpent.html.elements import attribute
from arpent.html.furniture import frame_address

_FRAME_LINK = re.compile(r"\[Embedded page(?:: (?:[^\\\[\]\n]|\\.)*+)?\]\(<(https?://[^\s<>]+)>\)")
_PICTURE = re.compile(r"\.(?:svgz?|png|jpe?g|gif|webp|avif)$", re.I)
_MENU = re.compile("nav|menu|toc|contents|index|list|tree|left|side|top|head|banner|foot|bottom|search|toolbar", re.I)
_CONTENT = re.compile("main|content(?!s)|body|topic|right|text|classframe|basefrm", re.I)


def set_aside_frames(root: Element, inventory: Inventory, base: str, placeholders: Placeholders) -> tuple[str, ...]:
    """Replaces each frame by a link or its picture, and gives the addresses of the framed pages of the same site."""
    own: dict[str, None] = {}
    for frame in inventory.select(root, 'iframe, object[type="text/html"], embed[type="text/html"]'):
        address = frame_address(frame, base)
        unseen = {attribute(frame, "width"), attribute(frame, "height")} & {"0", "1"}
        if address is None or unseen or re.search(r"display:\s*none", attribute(frame, "style")):
            frame.extract()
            continue
        if _PICTURE.search(path_of(address)):  # Doxygen frames its graphs
            placeholders.put(frame, f"![{escaped(attribute(frame, 'title'))}](<{address}>)")
            continue
        placeholders.put(frame, _frame_link(address, attribute(frame, "title")))
        if site_key(address) == site_key(base):
            own[address] = None
    return tuple(own)


def read_frameset(frames: list[Element], base: str) -> tuple[str, tuple[str, ...]]:
    """Gives the link to the frame that shows the content, and its address if it is of the same site."""

    def score(frame: Element) -> int:
        name = f"{attribute(frame, 'name')} {attribute(frame, 'id')}"
        file = attribute(frame, "src").rpartition("/")[2]
        return 4 * bool(_CONTENT.search(name)) - 2 * bool(_MENU.search(name)) - bool(_MENU.search(file))

    for frame in sorted(frames, key=score)[::-1]:
        if address := frame_address(frame, base):
            return _frame_link(address, attribute(frame, "title")), (address,) if site_key(address) == site_key(
                base
            ) else ()
    return "", ()


def _frame_link(address: str, title: str) -> str:
    return f"[Embedded page{f': {escaped(title)}' if title.strip() else ''}](<{address}>)"


def with_frames(document: Document, frames: Mapping[str, Document]) -> Document:
    """Puts each frame's text in place of its first link. A frame that is not given stays a link."""
    waiting = {url: frames[url] for url in document.frames if url in frames and frames[url].markdown.strip()}
    shown: list[Document] = []

    def text(mark: re.Match[str]) -> str:
        if frame := waiting.pop(mark[1], None):
            shown.append(frame)
            return frame.markdown.strip()
        return mark[0]

    markdown = put_blocks(document.markdown, _FRAME_LINK, text)
    return replace(
        document,
        markdown=markdown,
        words=document.words + sum(frame.words for frame in shown),
        code_blocks=document.code_blocks + sum(frame.code_blocks for frame in shown),
        links=tuple(dict.fromkeys(link for page in (document, *shown) for link in page.links)),
        frames=(),
    )
