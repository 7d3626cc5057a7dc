"""A documentation page as Markdown."""

import re
from dataclasses import dataclass

# Where a page's text was read, best first. Empty if a list held it, and None if that was not recorded.
Sources = tuple[str, ...] | None

_LINK_TARGET = re.compile(r"\]\([^)\s]*\)")


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    title: str
    markdown: str  # the main content, with absolute links and no front matter
    words: int = 0  # of the main content, without the text of its links
    code_blocks: int = 0
    lang: str | None = None
    canonical: str | None = None
    links: tuple[str, ...] = ()  # of the whole page, menus included, normalised, each once
    frames: tuple[str, ...] = ()  # frames of the same site that the main content shows, each marked in `markdown`
    needs_scripts: bool = False  # the page is an empty shell that a script would fill
    cut: bool = False  # its text was too long, and stops early


def without_link_targets(markdown: str) -> str:
    return _LINK_TARGET.sub("]", markdown)
