"""Manifests that are written in Markdown."""

import re
from collections.abc import Iterator

from arpent.core.responses import Response

_HTML = re.compile(r"<(?:!doctype|!--|\?xml|html|head|body|meta|title|script|div|h1)\b", re.IGNORECASE)
_MISSING = re.compile(r"#* ?(?:404\W{0,3})?(?:page )?not found\s*$", re.IGNORECASE | re.MULTILINE)
_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)([^`]*+)$")
_LINK = re.compile(
    r"(?<!!)\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]"
    r"\(\s*+(?:<([^<>]*+)>|((?:[^\s()]++|\([^\s()]*+\)| (?![\s\"']))*+))([^()]*+)\)"
)


def markdown_in(response: Response) -> str:
    """The text, or nothing when a catch-all answered with a page or with "not found"."""
    text = response.text().replace("\r\n", "\n").strip()
    # A sidebar often opens with a comment that names the file.
    start = re.sub(r"\A(?:<!--.*?-->\s*)+", "", text[:2000], flags=re.DOTALL)
    return "" if _HTML.match(start) or _MISSING.match(start) or "\0" in start else text


def lines_in(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is prose rather than fenced code."""
    fence = ""
    for line in text.split("\n"):
        found = _FENCE.match(line)
        yield line, not fence and not found
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence) and not found[2].strip():
            fence = ""


def links_in(line: str) -> Iterator[tuple[str, str, str]]:
    """The text, the target and the quoted title of each link."""
    for found in _LINK.finditer(line):
        yield found[1].strip("*` "), (found[2] or found[3] or "").strip(), found[4]
