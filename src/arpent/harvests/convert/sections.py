"""Sections: each heading keeps its anchor, and each API entry, option or parameter that has one becomes a heading."""

import re
from collections import Counter
from functools import cache
from itertools import islice, takewhile
from urllib.parse import unquote

from turbohtml import Axis, Element, Node, Text

from arpent.harvests.convert.placeholders import Placeholders
from arpent.html.elements import attribute, find, find_all, text_of
from arpent.html.nodes import (
    HEADING_TAGS,
    HEADINGS,
    ancestors,
    children,
    element,
    following,
    own_text_length,
    parent_of,
    rename,
)

_ANCHOR = "data-arpent-anchor"
_ENTRY = "data-arpent-entry"
_MARKS = "a[name], a[id], span[id]"
_BLOCKS = "p, div, pre, ul, ol, dl, table, section, blockquote"
_WRAPPERS = frozenset(("div", "section", "article", "header", "hgroup", "li", "summary", "details", "a", "ul", "dl"))
_NO_ENTRY_WITHIN = f"td, th, pre, dt, {HEADINGS}, [class*=footnote], [class*=citation], [class*=biblio]"
_NAME = re.compile(r"[^\W\d_][^\W_]*")
_SENTENCE = re.compile(r"[\w)][.。](?:\W*\d*\W*$| [A-Z][a-z]* [a-z])")
_CODE = "code, tt, kbd, var, b, strong, [class*=name], [class*=def], [class*=keyword]"
_LONGEST_ENTRY = 600  # characters
_MOST_PARTS = 150  # of one line
_LONGEST_HEADING = 160


def note_anchors(root: Element) -> None:
    """Notes the anchor of each heading and entry, while the permalinks and the empty links that give it are there."""
    targets = {name for node in root.select("[id], a[name]") for name in (node.attr("id"), node.attr("name")) if name}
    if not targets:
        return
    targets.add(attribute(root, "id"))
    for node in root.select(f"{HEADINGS}, dt"):
        if node.tag == "dt" and (node.select_one(HEADINGS) or _is_out_of_bounds(node)):
            continue
        is_in_contents = node.tag == "dt" and node.select_one(":scope > a[href], :scope > span > a[href]") is not None
        anchor = _permalink(node, targets) or _own_anchor(node)
        if anchor := anchor or ("" if is_in_contents else _anchor_before(node, targets)):
            node.attrs[_ANCHOR] = anchor
    for link in root.select('section[id] > div + a[href^="#"]:empty'):  # a declaration, and then its permalink
        section, line = parent_of(link), link.find(axis=Axis.PREVIOUS_SIBLINGS)
        is_own = section and link.attr("href") == f"#{section.attr('id')}"
        if is_own and line and not line.select_one(f"p, pre, {HEADINGS}") and _is_declaration(line):
            line.attrs[_ANCHOR] = attribute(link, "href")[1:]
    _note_other_entries(root)


def _is_out_of_bounds(node: Element) -> bool:
    """Says whether the element stands where no section starts: in a table's cell, in code or among footnotes."""
    outer = parent_of(node)
    holder = outer.closest(_NO_ENTRY_WITHIN) if outer else None
    return holder is not None and not (holder.tag == "td" and holder.select_one(HEADINGS))


def _permalink(node: Element, targets: set[str]) -> str:
    """Gives the anchor that the page offers its readers, by a link with no words."""
    for link in find_all(node, 'a[href^="#"]'):
        name = unquote(attribute(link, "href")[1:])
        if name in targets and not any(map(str.isalnum, link.text)) and not link.select_one("img"):
            return name
    return ""


def _own_anchor(node: Element) -> str:
    mark = node if node.attr("id") else find(node, _MARKS)
    return _name_of(mark) if mark else ""


def _name_of(mark: Element) -> str:
    return attribute(mark, "id") or (attribute(mark, "name") if mark.tag == "a" else "")


def _anchor_before(node: Element, targets: set[str]) -> str:
    """Gives the anchor of an empty element just before this one, or that of a wrapper which it opens."""
    for inner in (node, *ancestors(node, 4)):
        empty = list(takewhile(lambda each: not _shows_text(each), islice(inner.previous_siblings, 12)))
        marks = [each for each in empty if isinstance(each, Element)]
        beside = (each for each in islice(inner.previous_siblings, 3) if isinstance(each, Element) and each.tag == "a")
        offered = next(filter(None, (_permalink(each, targets) for each in beside)), "")
        if anchor := offered or next(filter(None, map(_own_anchor, marks)), ""):
            return anchor
        outer = parent_of(inner)
        is_first = (empty[-1] if empty else inner).previous_sibling is None
        is_whole_list = node.tag == "dt" and inner != node
        if outer is None or not is_first or is_whole_list or outer.tag not in _WRAPPERS:
            break
        if name := _name_of(outer):
            return name
    return ""


def _shows_text(node: Node) -> bool:
    return isinstance(node, Element | Text) and any(map(str.strip, node.strings if len(node) else [node.text]))


def _note_other_entries(root: Element) -> None:
    """Finds entries that are in no list of definitions: like lines, each of which names its anchor and is explained."""
    lines: dict[Element, str] = {}
    named: set[Element] = set()
    is_declaration = cache(_is_declaration)  # a listing may hold thousands of marks
    for mark in root.select(f"{_MARKS}, div[id], section[id], li[id], p[id]"):
        anchor = _name_of(mark)
        line = _line_at(mark) if _NAME.search(anchor) else None
        if line is None or _has_noted_line(mark) or line in named or not is_declaration(line):
            continue
        lines[line] = anchor
        if _names(line, anchor):
            named.add(line)
    kinds = Counter((line.tag, line.attr("class")) for line in named)
    for line, anchor in lines.items():
        has_peers = kinds[line.tag, line.attr("class")] > 1
        # An operator has no name to give its anchor, and is known by the class that it shares with other entries.
        is_like_them = has_peers and (line in named or ("class" in line.attrs and line.tag != "pre"))
        if is_like_them or (line in named and line.select_one('a[href^="#"]')):
            line.attrs[_ANCHOR] = anchor


def _has_noted_line(mark: Element) -> bool:
    return mark.tag == "section" and any(_ANCHOR in part.attrs for part in mark.find_all("div", axis=Axis.CHILDREN))


def _line_at(mark: Element) -> Element | None:
    """Finds the first line of text at an anchor, if that is a block of its own and no heading."""
    if mark.tag == "span" and _is_linked_line(mark):
        return mark
    if mark.tag == "a" and (after := following(mark)) is not None and _has_permalink_to(after, mark):
        return after
    if mark.tag in ("a", "span"):
        holder = mark.closest(f"{_BLOCKS}, li, dt, dd, td, {HEADINGS}")
        if holder is None or holder.tag not in ("p", "div", "pre") or len(holder) > _MOST_PARTS:
            return None
        return None if holder.select_one(f"{_BLOCKS}, {HEADINGS}") else holder
    line: Element | None = mark
    while line is not None and line.select_one(f"{_BLOCKS}, {HEADINGS}"):
        first = next((node for node in line if _shows_text(node) and _NAME.search(node.text)), None)
        line = first if isinstance(first, Element) and first.tag in ("p", "div", "pre") else None
    return line if line is not None and line.tag != "li" else None


def _has_permalink_to(line: Element, mark: Element) -> bool:
    """Says whether a line offers the empty anchor before it as its own. A decorator may stand above its name."""
    if line.tag != "div" or _shows_text(mark) or line.select_one(f"p, pre, ul, ol, dl, table, {HEADINGS}"):
        return False
    return _permalink(line, {_name_of(mark)}) != ""


def _is_linked_line(span: Element) -> bool:
    """Says whether a span has a permalink of its own and no text beside it, so that a style must make it a line."""
    outer = parent_of(span)
    is_linked = any(link.attr("href") == f"#{span.attr('id')}" for link in span.select(":scope > a"))
    return is_linked and outer is not None and outer.tag in ("div", "section") and not own_text_length(outer)


def _is_declaration(line: Element) -> bool:
    text = text_of(line)
    return 0 < len(text) <= _LONGEST_ENTRY and not _SENTENCE.search(text) and not _is_out_of_bounds(line)


def _names(line: Element, anchor: str) -> bool:
    """Says whether the line declares what the anchor is named after."""
    if line.tag == "pre":  # a listing may mark each of its lines or names
        marks = line.select(_MARKS)
        is_named = any(anchor.endswith(word) for mark in marks for word in mark.text.split() if word[0].isalpha())
        return is_named and len(marks) == 1 and "\n" not in line.text.strip()
    name = _NAME.findall(anchor)[-1].lower()
    is_early = name in _NAME.findall(line.text.lower())[:8]
    return is_early and any(name in _NAME.findall(code.text.lower()) for code in line.select(_CODE))


def open_entries(root: Element) -> None:
    """Makes a heading of each entry that has an anchor, one level below the heading or the entry that holds it."""
    nodes = root.select(f"{HEADINGS}, [{_ANCHOR}]")
    _nest_headings([node for node in nodes if node.tag in HEADING_TAGS])
    level = 1
    levels: dict[Node, int] = {}  # of each entry, by the element that holds its description
    for node in nodes:
        above = next((levels[outer] for outer in node.ancestors if outer in levels), 0) if levels else 0
        if node.tag in HEADING_TAGS and not above:
            level = int(node.tag[1])
            continue
        own = min((above or level) + 1, 6)
        if node.tag in HEADING_TAGS:
            node.tag = f"h{max(own, int(node.tag[1]))}"
        elif text_of(node):
            if description := _description_of(node):
                levels[description] = own
            _open_entry(node, own)
    for heading in [node for node in nodes if node.matches(f"li [{_ANCHOR}]")]:
        _leave_lists(heading)


def _nest_headings(headings: list[Element]) -> None:
    """Puts a section's heading below that of the section around it, where a generator gives both the same rank."""
    levels: dict[Element | None, int] = {}  # of each section's heading, or 0 if it has several
    for heading in headings:
        if (section := heading.closest("section")) is None:
            continue
        outer = parent_of(section)
        level = min(max(int(heading.tag[1]), levels.get(outer and outer.closest("section"), 0) + 1), 6)
        heading.tag = f"h{level}"
        levels[section] = 0 if section in levels else level


def _description_of(entry: Element) -> Element | None:
    if entry.tag == "dt":
        return next((node for node in entry.next_siblings if isinstance(node, Element) and node.tag == "dd"), None)
    outer = parent_of(entry)
    return outer if outer and outer.attr("id") == entry.attr(_ANCHOR) and outer.tag != "dl" else None


def _open_entry(entry: Element, level: int) -> None:
    """Writes the entry as code. A long signature gives its name to the heading, and stands whole below it."""
    for line_break in entry.select("br"):
        line_break.replace_with(Text(" "))
    if (badge := _badge_of(entry)) is not None:
        badge.insert_before(Text(" "))
    anchor, text = attribute(entry, _ANCHOR), text_of(entry)
    is_code = entry.tag != "dt" or entry.matches(".sig, :has(> .descname)") or len(text) > _LONGEST_HEADING
    if block := entry.select_one(":scope > pre"):
        entry.insert_after(block)
        entry.clear()
        entry.append(element("code", _declared_name(block.text.strip().partition("\n")[0])))
    elif not is_code:
        entry.strip_tags("p, div, b, strong")
    elif len(text) <= _LONGEST_HEADING:
        entry.clear()
        entry.append(element("code", text))
    else:
        entry.clear()
        entry.append(element("code", _declared_name(text)))
        entry.insert_after(element("p", element("code", text)))
    rename(entry, f"h{level}").attrs.update({_ANCHOR: anchor, _ENTRY: ""})


def _declared_name(signature: str) -> str:
    return re.split(r"(?<=[\w\]]) ?\((?!\) )", signature)[0][:_LONGEST_HEADING]


def _badge_of(entry: Element) -> Element | None:
    """Finds a word such as "procedure" that follows the entry's code, and that only a style sets apart."""
    code, badge = [None, None, *(node for node in entry if node.text)][-2:]
    if not (isinstance(code, Element) and isinstance(badge, Element) and badge.matches("span[class]")):
        return None
    return badge if badge.text.isalpha() and find(code, "code, tt") and not find(badge, "code, tt") else None


def _leave_lists(heading: Element) -> None:
    """Unwraps the lists that only lay sections out, since a heading within a list's item starts no section."""
    for outer in list(heading.ancestors):
        if isinstance(outer, Element) and outer.tag == "ul":
            for node in (outer, *children(outer)):
                node.tag = "div" if node.tag in ("ul", "li") else node.tag


def is_entry(heading: Element) -> bool:
    return _ENTRY in heading.attrs


def mark_anchors(headings: list[Element], placeholders: Placeholders) -> None:
    """Ends each heading with its anchor. The first keeps an anchor that several share, and the title needs none."""
    seen = {attribute(first, _ANCHOR) for first in headings[:1] if first.tag == "h1"} | {""}
    for heading in headings:
        if (anchor := attribute(heading, _ANCHOR)) not in seen and text_of(heading):
            seen.add(anchor)
            placeholders.put_anchor(heading, anchor)
