"""Faults that a reader sees in a page's text: filler, a program's errors, garbled letters and skipped headings."""

import re

from turbohtml import Element, Text

from arpent.audits.extractors.extractor import FetchedPage, extractor
from arpent.core.messages import Message
from arpent.core.text import one_line
from arpent.html.elements import text_of

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MAIN = 'main, [role="main"]'
_FRAME = "nav, aside, footer, dialog, [role=navigation], [role=dialog], [hidden], #sidebar, #footer, .sidebar, .footer"
_VERBATIM = "script, style, noscript, pre, code, samp, kbd, tt, textarea, blockquote, [hidden]"
# Its first words alone, between quotation marks, are a mention of it.
_FILLER = re.compile(r"lorem\s+ipsum\s+(?:dolor,?\s+sit(?![^.]{0,20}[”\"»])|is\s+simply\s+dummy)", re.IGNORECASE)
_ABOUT_FILLER = re.compile("lorem|ipsum|dummy text", re.IGNORECASE)
_PHP_ERROR = re.compile(
    r"<b>(Warning|Notice|Deprecated|(?:Fatal|Parse) error)</b>: +([^<]{1,2000}) in <b>[^<]{1,500}</b> on line <b>"
)
# UTF-8 that was read as Windows-1252: an accented letter within a word, or a curly quote or a dash.
_MOJIBAKE = re.compile("[a-z]Ã[\xa0-\xbf]|Ã[\xa1-\xbf][a-z]|â€[™œ“”˜¦\x9d]")
_MOJIBAKE_OR_LOSS = re.compile(f"{_MOJIBAKE.pattern}|\ufffd")
_QUOTED = 120
_AROUND = 20  # characters quoted on each side of a match


@extractor(None, usual="")
def filler_text(page: FetchedPage) -> str:
    # One search of the page rules out nearly all.
    if not ("psum" in page.html or "PSUM" in page.html) or _ABOUT_FILLER.search(page.title):
        return ""
    # Its first words are often in bold, so the search runs across tags.
    texts = (node for node in page.elements.root.descendants if isinstance(node, Text))
    prose = "".join(node.text if _is_prose(node) else "|" for node in texts)
    found = _FILLER.search(prose)
    return one_line(prose[found.start() : found.end() + _AROUND]) if found else ""


@extractor(None, usual="")
def program_error(page: FetchedPage) -> str:
    """Quotes a message that PHP has printed into the page."""
    found = _PHP_ERROR.search(page.html) if page.elements.named("b") and " on line <b>" in page.html else None
    return one_line(f"{found[1]}: {found[2]}")[:_QUOTED] if found else ""


@extractor(None, usual="", of_source=True)
def garbled_text(page: FetchedPage) -> str:
    """Quotes text that was read or stored in the wrong encoding."""
    if page.html.isascii() or not any(letter in page.html for letter in "\ufffdÃ€"):
        return ""
    # The replacement character is no fault of decoding if the page writes it, or was cut within a letter.
    is_meant = page.response.cut or "\ufffd".encode() in page.response.body
    return _first_in_prose(page, _MOJIBAKE if is_meant else _MOJIBAKE_OR_LOSS)


@extractor(None, usual="")
def skipped_heading(page: FetchedPage) -> str:
    """Quotes the first heading of the content that is more than one level under the one before it."""
    elements = page.elements
    if not any(map(elements.named, _HEADINGS[2:])):
        return ""
    before = 0  # what comes before the H1 is the site's frame
    for heading in elements.root.iter_elements(_HEADINGS):
        level = int(heading.tag[1])
        if level <= before + 1:
            before = level
        elif before and _is_in_content(heading, page) and (text := one_line(text_of(heading)[:_QUOTED])):
            return Message("{tag} “{text}” follows {before}", tag=f"<h{level}>", text=text, before=f"<h{before}>")
    return ""


def _first_in_prose(page: FetchedPage, pattern: re.Pattern[str]) -> str:
    for node in page.elements.root.descendants:
        if isinstance(node, Text) and (found := pattern.search(node.text)) and _is_prose(node):
            return one_line(node.text[max(0, found.start() - _AROUND) : found.end() + _AROUND])
    return ""


def _is_prose(node: Text) -> bool:
    """Tells whether it is outside code and quotations, which may show anything."""
    return isinstance(node.parent, Element) and not node.parent.closest(_VERBATIM)


def _is_in_content(heading: Element, page: FetchedPage) -> bool:
    return not heading.closest(_FRAME) and (heading.closest(_MAIN) is not None or not page.once(_has_main))


def _has_main(page: FetchedPage) -> bool:
    return bool(page.elements.select(_MAIN))
