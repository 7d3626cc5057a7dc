"""Small things within the text that are for the mouse: permalink signs, buttons, icons and fields."""

import re

from turbohtml import Element

from arpent.harvests.convert.layout import WIDGET
from arpent.harvests.convert.nodes import HEADING_TAGS, HEADINGS, parent_of, rename, unwrap
from arpent.html.elements import attribute, text_of

_CONTROLS = (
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


def drop_controls(root: Element) -> None:
    root.remove(_CONTROLS)
    for link in root.select("a[href]"):
        text = link.text.strip(_SIGNS)
        is_widget = len(text) < _LONGEST_LABEL and WIDGET.match(text) and _stands_alone(link)
        if is_widget or (not text and _is_permalink(link)):
            link.extract()
    for link in root.select(f':is({HEADINGS}) > a[href^="#"]'):
        is_whole_heading = text_of(parent_of(link) or link) == text_of(link)
        if _PERMALINK.search(attribute(link, "class")) and not is_whole_heading:
            link.extract()
        else:
            unwrap(link)
    for button in root.select("button"):
        _drop_button(button)


def _is_permalink(link: Element) -> bool:
    """Says whether a link with no words only marks a place, as against showing a picture or an operator."""
    if _PERMALINK.search(attribute(link, "class")):
        return True
    return "#" in attribute(link, "href") and not link.select_one("img, code")


def _stands_alone(link: Element) -> bool:
    parent = parent_of(link)
    return parent is not None and (parent.tag not in ("p", "li", "td") or text_of(parent) == text_of(link))


def _drop_button(button: Element) -> None:
    """Removes a button, but keeps its words when they are code, label folded text, or are part of a sentence."""
    names = attribute(button, "class")
    unfolds = button.matches("[aria-expanded], [aria-controls]") or re.search("accordion|collaps", names)
    parent = parent_of(button)
    if button.select_one("pre, code"):
        unwrap(button)
    elif _COMMAND.fullmatch(text_of(button)[:100]) or "copy" in names.lower():
        button.extract()
    elif parent and parent.tag in _IN_TEXT:
        unwrap(button)
    elif unfolds and "aria-haspopup" not in button.attrs:
        rename(button, "summary")
    else:
        button.extract()
