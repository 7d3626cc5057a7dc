"""Markup that has a meaning which the converter would lose: formulas, signatures, admonitions, images and links."""

import re

from ada_url import join_url
from selectolax.lexbor import LexborNode as Node

from arpent.harvests.convert.marks import OPEN, Marks
from arpent.harvests.convert.nodes import (
    HEADINGS,
    attribute,
    below,
    children,
    element,
    label,
    rename,
    replace,
    text_of,
    unwrap,
)

_FORMULAS = (
    'span.katex-display, span.katex, math, script[type^="math/tex"], span.math, div.math, .arithmatex, mjx-container'
)
_TEX = 'annotation[encoding="application/x-tex"]'
_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$", re.S)
_SIGNATURES = "dt.sig, dt:has(> .descname), table.memname, .code-header"
_KINDS = "note|tip|hint|info|important|warning|caution|danger|attention|error|seealso|success"
_ADMONITION = re.compile(
    rf"(?:^|\s)(?:admonition|admonitionblock|theme-admonition|callout|custom-block|starlight-aside|markdown-alert"
    rf"|alert|notice|awsdocs-note|confluence-information-macro|{_KINDS})(?:\s|$)"
)
_KIND = re.compile(rf"\b(?:{_KINDS})\b")
_TITLE = re.compile("title|heading|label", re.I)
_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src")


def hold_formulas(root: Node, marks: Marks) -> None:
    """Formulas become TeX. Within a line it is a code span between dollars, so that nothing in it is escaped."""
    done: set[int] = set()
    for node in below(root, _FORMULAS):
        if node.mem_id in done or OPEN in node.text():
            continue
        done.update(inner.mem_id for inner in node.css(_FORMULAS))
        source = node.css_first(f"{_TEX}, script") or node.css_first("math") or node
        image = node.css_first("img")
        tex = (
            attribute(source, "alttext") or source.text().strip() or (attribute(image, "alt") if image else "")
        ).strip()
        if delimited := _DELIMITED.fullmatch(tex):
            tex = next(part for part in delimited.groups() if part is not None).strip()
        hints = " ".join(attribute(node, name) for name in ("class", "type", "display"))
        if tex and (node.tag == "div" or re.search("display|block|true", hints)):
            marks.hold(node, f"$$\n{tex}\n$$")
        elif tex:
            replace(node, element(node, "span", "$", element(node, "code", " ".join(tex.split())), "$"))


def restate_blocks(root: Node) -> None:
    for signature in below(root, _SIGNATURES):
        if (text := text_of(signature)) and OPEN not in text:
            replace(
                signature,
                element(
                    signature,
                    signature.tag or "p" if signature.tag in ("h3", "h4") else "p",
                    element(signature, "code", text),
                ),
            )
    for node in below(root, "div[class], aside[class]"):
        names = attribute(node, "class")
        if _ADMONITION.search(names):
            _quote(node, names)
    for reference in below(root, "sup > a"):
        if (raised := reference.parent) and raised.tag == "sup":
            bare = not raised.text().lstrip().startswith("[")
            replace(raised, element(raised, "span", "[" * bare, *raised.iter(include_text=True), "]" * bare))
    for holder in below(root, f"summary:has({HEADINGS}), dt:has({HEADINGS})"):
        rename(holder, "div")  # a heading cannot stand within the bold text that these become


def _quote(node: Node, names: str) -> None:
    first = next((child for child in children(node) if child.text().strip()), None)
    text = text_of(first) if first else ""
    kind = _KIND.search(names)
    if first and len(text) < 100 and _TITLE.search(attribute(first, "class")) and not first.css_first("a[href], code"):
        replace(first, label(first, text[0].upper() + text[1:] if text else ""))
    elif kind and (start := node.first_child) and not _opens_with_a_title(node, first, kind[0]):
        start.insert_before(label(node, kind[0].capitalize()), move=True)
    rename(node, "blockquote")


def _opens_with_a_title(node: Node, first: Node | None, kind: str) -> bool:
    if first and (first.tag in ("h2", "h3", "h4", "h5", "h6") or _TITLE.search(attribute(first, "class"))):
        return True
    return text_of(node).lower().startswith(kind)


def restate_links(root: Node, base: str) -> None:
    """Leave only addresses that a reader can follow."""
    for image in below(root, "img"):
        attributes = image.attrs
        lazy = next(filter(None, map(attributes.get, _LAZY_SOURCES)), None)
        source = lazy or attributes.get("src") or attribute(image, "srcset").strip().partition(" ")[0]
        address = followable(source, base) if source else None
        if address and attributes.get("width") not in ("0", "1"):
            picture = element(image, "img")
            picture.attrs["src"], picture.attrs["alt"] = address, " ".join(attribute(image, "alt").split())
            replace(image, picture)
        else:
            replace(image, attribute(image, "alt"))
    for link in below(root, 'a[href*=":"]'):
        if not followable(attribute(link, "href"), base):
            unwrap(link)


def followable(href: str, base: str) -> str | None:
    """The absolute address, with its fragment. None for scripts, inline data and what is no address."""
    try:
        address = join_url(base, href)
    except ValueError:
        return None
    return None if address.startswith(("javascript:", "vbscript:", "data:", "blob:", "about:")) else address
