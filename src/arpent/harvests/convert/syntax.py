"""Pieces of Markdown's syntax that every writer of documents shares."""

import re
import string
from collections.abc import Callable, Sequence
from urllib.parse import quote

CODE_SPAN = r"`(?<!``)(?P<ticks>`*+)[^\n]{1,2000}?`(?<!``)(?P=ticks)(?!`)"
LINK_TARGET = r"(?:[^\s()]++|\([^\s()]*+\))++"

_TICKS = re.compile("`+")
_LINK = re.compile(r"\[(?:[^\[\]\n]++|\[[^\[\]\n]*+\](?:\([^()\s]*+\))?)*+\]\((?:[^()\n]++|\([^()\n]*+\))*+\)")
_TARGET = re.compile(rf"\]\(({LINK_TARGET})\)")
_PUNCTUATION = string.punctuation.encode()
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")  # Thai, Japanese and Chinese
_ASCII = bytes(range(128))
_WORD_MARKS = bytes(ord(" " if bytes([byte]).isspace() else "w") for byte in range(256))
_SPECIAL = re.compile(r"[\\`*\[\]<]|(?<!\w)_")
_ANCHOR_MARK = re.compile(r' <a id="[^"\s]++"></a>$', re.M)
_IN_A_FRAGMENT = "!$%'()*+,/:;=?@[]"


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def code_span(code: str) -> str:
    ticks = "`" * (_longest_ticks(code) + 1)
    gap = " " if "`" in code else ""
    return f"{ticks}{gap}{code}{gap}{ticks}"


def _longest_ticks(code: str) -> int:
    return max(map(len, _TICKS.findall(code)), default=0)


def escaped(text: str) -> str:
    """Puts plain text on one line, escaped so that Markdown shows it as it is."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def table(rows: Sequence[Sequence[str]]) -> str:
    """Writes a table whose first row is the header. Cells hold Markdown, of any number of lines."""
    width = max(map(len, rows))
    lines = ["| " + " | ".join([*map(_cell, row), *[""] * (width - len(row))]) + " |" for row in rows]
    lines.insert(1, "|" + " --- |" * width)
    return "\n".join(lines)


def _cell(markdown: str) -> str:
    return "<br>".join(filter(None, (line.strip() for line in markdown.split("\n")))).replace("|", "\\|")


def link_targets(markdown: str) -> set[str]:
    return set(_TARGET.findall(markdown))


def count_words(markdown: str) -> int:
    """Counts the words outside links. In scripts that have no spaces, two characters count as one word."""
    data = _LINK.sub(" ", without_anchors(markdown)).encode(errors="replace")
    spaced = (b" " + data).translate(_WORD_MARKS, _PUNCTUATION).count(b" w")
    return spaced + sum(map(len, _UNSPACED.findall(data.translate(None, _ASCII).decode()))) // 2


def rewrite_lines(markdown: str, sign: re.Pattern[str], rewrite: Callable[[str], str]) -> str:
    """Rewrites the lines in which a sign stands, and passes over the others."""
    pieces: list[str] = []
    done = 0
    while found := sign.search(markdown, done):
        start = markdown.rfind("\n", 0, found.start()) + 1
        end = markdown.find("\n", found.end())
        end = len(markdown) if end < 0 else end
        pieces += markdown[done:start], rewrite(markdown[start:end])
        done = end
    return "".join(pieces) + markdown[done:]


def anchor_mark(anchor: str) -> str:
    """Writes what ends a heading that has an anchor. Every Markdown viewer hides it, and can link to it."""
    return f' <a id="{quote(anchor, safe=_IN_A_FRAGMENT)}"></a>'


def without_anchors(markdown: str) -> str:
    return _ANCHOR_MARK.sub("", markdown)
