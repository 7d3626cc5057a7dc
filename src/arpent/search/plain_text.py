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
    r'^#{1,6} |<a id="[^"\s]++"></a>|(?<!\\)\*\*|(?<![\w\\])\*(?=[\w\0])|(?<=[\w\0.!?])\*(?!\w)|\\(?=[^\w\0]|_)', re.M
)
_HELD = re.compile(r"\0(\d+)\0")


def plain_text(markdown: str) -> str:
    code: list[str] = []

    def hold(found: re.Match[str]) -> str:
        code.append(found["span"] or found["block"])
        return f"\0{len(code) - 1}\0"

    prose = _LINK.sub(r"\1", _CODE.sub(hold, markdown.replace("\0", ""))).replace("<br>", " ")
    return _HELD.sub(lambda found: code[int(found[1])], _MARKUP.sub("", prose))


def linked_share(section: str) -> float:
    """Gives the share of a section's text that is in links: near 1 for a table of contents."""
    return min(1.0, sum(map(len, _LINK.findall(section))) / (len(" ".join(plain_text(section).split())) or 1))
