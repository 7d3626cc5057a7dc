"""What a browser or a small script of the page would put in its place, done without running either."""

import re

from turbohtml import Comment, Element, Node, Text

from arpent.html.elements import attribute, parse
from arpent.html.nodes import parent_of, unwrap

# React's calls that fill a boundary (`$RC`, `$RR`) name the place first. The one that fills a segment names it second.
_REACT_CALL = re.compile(r'\$R([CRS])\(\s*"([^"]{1,100})"\s*,\s*"([^"]{1,100})"')
_CLOSED_ANCHOR = re.compile(r'(<a (?:id|name)="[^"<>]*") ?/>')
_SHADOW_ROOT = "template[shadowrootmode], template[shadowroot]"
_MASKED_LINK = "/cdn-cgi/l/email-protection"


def parse_as_shown(html: str) -> Element:
    """Parses a page, with its streamed blocks, shadow roots and masked addresses as a reader gets them."""
    if "xhtml" in html[:1000]:  # read as HTML, an anchor that closes itself would run on into the next sections
        html = _CLOSED_ANCHOR.sub(r"\1></a>", html)
    tree = parse(html, keep_templates=True)
    if tree.find("template"):
        _place_streamed(tree, html)
        for template in reversed(tree.select(_SHADOW_ROOT)):  # inner ones first
            _place_shadow_root(template)
        tree.remove("template")
    if "data-cfemail" in html or _MASKED_LINK in html:
        _unmask_addresses(tree)
    return tree


def _place_streamed(tree: Element, html: str) -> None:
    """Moves each block that React sent late to where its fallback, such as "Loading", stands."""
    calls = _REACT_CALL.findall(html)
    by_id = {node.attr("id"): node for node in tree.select("[id]")} if calls else {}
    for kind, first, second in calls:
        place, block = (by_id.pop(name, None) for name in ((second, first) if kind == "S" else (first, second)))
        if place is None or block is None or place.parent is None or block in place.ancestors:
            continue
        if kind != "S":
            _drop_fallback(place)
        place.replace_with(*block)
        block.extract()


def _drop_fallback(place: Element) -> None:
    """Removes what follows the place, up to the comment that closes its boundary. Boundaries nest."""
    fallback: list[Node] = []
    depth = 1
    for node in place.next_siblings:
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        if not depth:
            for each in fallback:
                each.extract()
            return
        fallback.append(node)


def _place_shadow_root(template: Element) -> None:
    """Puts the shadow tree in its host, and the host's own children in its slots. One with no slot is kept last."""
    host = parent_of(template)
    if host is None:
        return
    assigned: dict[str, list[Node]] = {}
    for child in host:
        if child != template:
            assigned.setdefault(attribute(child, "slot") if isinstance(child, Element) else "", []).append(child)
    slots = template.select("slot")
    template.replace_with(*(node for fragment in template for node in fragment))
    for slot in slots:
        given = assigned.pop(attribute(slot, "name"), [])
        if any(isinstance(node, Element) or node.text.strip() for node in given):
            slot.clear()
            slot.extend(given)
        unwrap(slot)


def _unmask_addresses(tree: Element) -> None:
    """Undoes Cloudflare's masking of whatever looks like an e-mail address, such as `git@host` or `name@1.2`."""
    for node in tree.select("[data-cfemail]"):
        if (text := _unmasked(attribute(node, "data-cfemail"))) and node.parent:
            node.replace_with(Text(text))
    for link in tree.select(f'a[href*="{_MASKED_LINK}#"]'):
        if address := _unmasked(attribute(link, "href").partition("#")[2]):
            link.attrs["href"] = f"mailto:{address}"


def _unmasked(code: str) -> str:
    """Decodes hexadecimal bytes, each of which is combined with the first by exclusive or."""
    try:
        key, *rest = bytes.fromhex(code)
        return bytes(byte ^ key for byte in rest).decode()
    except ValueError:
        return ""
