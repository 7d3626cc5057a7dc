"""Lines and nesting: what a style makes a line stays one, and what is nested stays within its parent."""

import re
from collections.abc import Iterator

from turbohtml import Axis, Element, Text

from arpent.harvests.convert.inventory import Inventory
from arpent.html.elements import attribute
from arpent.html.nodes import HEADINGS, children, element, parent_of, rename

_RULE = re.compile(r"(?:\A|(?<=[{}]))\s*+([^{}@]++)\{([^{}]*+)\}")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|@media[^{@]*+\{(?:[^{}]*+\{[^{}]*+\})*+\s*\}", re.S)
_PLAIN_SELECTOR = re.compile(r"(?:[a-z][a-z0-9-]*|(?:[a-z][a-z0-9]*)?(?:[.#][a-zA-Z_][\w-]*)+)(?:\s*>\s*|\s+|$)")
_STYLES = {
    "block": re.compile(r"display:\s*(?:block|list-item|table-row\b)"),
    "row": re.compile(r"display:\s*(?:inline-)?(?:flex|grid)"),
    "lines": re.compile(r"white-space:\s*(?:pre|break-spaces)"),
}
# The classes by which Tailwind and Bootstrap say the same.
_UTILITIES = {
    "block": ".block, .d-block, .flex-col > *, .flex-column > *",
    "row": ".flex, .inline-flex, .grid, .d-flex",
    "lines": ".whitespace-pre, .whitespace-pre-line, .whitespace-pre-wrap",
}
_MOST_RULES = 200
_MOST_CSS = 200_000  # characters
_INLINE_CODE = "code, tt, kbd, samp"
_SPACES = re.compile(r"[ \t\n\r\f]+")
_ON_ONE_LINE = f"pre, a, summary, button, {HEADINGS}"


def read_styles(sheets: list[Element]) -> dict[str, str]:
    """Gives a selector for each kind of layout, from the page's own style elements. No style sheet is fetched."""
    css = _COMMENT.sub("", "".join(node.text for node in sheets)[:_MOST_CSS])
    selectors: dict[str, list[str]] = {kind: [classes] for kind, classes in _UTILITIES.items()}
    for written, body in _RULE.findall(css):
        for kind, style in _STYLES.items():
            if style.search(body):
                selectors[kind] += filter(_is_plain, map(str.strip, written.split(",")))
    return {kind: ", ".join(each[:_MOST_RULES]) for kind, each in selectors.items()}


def _is_plain(selector: str) -> bool:
    return selector.isascii() and selector[-1:] not in ("", ">") and not _PLAIN_SELECTOR.sub("", selector)


def keep_lines(root: Element, inventory: Inventory, styles: dict[str, str]) -> None:
    """Sets apart the inline elements that a style makes blocks or columns, and keeps the line ends that it shows."""
    with_style = root.select("[style]")

    def styled(kind: str) -> list[Element]:
        by_hand = (node for node in with_style if _STYLES[kind].search(attribute(node, "style")))
        return list(dict.fromkeys([*inventory.select(root, styles[kind]), *by_hand]))

    for node in styled("block"):
        if node.tag in ("span", "a", "code", "small", "label", "em", "strong", "b", "i") or "-" in node.tag:
            _set_apart(node)
    for node in styled("row"):
        for child in children(node)[1:]:
            child.insert_before(Text(" "))
    for node in styled("lines"):
        for text in _texts(node) if not node.closest("code") else ():
            first, *rest = text.data.split("\n")
            if rest and text.data.strip():
                text.replace_with(Text(first), *(part for line in rest for part in (element("br"), Text(line))))


def _set_apart(node: Element) -> None:
    outer = parent_of(node)
    if outer is None:
        return
    is_on_one_line = outer.closest(_ON_ONE_LINE) is not None
    for siblings, insert in ((node.previous_siblings, node.insert_before), (node.next_siblings, node.insert_after)):
        beside = next((each for each in siblings if isinstance(each, Element) or each.text.strip()), None)
        if beside is not None and not (isinstance(beside, Element) and beside.tag == "br"):
            insert(Text(" ") if is_on_one_line else element("br"))


def _texts(node: Element) -> Iterator[Text]:
    return iter([each for each in node.descendants if isinstance(each, Text)])


def tidy_inline_code(root: Element) -> None:
    """Collapses the white space in inline code, as a browser does, and moves that at its ends outside it."""
    for code in root.select(_INLINE_CODE):
        text = code.text
        if text == " ".join(text.split()):
            continue
        is_after_space, last = True, None
        for piece in _texts(code):
            data = _SPACES.sub(" ", piece.data)
            piece.data = data.lstrip(" ") if is_after_space else data
            if piece.data:
                is_after_space, last = piece.data.endswith(" "), piece
        if last is not None and code.parent:
            last.data = last.data.rstrip(" ")
            code.insert_before(Text(" " * bool(_SPACES.match(text))))
            code.insert_after(Text(" " * is_after_space))


def keep_nesting(root: Element, inventory: Inventory) -> None:
    """Puts a list that stands directly in a list under the item before it, and makes a list of nested definitions."""
    for inner in root.select(":is(ul, ol) > :is(ul, ol, dl, p, div, blockquote, table)"):
        item = inner.find(axis=Axis.PREVIOUS_SIBLINGS)
        if item is not None and item.tag == "li" and (inner.tag != "div" or not inner.select_one("li")):
            item.append(inner)
    for definitions in inventory.select(root, "dd dl"):
        if _is_under_a_term(definitions) and not definitions.select_one(HEADINGS):
            _as_list(definitions)
    for term in inventory.select(root, "dt"):
        if not term.select_one(HEADINGS):
            term.strip_tags("p, div").wrap_children(element("strong"))
    # The converter writes these at the margin, even within a list.
    for node in inventory.select(root, "dl, dt, dd"):
        rename(node, "p" if node.tag == "dt" and not node.select_one(HEADINGS) else "div")


def _is_under_a_term(definitions: Element) -> bool:
    """Says whether only nesting can show what these belong to. Under an entry, its heading does."""
    holder = definitions.closest("dd, li")
    term = holder.find(axis=Axis.PREVIOUS_SIBLINGS) if holder and holder.tag == "dd" else None
    return term is not None and term.tag in ("dt", "dd")


def _as_list(definitions: Element) -> None:
    item, is_described = None, True
    for part in children(definitions.strip_tags(":scope > div")):
        if item is None or (part.tag == "dt" and is_described):
            item = part.wrap(element("li"))
        else:
            item.append(part)
        is_described = part.tag != "dt"
    rename(definitions, "ul")
