"""Learns a manual's template from a sample of its pages.

Repetition alone proves nothing: most pages of a reference have a "Parameters" heading. So a block is furniture only if
it also stands around the content, and is not made like content.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from turbohtml import Axis, Element, Text

from arpent.html.elements import attribute, find, find_all, text_of
from arpent.html.furniture import SEPARATOR, Furniture, Template, frame_address, is_own_heading, words_in
from arpent.html.nodes import HEADINGS, children, following, own_text_length, parent_of, weigh

FEWEST_PAGES = 3

_NAME = re.compile(r"[a-zA-Z_][\w-]{0,60}", re.ASCII)
_WRAPPERS = ("div", "section", "header", "footer", "aside", "nav", "center", "form", "table", "tbody", "tr", "td")
_TEXT = f"p, ul, ol, dl, blockquote, figure, details, img, {HEADINGS}"
_NOTE = re.compile(r"note|admonition|callout|alert|warning|caution|important|tip\b|deprecat|inherit", re.I)
_LABEL = re.compile(r"\w+(?: \w+)?\s?:\s")
_CONTROLS = "button, input, select, textarea"
_IDLE_LINKS = 'a[href="#"], a[href^="javascript:"], [onclick], [role=button]'
_COMMAND = re.compile(r"\W*(?:click|toggle|show|hide|view|expand|collapse|copy)\b.* \w", re.I)
_MOST_OF_THE_TEXT = 0.6
_SIDE = 8  # blocks on each side of the content, at each level
_SHORT = 120  # characters outside links
_LONGEST_LABEL = 40
_KEPT_WORDS = 30


@dataclass(frozen=True, slots=True)
class Sample:
    body: Element
    root: Element  # what the page marks as its content, or else its body
    title: str
    base: str


class _Zone(Enum):
    BEFORE = auto()  # the page's own heading
    LEAD = auto()  # just after that heading
    TAIL = auto()  # at the end of what holds the heading and most of the text
    AFTER = auto()  # that holder

    @property
    def is_above(self) -> bool:
        return self in (_Zone.BEFORE, _Zone.LEAD)


@dataclass(frozen=True, slots=True)
class _Edge:
    node: Element
    zone: _Zone
    page: int
    words: set[str]


def learn_template(samples: Sequence[Sample]) -> Template:
    """Gives what more than half of the pages repeat. Copies of one page count once."""
    pages = list({(page.title, page.root.text): page for page in samples}.values())
    most = max(len(pages) // 2 + 1, FEWEST_PAGES)
    titles = _repeated((SEPARATOR.split(page.title)[::2] for page in pages), most)
    headings = _repeated(map(_naming_headings, pages), most)
    shown = ([frame_address(each, page.base) or "" for each in page.root.select("iframe")] for page in pages)
    frames = _repeated(shown, most)
    names = Template(titles=titles, headings=headings)
    blocks = [*_Edges(pages, names, most).furniture(), *_controls(pages)] if len(pages) >= FEWEST_PAGES else []
    return Template(tuple(blocks), titles, headings, frames)


def _repeated(by_page: Iterable[Iterable[str]], most: int) -> tuple[str, ...]:
    counts = Counter(text for texts in by_page for text in set(texts))
    return tuple(sorted(text for text, count in counts.items() if text and count >= most))


def _naming_headings(page: Sample) -> list[str]:
    """Gives the headings that could pass for the page's title. "NAME", which opens a man page, is not one."""
    firsts = page.body.select("h1")
    in_title = (text for text in map(text_of, page.body.select(HEADINGS)[:3]) if text in SEPARATOR.split(page.title))
    return [*in_title, *(map(text_of, firsts) if len(firsts) <= 2 else ())]


class _Edges:
    """The blocks around each page's content, by their place."""

    def __init__(self, pages: Sequence[Sample], names: Template, most: int) -> None:
        self._pages, self._most = pages, most
        self._enough = [_MOST_OF_THE_TEXT * weigh(page.root).prose for page in pages]
        self._by_place: defaultdict[str, list[_Edge]] = defaultdict(list)
        self._nodes: set[Element] = set()
        self._taken: set[Element] = set()
        self._links: defaultdict[tuple[int, bool], set[str]] = defaultdict(set)  # by page, and above or below
        for number, page in enumerate(pages):
            for node, zone in _around_content(page, names):
                edge = _Edge(node, zone, number, words_in(node))
                self._nodes.add(node)
                self._links[number, zone.is_above] |= _targets(node) if zone is not _Zone.LEAD else set()
                for place in _places(node, from_end=not zone.is_above) if edge.words else ():
                    self._by_place[place].append(edge)

    def furniture(self) -> Iterator[Furniture]:
        for place, found in self._by_place.items():
            edges = [edge for edge in found if self._taken.isdisjoint((edge.node, *edge.node.ancestors))]
            if len({edge.page for edge in edges}) >= self._most and (block := self._judge(place, edges)):
                self._taken.update(edge.node for edge in edges)
                yield block

    def _judge(self, place: str, edges: list[_Edge]) -> Furniture | None:
        counts = Counter(word for edge in edges for word in edge.words)
        fixed = {word for word, count in counts.items() if count >= 0.7 * len(edges)}
        framing = [edge for edge in edges if self._frames(edge, fixed)]
        if len(framing) < max(0.8 * len(edges), self._most) or (not fixed and ":nth" in place):
            return None
        prose = max(weigh(edge.node).prose for edge in framing)
        room = _SHORT if any(edge.words - fixed or find(edge.node, "li") for edge in framing) else 10
        kept = sorted(fixed, key=lambda word: (-counts[word], word))[:_KEPT_WORDS]
        block = Furniture(place, tuple(kept), prose + prose // 4 + room)
        # A place that also holds content is the generator's name for some kind of text.
        within = (node for page in self._pages for node in page.root.select(place) if node not in self._nodes)
        is_shared = any(text_of(node) and not _is_row_of_links(node, block) for node in within)
        return None if is_shared else block

    def _frames(self, edge: _Edge, fixed: set[str]) -> bool:
        node, weight = edge.node, weigh(edge.node)
        is_fixed = len(edge.words & fixed) >= 0.7 * len(edge.words)
        is_menu = weight.links > 1 and (weight.is_links or (weight.prose < _SHORT and bool(fixed)))
        is_the_text = edge.zone in (_Zone.LEAD, _Zone.TAIL) and weight.prose > max(self._enough[edge.page], 2 * _SHORT)
        if find(node, "pre") or is_the_text:
            return False
        if is_fixed and find(node, _CONTROLS):
            return True
        is_in_marked_content = self._pages[edge.page].root.tag != "body"
        is_mirrored = is_menu and _targets(node) <= self._links[edge.page, not edge.zone.is_above]
        match edge.zone:
            case _Zone.BEFORE if not self._is_at_the_end(node, Axis.PREVIOUS_SIBLINGS) and not weight.is_links:
                return False
            case _Zone.BEFORE:
                is_same = edge.words <= fixed if is_in_marked_content else is_fixed
                return is_menu or (is_same and not _is_note(node) and not _is_caption(node))
            case _Zone.LEAD:
                is_toolbar = (is_fixed and weight.is_links) or (is_mirrored and bool(fixed))
                return is_toolbar and not _is_made_like_content(node) and not node.matches(_TEXT)
            case _Zone.AFTER:
                return is_menu or is_fixed
            case _Zone.TAIL if _is_made_like_content(node) or not self._is_at_the_end(node, Axis.NEXT_SIBLINGS):
                return False
            case _Zone.TAIL:
                before = node.find(axis=Axis.PREVIOUS_SIBLINGS)
                is_ruled_off = (before is not None and before.tag == "hr") or node.select_one("hr") is not None
                if is_fixed:
                    return is_ruled_off or weight.is_links or not (node.matches(_TEXT) or _is_note(node))
                return is_mirrored or (is_menu and is_ruled_off and bool(fixed))

    def _is_at_the_end(self, node: Element, side: Axis) -> bool:
        """Says whether next to no text of the page's own lies beyond the block, on that side."""
        rest = (each for each in node.find_all(axis=side) if each not in self._taken)
        return sum(weigh(each).prose for each in rest) < _SHORT // 2


def _is_row_of_links(node: Element, block: Furniture) -> bool:
    """Says whether this is the same block again between two sections, as a link to the top often is."""
    return bool(block.words) and block.matches(node) and find(node, "a[href]") is not None


def _is_made_like_content(node: Element) -> bool:
    before = node.find(axis=Axis.PREVIOUS_SIBLINGS)
    if before is not None and before.matches(HEADINGS) and before.tag != "h1":
        return True
    return find(node, f"{HEADINGS}, code, dl, blockquote") is not None or bool(_NOTE.search(attribute(node, "class")))


def _is_caption(node: Element) -> bool:
    """Says whether a word or two, such as "Description", stand as a heading over the text that follows."""
    after = following(node)
    is_label = node.tag == "p" and len(text_of(node).split()) <= 2 and not node.select_one("a[href], img")
    return is_label and after is not None and not find(after, HEADINGS)


def _is_note(node: Element) -> bool:
    is_named = _NOTE.search(f"{attribute(node, 'class')} {attribute(node, 'role')}")
    return bool(is_named or node.tag == "blockquote" or (_LABEL.match(text_of(node)) and text_of(node).endswith(".")))


def _targets(node: Element) -> set[str]:
    return {attribute(link, "href") for link in find_all(node, "a[href]")}


def _around_content(page: Sample, names: Template) -> Iterator[tuple[Element, _Zone]]:
    """Gives the blocks beside the path from the page's root down to its heading, outer ones first."""
    root, heading = page.root, _own_heading(page, names)
    enough = _MOST_OF_THE_TEXT * weigh(root).prose
    path = _path_to(heading, root) if heading else _path_to_text(root, enough)
    holder = next((node for node in reversed(path) if node != heading and weigh(node).prose >= enough), root)
    for outer, inner in zip(path, [*path[1:], None], strict=True):
        parts = children(outer) if outer != heading else []
        place = parts.index(inner) if inner else None
        before = parts[:2] if place is None else parts[:place]
        for node in before[:_SIDE]:
            yield from _with_parts(node, _Zone.LEAD if place is None else _Zone.BEFORE)
        after = parts if place is None else parts[place + 1 :]
        is_within = outer == holder or holder in outer.ancestors
        lead = (after[:-2] if outer == holder else after)[:2] if is_within and place is not None else []
        yield from ((node, _Zone.LEAD) for node in lead)
        if inner is not None and inner == heading and after:
            yield from _beside_text(after[0], enough)
        for node in reversed(after[len(lead) :][-_SIDE:]) if outer == holder or not is_within else ():
            continues = is_within or root != page.body or _continues(node, inner)
            yield from [(node, _Zone.TAIL)] if continues else _with_parts(node, _Zone.AFTER)


def _beside_text(row: Element, enough: float) -> Iterator[tuple[Element, _Zone]]:
    """Gives the parts of a column that stands below the heading, beside the one that holds the text."""
    columns = [part for part in children(row) if part.tag in _WRAPPERS]
    if len(columns) == 2 and weigh(columns[1]).prose >= enough:
        yield from _with_parts(columns[0], _Zone.LEAD, depth=1)


def _continues(node: Element, content: Element | None) -> bool:
    """Says whether a block after the content's holder may be one more section of it."""
    is_alike = content is not None and (node.tag, node.attr("class")) == (content.tag, content.attr("class"))
    is_section = find(node, "h1, h2, dl") is not None or (is_alike and find(node, HEADINGS) is not None)
    return is_section or node.matches(_TEXT) or bool(_NOTE.search(attribute(node, "class")))


def _with_parts(node: Element, zone: _Zone, depth: int = 3) -> Iterator[tuple[Element, _Zone]]:
    yield node, zone
    if depth and node.tag in _WRAPPERS and not own_text_length(node) and len(parts := children(node)) <= _SIDE:
        for part in parts:
            yield from _with_parts(part, zone, depth - 1)


def _own_heading(page: Sample, names: Template) -> Element | None:
    headings = [each for each in page.root.select(HEADINGS)[:30] if is_own_heading(each, names.headings)]
    title = names.own_title(page.title)
    texts = {each: text_of(each).strip("¶# ") for each in headings}
    titled = [each for each, text in texts.items() if title and text and (text in title or title in text)]
    return min(titled or [each for each in headings if each.tag == "h1"], key=lambda each: each.tag, default=None)


def _path_to(node: Element, root: Element) -> list[Element]:
    path = [node]
    while path[-1] != root and (outer := parent_of(path[-1])):
        path.append(outer)
    return path[::-1]


def _path_to_text(root: Element, enough: float) -> list[Element]:
    """Goes down through the wrappers that hold most of the text, on a page with no heading of its own."""
    path = [root]
    while inner := [part for part in children(path[-1]) if part.tag in _WRAPPERS and weigh(part).prose > enough]:
        path.append(inner[0])
    return path


def _places(node: Element, *, from_end: bool) -> Iterator[str]:
    """Gives selectors for the element's place: by its own names, or failing those by its rank among its siblings."""
    outer = parent_of(node)
    if outer is None or not _NAME.fullmatch(node.tag):
        return
    if _NAME.fullmatch(attribute(node, "id")):
        yield f"{node.tag}#{node.attr('id')}"
    if (classed := _classed(node)) != node.tag:
        yield classed
    is_named = classed != node.tag or node.tag in ("nav", "header", "footer", "aside", "address")
    rank = 1 + len(node.find_all(node.tag, axis=Axis.NEXT_SIBLINGS if from_end else Axis.PREVIOUS_SIBLINGS))
    if _NAME.fullmatch(outer.tag):
        holder = f"{outer.tag}#{outer.attr('id')}" if _NAME.fullmatch(attribute(outer, "id")) else _classed(outer)
        for parent in dict.fromkeys((holder, _classed(outer))):
            yield f"{parent} > {classed}:nth-{'last-' * from_end}of-type({rank})"
            if is_named:
                yield f"{parent} > {classed}"


def _classed(node: Element) -> str:
    return ".".join([node.tag, *[name for name in attribute(node, "class").split() if _NAME.fullmatch(name)][:3]])


def _controls(pages: Sequence[Sample]) -> Iterator[Furniture]:
    """Finds the labels, such as "click to toggle source", that a template puts beside every entry."""
    labels: defaultdict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    commands: set[str] = set()
    for number, page in enumerate(pages):
        for node in page.root.select(":is(a, span, div, small)[class]:not(pre *, code *, :has(*))"):
            place, text = _classed(node), text_of(node)
            after = node.next_sibling
            is_in_a_sentence = isinstance(after, Text) and re.match(r"\s*[\w.,]", after.data) is not None
            labels[place]["" if is_in_a_sentence or len(text) > _LONGEST_LABEL else text].add(number)
            if node.matches(_IDLE_LINKS) or _COMMAND.match(text) or _leaves_an_entry(node, text):
                commands.add(place)
    for place in sorted(commands):
        for text, seen in labels[place].items() if len(labels[place]) <= 2 and "." in place else ():
            if len(seen) > 1 and (words := words_in(Element("p", None, [Text(text)]))):
                yield Furniture(place, tuple(sorted(words)), len(text))


def _leaves_an_entry(node: Element, label: str) -> bool:
    """Says whether this is a link such as "Source": it is by a permalink or leads to a line, and names no entry."""
    beside = following(node) if node.tag == "a" else None
    is_by_a_permalink = beside is not None and beside.matches('a[href^="#"]') and not words_in(beside)
    fragment = attribute(node, "href").partition("#")[2]
    return (is_by_a_permalink or re.fullmatch(r"L\d+(?:-L\d+)?", fragment) is not None) and label not in fragment
