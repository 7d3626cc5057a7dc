"""Markdown as plain text, in which code keeps every character."""

import re

# Each pattern opens with the characters that it can start at, which lets the search skip all others.
_LINK = re.compile(r"""(?:!\[|\[)((?:[^\[\]\\]++|\\.){0,100}+)\]\((?:[^()\s]++|\([^()\s]*+\))*+(?: "[^"\n]*+")?\)""")
_CODE = re.compile(
    r"\n[ \t>]*+(?:(?:[-*+]|\d++[.)]) ++)?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)[^\n]*+\n?"
    r"(?P<block>(?:[^\n]*+\n?)*?)(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)"
    r"|`(?<![`\\]`)(?P<ticks>`*+)(?P<span>[^\n]{1,2000}?)(?<!`)`(?P=ticks)(?!`)",
    re.M,
)
_MARKUP = re.compile(
    r'#(?<=\n#)#{0,5} |<a id="[^"\s]++"></a>|\*(?:(?<!\\\*)\*|(?<![\w\\]\*)(?=[\w\0])|(?<=[\w\0.!?]\*)(?!\w))'
    r"|\\(?=[^\w\0]|_)"
)


def plain_text(markdown: str, code_length: int | None = None) -> str:
    """Gives the text, with only the first `code_length` characters of each block of code."""
    code: list[str] = []

    def hold(found: re.Match[str]) -> str:
        code.append(found["span"] or found["block"][:code_length])
        return f"\0{len(code) - 1}\0" if found["span"] else f"\n\0{len(code) - 1}\0"

    prose = _CODE.sub(hold, "\n" + markdown.replace("\0", ""))
    pieces = _MARKUP.sub("", "".join(_LINK.split(prose)).replace("<br>", " "))[1:].split("\0")
    pieces[1::2] = map(code.__getitem__, map(int, pieces[1::2]))
    return "".join(pieces)


def linked_share(markdown: str, text: str) -> float:
    """Gives the share of a section's plain text that is in links: near 1 for a table of contents."""
    linked = sum(map(len, _LINK.findall(markdown))) if "](" in markdown else 0
    return linked and min(1.0, linked / (len(" ".join(text.split())) or 1))
