"""A page's Markdown cut at its headings, and a section as plain text."""

import re
from collections.abc import Iterator

from arpent.core import limits
from arpent.core.text import one_line
from arpent.search.models import Section

_LENGTH = 3000  # characters, past which a section is cut at the next blank line
_LINE = re.compile(rf"[^\n]{{1,{_LENGTH}}}\n?|\n")
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})(.*)")
_HEADING = re.compile(r"#{1,6}[ \t]+(.*)")
_LINK = re.compile(r"""!?\[((?:[^\[\]\\]|\\.){0,500}+)\]\((?:[^()\s]|\([^()\s]*+\))*+(?: "[^"\n]*+")?\)""")
_MARKUP = re.compile(
    r"^[ \t>]*(?:```|~~~).*|^#{1,6} |`+|(?<!\\)\*\*|(?<![\w\\])\*(?=\w)|(?<=\w)\*(?!\w)|\\(?=[\W_])", re.M
)


def sections_of(markdown: str, title: str) -> Iterator[Section]:
    """Cuts a page at its headings. Text before the first stands under the page's title."""
    heading, start, fence = title[: limits.HEADING_LENGTH], 0, ""
    for match in _LINE.finditer(markdown):
        line, at = match[0], match.start()
        found = None if fence else _HEADING.match(line)
        is_long = at - start > (_LENGTH if line.isspace() and not fence else 2 * _LENGTH)
        if at > start and (found or is_long):
            yield Section(heading, start, at)
            start = at
        if found:
            heading = one_line(plain_text(found[1]))[: limits.HEADING_LENGTH]
        elif marks := _FENCE.match(line):
            closes = marks[1].startswith(fence) and not marks[2].strip()
            fence = marks[1] if not fence else "" if closes else fence
    yield Section(heading, start, len(markdown))


def plain_text(markdown: str) -> str:
    return _MARKUP.sub("", _LINK.sub(r"\1", markdown))


def body_of(section: str) -> str:
    """Gives a section as plain text, without its heading."""
    heading = _HEADING.match(section)
    return plain_text(section[heading.end() :] if heading else section)


def linked_share(section: str) -> float:
    """Gives the share of a section's text that is in links: near 1 for a table of contents."""
    return min(1.0, sum(map(len, _LINK.findall(section))) / (len(" ".join(plain_text(section).split())) or 1))
