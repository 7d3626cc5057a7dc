"""A bound on the depth of HTML. A parser's time grows with the square of the depth: 40,000 open tags take seconds."""

import re
from collections import Counter

DEPTH = 2000  # browsers stop nesting at 512
HARMLESS_TAGS = 10_000
_SLOW_DEPTH = 3000  # parsed in 0.1 s
_STRETCH = 8192

# Elements that have no end tag, or need none, do not nest.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:a|area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|td|th|tr|track|wbr"
    r"|path|circle|rect|line|polygon|polyline|use|stop)[\s/>])([a-z][^\s/<>]*+)",
    re.IGNORECASE,
)


def may_be_deep(html: str) -> bool:
    """A quick look, which tags that need no end also alarm: whether thousands more are ever opened than closed."""
    excess = 0
    for start in range(0, len(html), _STRETCH):
        excess = max(
            excess + html.count("<", start, start + _STRETCH) - 2 * html.count("</", start, start + _STRETCH), 0
        )
        if excess > _SLOW_DEPTH:
            return True
    return False


def within_depth(html: str, deepest: int = DEPTH) -> str:
    """The page, up to the tag that opens too deep."""
    if html.count("<") <= max(HARMLESS_TAGS, deepest):
        return html
    depth = 0
    still_open: Counter[str] = Counter()
    for tag in _NESTING_TAG.finditer(html):
        name = tag[2].lower()
        # An end tag that matches nothing closes nothing.
        step = -min(still_open[name], 1) if tag[1] else 1
        still_open[name] += step
        depth += step
        if depth > deepest:
            return html[: tag.start()]
    return html
