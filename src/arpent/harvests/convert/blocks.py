"""Markup that has a meaning which the converter would lose: signatures, admonitions, images and links."""

import re

from ada_url import join_url
from turbohtml import Element, Text

from arpent.harvests.convert.inventory import Inventory
from arpent.harvests.convert.placeholders import OPEN
from arpent.html.elements import attribute, find, text_of
from arpent.html.nodes import HEADINGS, children, element, label, parent_of, rename, replace, unwrap

_SIGNATURES = "dt.sig, dt:has(> .descname), table.memname, .code-header"
_KINDS = "note|tip|hint|important|warning|caution|danger|attention|error|seealso|success"
# With no other class, `info` is as often the description of an entry.
_ADMONITION = re.compile(
    rf"(?:^|\s)(?:admonition|admonitionblock|theme-admonition|callout|custom-block|starlight-aside|markdown-alert"
    rf"|alert|notice|awsdocs-note|confluence-information-macro|{_KINDS}|(?<=\s)info|info(?=\s))(?:\s|$)"
)
_KIND = re.compile(rf"\b(?:{_KINDS}|info)\b")
_TITLE = re.compile("title|heading|label", re.I)
_LONGEST_POWER = 20  # characters
_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src")


def rewrite_blocks(root: Element, inventory: Inventory) -> None:
    for signature in inventory.select(root, _SIGNATURES):
        if (text := text_of(signature)) and OPEN not in text:
            signature.tag = signature.tag if signature.tag in ("h3", "h4") else "p"
            signature.clear()
            signature.append(element("code", text))
    for node in root.select("div[class], aside[class]"):
        names = attribute(node, "class")
        if _ADMONITION.search(names):
            _quote(node, names)
    for reference in inventory.select(root, "sup > a"):
        if (raised := parent_of(reference)) and raised.tag == "sup":
            bare = not raised.text.lstrip().startswith("[")
            rename(raised, "span").insert(0, Text("[" * bare))
            raised.append(Text("]" * bare))
    for raised in inventory.select(root, "sup:has(> span)"):
        _open_footnote(raised)
    for holder in root.select(f"summary:has({HEADINGS}), dt:has({HEADINGS})"):
        rename(holder, "div")  # a heading cannot stand within the bold text that these become


def _open_footnote(raised: Element) -> None:
    """Puts in brackets a footnote that stands within its own number, where a style shows it under the pointer."""
    number = next(iter(raised), None)
    if isinstance(number, Text) and number.data.strip().isdecimal() and len(text_of(raised)) > _LONGEST_POWER:
        number.replace_with(Text(f" [{number.data.strip()}: "))
        rename(raised, "span").append(Text("]"))


def _leave_table(note: Element) -> None:
    """Takes a note out of the table that only sets an icon beside it."""
    table = note.select_one(":scope > table:only-child")
    cells = table.select(":scope > * > tr > *") if table else []
    if table and 1 < len(cells) <= 3 and cells[0].select_one("img") and not text_of(cells[0]):
        parts = [label(text_of(cell)) if cell.tag == "th" else rename(cell, "div") for cell in cells[1:]]
        table.insert_after(*parts)
        table.extract()


def _quote(node: Element, names: str) -> None:
    _leave_table(node)
    first = next((child for child in children(node) if child.text.strip()), None)
    text = text_of(first) if first else ""
    kind = _KIND.search(names)
    if first and len(text) < 100 and _TITLE.search(attribute(first, "class")) and not find(first, "a[href], code"):
        replace(first, label(text[0].upper() + text[1:] if text else ""))
    elif kind and len(node) and not _opens_with_a_title(node, first, kind[0]):
        node.insert(0, label(kind[0].capitalize()))
    rename(node, "blockquote")


def _opens_with_a_title(node: Element, first: Element | None, kind: str) -> bool:
    if first and (first.tag in ("h2", "h3", "h4", "h5", "h6") or _TITLE.search(attribute(first, "class"))):
        return True
    is_labelled = first is not None and first.tag == "p" and first.html == label(text_of(first)).html
    return is_labelled or text_of(node).lower().startswith(kind)


def rewrite_links(root: Element, inventory: Inventory, base: str) -> None:
    """Leaves only the addresses that a reader can follow."""
    for image in inventory.select(root, "img"):
        lazy = next(filter(None, map(image.attr, _LAZY_SOURCES)), None)
        source = lazy or image.attr("src") or attribute(image, "srcset").strip().partition(" ")[0]
        address = followable_url(source, base) if source else None
        if address and image.attr("width") not in ("0", "1"):
            replace(image, Element("img", {"src": address, "alt": " ".join(attribute(image, "alt").split())}))
        else:
            replace(image, Text(attribute(image, "alt")))
    for link in root.select('a[href*=":"]'):
        if not followable_url(attribute(link, "href"), base):
            unwrap(link)


def followable_url(href: str, base: str) -> str | None:
    """Gives the absolute address with its fragment, or None for scripts, inline data and what is no address."""
    try:
        address = join_url(base, href)
    except ValueError:
        return None
    return None if address.startswith(("javascript:", "vbscript:", "data:", "blob:", "about:")) else address
