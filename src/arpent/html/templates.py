"""A site's templates, learned from its pages' structure alone.

A page's signature holds the way from <body> down to its main heading, whether it is a list of other pages, and the
blocks that stand beside that way. The text's own markup is left out, so a table or a note makes no other template.
Two pages share a template when the way is the same, and one merely has more blocks, such as comments.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

from turbohtml import Element

from arpent.core.urls import origin_of, path_of

MOST_TEMPLATES = 200

_MOST_SIGNATURES = 5000  # that are learned from; any other is given the nearest template
_MOST_FOLDERS = 20  # that are counted for one signature
_DEPTH = 12
_CHILDREN = 40  # that are read of one element
_BLOCKS = 24
_WAY, _PLAIN_WAY, _BLOCK = 6, 6, 4  # the hexadecimal digits of each part of a signature
_ALIKE = 0.75  # of their blocks, for two pages that each have some that the other lacks
_MOSTLY = 0.8
_CONTAINERS = frozenset(("div", "section", "article", "main", "aside", "nav", "header", "footer", "form"))
_TEXT = frozenset(("h2", "h3", "pre", "dl"))
_TEASER = ':is(h2, h3, h4) > a[href]:not([href*="#"]), a[href] > :is(h2, h3, h4)'
_LISTED_LINK = 'li + li + li > a[href]:not([href^="#"]):not(nav a, header a, footer a, aside a)'
_NUMBER = re.compile(r"\d+")


def signature(root: Element) -> str:
    """Gives a page's structure as a short text, or "" if it has no body. It does not change the tree."""
    body = root.select_one("body")
    if body is None:
        return ""
    main = body.select_one('main, [role="main"]')
    heading = _heading(main or body)
    ancestors = heading.ancestors if heading else (main, *main.ancestors) if main else (body,)
    way = [node for node in ancestors if isinstance(node, Element) and node.tag != "html"][::-1][:_DEPTH] or [body]
    kind = "list" if _lists_pages(main or way[-1], heading) else "page"
    blocks = {_digest(f"{depth} {name}", _BLOCK) for depth, node in enumerate(way) for name in _blocks_in(node)}
    named, plain = " ".join([kind, *map(_name, way)]), " ".join([kind, *(node.tag for node in way)])
    return _digest(named, _WAY) + _digest(plain, _PLAIN_WAY) + "".join(sorted(blocks)[:_BLOCKS])


def _heading(scope: Element) -> Element | None:
    """Finds the page's own heading, or else where its text starts. A site's name may be an H1 too."""
    for selector in ("h1:not(body > header h1, nav h1)", ":is(h2, h3, p):not(header *, nav *, aside *, footer *)"):
        if found := scope.select_one(selector):
            return found
    return None


def _lists_pages(scope: Element, heading: Element | None) -> bool:
    """Tells whether it offers other pages, and has no running text of its own."""
    if paragraph := scope.select_one("p + p"):
        item = paragraph.closest("article, li")
        if item is None or (heading and item in heading.ancestors):
            return False
    return bool(scope.select_one(_TEASER) or scope.select_one(_LISTED_LINK))


def _blocks_in(node: Element) -> list[str]:
    """Names its children that lay the page out. Among running text, even a <div> is only a note or a sample."""
    children = [child for child in islice(node.children, 2 * _CHILDREN) if isinstance(child, Element)]
    tags = [child.tag for child in children]
    if node.tag == "section" or tags.count("p") > 1 or not _TEXT.isdisjoint(tags):
        return ["text"]
    return ["text"] * ("p" in tags) + [_name(child) for child in children if child.tag in _CONTAINERS]


def _name(node: Element) -> str:
    """Gives its tag and first class, which says what it is. The later ones tend to say what it holds."""
    return _named(node.tag, node.attr("class") or (node.tag == "div" and node.attr("id")) or "")


@lru_cache(maxsize=2048)
def _named(tag: str, classes: str) -> str:
    return ".".join([tag, *_NUMBER.sub("", classes).split()[:1]])


@lru_cache(maxsize=2048)
def _digest(text: str, digits: int) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"[:digits]


class _Layout(NamedTuple):
    way: str
    plain_way: str  # without the names of classes
    blocks: frozenset[str]


@lru_cache(maxsize=_MOST_SIGNATURES)
def _layout(signed: str) -> _Layout:
    start = _WAY + _PLAIN_WAY
    blocks = frozenset(signed[at : at + _BLOCK] for at in range(start, len(signed), _BLOCK))
    return _Layout(signed[:_WAY], signed[_WAY:start], blocks)


def _likeness(one: _Layout, other: _Layout) -> float:
    return len(one.blocks & other.blocks) / (len(one.blocks | other.blocks) or 1)


def _is_near(one: _Layout, other: _Layout) -> bool:
    return one.blocks <= other.blocks or other.blocks <= one.blocks or _likeness(one, other) >= _ALIKE


class Template(NamedTuple):
    name: str  # "/blog/*", or a page and its like: "/faq/ etc."
    example: str  # the URL of one of its pages
    signatures: Sequence[str]  # the commonest first


class Templates:
    """A site's templates, which tell of any signature which of them it has. `known` may come from JSON."""

    def __init__(self, known: Iterable[Sequence[object]] = ()) -> None:
        self.all = [Template._make(each) for each in known]
        self._by_signature: dict[str, Template | None] = {
            signed: template for template in self.all for signed in template.signatures
        }
        self._nearest = lru_cache(maxsize=_MOST_SIGNATURES)(self._find_nearest)

    def of(self, signed: str) -> Template | None:
        return self._by_signature.get(signed) or (self._nearest(signed) if signed else None)

    def name_of(self, signed: str) -> str | None:
        return template.name if (template := self.of(signed)) else None

    def _find_nearest(self, signed: str) -> Template | None:
        layout = _layout(signed)
        near = [
            (other.way == layout.way, _likeness(layout, other), -rank)
            for rank, template in enumerate(self.all)
            if (other := _layout(template.signatures[0])).plain_way == layout.plain_way and _is_near(layout, other)
        ]
        return self.all[-max(near)[2]] if near else None


@dataclass(slots=True)
class _Group:
    signatures: list[str]
    example: str
    pages: int = 0
    folders: Counter[str] = field(default_factory=Counter)

    def absorb(self, other: "_Group") -> None:
        self.signatures += other.signatures
        self.example = min(self.example, other.example, key=_plainness)
        self.pages += other.pages
        self.folders.update(other.folders)


class TemplateLearner:
    """Groups pages by their signatures, in bounded memory. Note every page, and then learn."""

    def __init__(self) -> None:
        self._seen: dict[str, _Group] = {}

    def note(self, url: str, signed: str) -> None:
        if (group := self._seen.get(signed)) is None:
            if not signed or len(self._seen) == _MOST_SIGNATURES:
                return
            group = self._seen[signed] = _Group([signed], url)
        group.pages += 1
        if _plainness(url) < _plainness(group.example):
            group.example = url
        path = path_of(url)
        folder = path[: path.find("/", 1) + 1]
        if folder in group.folders or len(group.folders) < _MOST_FOLDERS:
            group.folders[folder] += 1

    def learn(self, earlier: Templates | None = None) -> Templates:
        """Gives the templates, the commonest first. One that is among the `earlier` ones keeps its name."""
        groups, self._seen = _merged(self._seen.values(), "way"), {}
        # Some sites give each page a class of its own.
        alone = _merged((group for group in groups if group.pages == 1), "plain_way")
        kept = {id(group): group for group in (*alone, *(group for group in groups if group.pages > 1))}
        return Templates(_with_names(_commonest_first(kept.values())[:MOST_TEMPLATES], earlier or Templates()))


def _commonest_first(groups: Iterable[_Group]) -> list[_Group]:
    return sorted(groups, key=lambda group: (-group.pages, group.signatures[0]))


def _merged(groups: Iterable[_Group], part: str) -> list[_Group]:
    """Adds each group to the nearest commoner one that has the same `part` of a layout."""
    leaders: dict[str, list[tuple[_Layout, _Group]]] = {}
    for group in _commonest_first(groups):
        layout = _layout(group.signatures[0])
        alike = leaders.setdefault(getattr(layout, part), [])
        if near := [each for each in alike if _is_near(layout, each[0])]:
            max(near, key=lambda each: _likeness(layout, each[0]))[1].absorb(group)
        elif len(alike) < MOST_TEMPLATES:
            alike.append((layout, group))
    return [group for alike in leaders.values() for _, group in alike]


def _with_names(groups: Sequence[_Group], earlier: Templates) -> Iterator[Template]:
    """Names each by its folder, or else by its plainest page. No two get the same name."""
    heirs: dict[str, _Group] = {}
    for is_exact in (True, False):  # one whose signature was known comes before one that is merely near
        for group in groups:
            was = earlier.of(group.signatures[0])
            if was and (group.signatures[0] in was.signatures) is is_exact:
                heirs.setdefault(was.name, group)
    inherited, taken = {id(group): name for name, group in heirs.items()}, set(heirs)
    for group in groups:
        name = inherited.get(id(group)) or next(name for name in _names_for(group) if name not in taken)
        taken.add(name)
        yield Template(name, group.example, group.signatures)


def _names_for(group: _Group) -> Iterator[str]:
    folder, count = min(group.folders.items(), key=lambda each: (-each[1], each[0]))
    page = unquote(group.example.removeprefix(origin_of(group.example)))
    if folder and page != "/" and group.pages > 1 and count >= _MOSTLY * group.pages:
        yield f"{unquote(folder)}*"
    yield f"{page} etc." if group.pages > 1 else page
    yield from (f"{page} ({number})" for number in range(2, 2 * MOST_TEMPLATES))


def _plainness(url: str) -> tuple[bool, int, str]:
    return "?" in url, len(url), url
