"""Markdown as plain text, in which code keeps every character."""

import re

_LINK = re.compile(r"""!?\[((?:[^\[\]\\]|\\.){0,500}+)\]\((?:[^()\s]|\([^()\s]*+\))*+(?: "[^"\n]*+")?\)""")
_CODE = re.compile(
    r"^[ \t>]*+(?:(?:[-*+]|\d++[.)]) ++)?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)[^\n]*+\n?"
    r"(?P<block>(?s:.*?))(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)"
    r"|(?<![`\\])(?P<ticks>`++)(?P<span>[^\n]{1,2000}?)(?<!`)(?P=ticks)(?!`)",
    re.M,
)
_MARKUP = re.compile(
    r'(?=[#<*\\])(?:^#{1,6} |<a id="[^"\s]++"></a>|(?<!\\)\*\*|(?<![\w\\])\*(?=[\w\0])|(?<=[\w\0.!?])\*(?!\w)'
    r"|\\(?=[^\w\0]|_))",
    re.M,
)
_HELD = re.compile(r"\0(\d+)\0")


def plain_text(markdown: str, code_length: int | None = None) -> str:
    """Gives the text, with only the first `code_length` characters of each block of code."""
    code: list[str] = []

    def hold(found: re.Match[str]) -> str:
        code.append(found["span"] or found["block"][:code_length])
        return f"\0{len(code) - 1}\0"

    # Looking for one character is many times quicker than a pattern that finds nothing.
    prose = markdown.replace("\0", "")
    if "`" in prose or "~~~" in prose:
        prose = _CODE.sub(hold, prose)
    if "](" in prose:
        prose = _LINK.sub(r"\1", prose)
    prose = prose.replace("<br>", " ")
    if any(sign in prose for sign in "#<*\\"):
        prose = _MARKUP.sub("", prose)
    return _HELD.sub(lambda found: code[int(found[1])], prose)


def linked_share(markdown: str, text: str) -> float:
    """Gives the share of a section's plain text that is in links: near 1 for a table of contents."""
    linked = sum(map(len, _LINK.findall(markdown))) if "](" in markdown else 0
    return linked and min(1.0, linked / (len(" ".join(text.split())) or 1))
