"""Small things within the text that are for the mouse: permalink signs, buttons, icons and fields."""

import re

from selectolax.lexbor import LexborNode as Node

from arpent.harvests.convert.layout import WIDGET
from arpent.harvests.convert.nodes import HEADING_TAGS, HEADINGS, attribute, below, drop, rename, text_of, unwrap

_UNSPOKEN = (
    "a:is(.srclink, .src, .md-content__button, .viewcode-back, .sl-anchor-link, :has(> .viewcode-link)), "
    "span:is(.sr-only, .visually-hidden, .screen-reader-text, .out-of-band), summary.hideme, "
    '.material-icons, .material-symbols-outlined, div[class*="language-"] > span.lang, rustdoc-toolbar, '
    "clipboard-copy, select, dialog, input:not([type=checkbox]), label[for^=__], canvas, "
    'object:not([type="text/html"]), embed:not([type="text/html"])'
)
_PERMALINK = re.compile("anchor|headerlink|permalink|hash-link", re.I)
_LONGEST_LABEL = 40
_SIGNS = "#¶§🔗⚓↩\ufe0e\ufe0f\u200b\xa0 \n\t"
_COMMAND = re.compile(
    r"\W*(?:cop(?:y|ied|ier)\b.{0,20}|hide|show|expand.{0,6}|collapse.{0,6}|close|yes|no|share|print|run|try it"
    r"|ask ai|toggle.*)?\W*",
    re.I,
)
_IN_TEXT = HEADING_TAGS | {"p", "li", "td", "th", "dt", "dd", "summary", "span", "strong", "em"}


def drop_controls(root: Node) -> None:
    for node in below(root, _UNSPOKEN):
        drop(node)
    for link in root.css("a[href]"):
        text = link.text().strip(_SIGNS)
        if _is_sign(link) if not text else len(text) < _LONGEST_LABEL and WIDGET.match(text) and _stands_alone(link):
            drop(link)
    for link in below(root, f':is({HEADINGS}) a[href^="#"]'):
        if _PERMALINK.search(attribute(link, "class")) and link.parent and text_of(link.parent) != text_of(link):
            drop(link)
        else:
            unwrap(link)
    for button in below(root, "button"):
        _settle(button)


def _is_sign(link: Node) -> bool:
    """For a link with no words: whether it only marks a place, as against showing a picture or an operator."""
    if _PERMALINK.search(attribute(link, "class")):
        return True
    return "#" in attribute(link, "href") and not link.css_first("img, code")


def _stands_alone(link: Node) -> bool:
    parent = link.parent
    return parent is not None and (parent.tag not in ("p", "li", "td") or text_of(parent) == text_of(link))


def _settle(button: Node) -> None:
    """A button's words stay when they are code, label folded text, or are part of a sentence."""
    attributes = button.attributes
    parent = button.parent
    if button.css_first("pre, code"):
        unwrap(button)
    elif _COMMAND.fullmatch(text_of(button)[:100]) or "copy" in attribute(button, "class").lower():
        drop(button)
    elif parent and parent.tag in _IN_TEXT:
        unwrap(button)
    elif "aria-haspopup" not in attributes and (
        {"aria-expanded", "aria-controls"} & attributes.keys()
        or re.search("accordion|collaps", attribute(button, "class"))
    ):
        rename(button, "summary")
    else:
        drop(button)
