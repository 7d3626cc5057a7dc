"""Bounds on how deep HTML nests, since the time to parse it can grow with the square of the depth."""

import re
from collections import Counter

DEPTH = 2000  # browsers stop nesting at 512
_FLAT_DEPTH = 200  # real pages stay under 100
_HARMLESS_TAGS = 10_000
_SLOW_DEPTH = 3000  # parsed in 0.1 s
_STRETCH = 8192

# Elements that have no end tag, or need none, do not nest.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:a|area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|td|th|tr|track|wbr"
    r"|path|circle|rect|line|polygon|polyline|use|stop)[\s/>])([a-z][^\s/<>]*+)",
    re.IGNORECASE,
)
_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*+)[^<>]*+>", re.I | re.S
)
_NEVER_NEST = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"),
    *("p", "li", "dt", "dd", "td", "th", "tr", "tbody", "thead", "tfoot", "option", "html", "head", "body"),
}
_WORTH_A_LEVEL = {
    *("pre", "code", "a", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("ul", "ol", "dl", "table", "blockquote", "b", "strong", "i", "em"),
}


def may_be_deep(html: str) -> bool:
    """Says whether thousands more tags are ever opened than closed. It is quick, and errs on tags with no end."""
    excess = 0
    for start in range(0, len(html), _STRETCH):
        excess = max(
            excess + html.count("<", start, start + _STRETCH) - 2 * html.count("</", start, start + _STRETCH), 0
        )
        if excess > _SLOW_DEPTH:
            return True
    return False


def within_depth(html: str) -> str:
    """Cuts the page at the tag that opens too deep, which is quicker than `flatten` where the rest is not needed."""
    if html.count("<") <= _HARMLESS_TAGS:
        return html
    depth = 0
    still_open: Counter[str] = Counter()
    for tag in _NESTING_TAG.finditer(html):
        name = tag[2].lower()
        # An end tag that matches nothing closes nothing.
        step = -min(still_open[name], 1) if tag[1] else 1
        still_open[name] += step
        depth += step
        if depth > DEPTH:
            return html[: tag.start()]
    return html


def flatten(html: str) -> str:
    """Gives the same text, without the wrappers that stand too deep."""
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
            depth = len(stack) + 3 * opened["table"]  # each has a body, a row and a cell
            kept = depth < _FLAT_DEPTH or (name in _WORTH_A_LEVEL and opened[name] < 3)
            stack.append((name, kept))
            opened[name] += 1
        elif opened[name]:
            closed = ""
            while closed != name:
                closed, kept = stack.pop()
                opened[closed] -= 1
        return token[0] if kept else "" if opened["pre"] else " "

    return _TOKEN.sub(filtered, html)
