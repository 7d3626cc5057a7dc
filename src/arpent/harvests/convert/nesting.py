"""Bounding how deep HTML nests: the parser's time grows with the square of the depth, and the converter gives up."""

import re
from collections import Counter

DEPTH = 200  # real pages stay under 100

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*+)[^<>]*+>", re.I | re.S
)
_NEVER_NEST = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"),
    *("p", "li", "dt", "dd", "td", "th", "tr", "tbody", "thead", "tfoot", "option", "html", "head", "body"),
}
_WORTH_A_LEVEL = frozenset(["pre", "code", "a", "h1", "h2", "h3", "h4", "h5", "h6"])


def flatten(html: str) -> str:
    """The same text, without the wrappers that stand deeper than `DEPTH`."""
    stack: list[tuple[str, bool]] = []
    opened: Counter[str] = Counter()

    def filtered(token: re.Match[str]) -> str:
        name = (token[3] or "").lower()
        if not name or name in _NEVER_NEST:
            return token[0]
        kept = True
        if not token[2]:
            if token[0].endswith("/>") and (opened["svg"] or opened["math"]):
                return token[0]
            kept = len(stack) < DEPTH or (name in _WORTH_A_LEVEL and not opened[name])
            stack.append((name, kept))
            opened[name] += 1
        elif opened[name]:
            closed = ""
            while closed != name:
                closed, kept = stack.pop()
                opened[closed] -= 1
        return token[0] if kept else "" if opened["pre"] else " "

    return _TOKEN.sub(filtered, html)
