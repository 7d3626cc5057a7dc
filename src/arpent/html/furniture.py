"""A manual's template: the blocks and the names that its pages repeat, and their removal from a page."""

import re
from dataclasses import dataclass
from itertools import islice

from turbohtml import Element

from arpent.core.urls import normalise
from arpent.html.elements import attribute, find, find_all, spaced_text, text_of
from arpent.html.nodes import HEADING_TAGS, weigh

SEPARATOR = re.compile(r"(\s+(?:[|–—·»•›-]|::)\s+|:\s+|\s\((?=[^()]*\)$))")  # between the parts of a title

_WORD = re.compile(r"[^\W\d_]+|[«»‹›←→↑⇐⇒⇑]")
_MOST_BLOCKS = 100
_MOST_NAMES = 20


@dataclass(frozen=True, slots=True)
class Furniture:
    """One repeated block. It is known by its place, by words that it holds on every page, and by its size."""

    selector: str
    words: tuple[str, ...]
    most_prose: int  # characters outside links

    def matches(self, node: Element) -> bool:
        if find(node, "pre") or weigh(node).prose > self.most_prose:
            return False
        return 3 * len(words_in(node).intersection(self.words)) >= 2 * len(self.words)


@dataclass(frozen=True, slots=True)
class Template:
    blocks: tuple[Furniture, ...] = ()
    titles: tuple[str, ...] = ()  # the parts of a title that name the site or the book
    headings: tuple[str, ...] = ()  # the headings that do
    frames: tuple[str, ...] = ()  # the addresses that most pages show in a frame

    def keeping(self, earlier: "Template") -> "Template":
        """Adds what was learned before, so that other samples of the same site change no page."""
        known = {block.selector for block in earlier.blocks}
        news = [block for block in self.blocks if block.selector not in known or _is_reworded(block, earlier)]
        return Template(
            (*earlier.blocks, *news)[-_MOST_BLOCKS:],
            *(
                tuple(dict.fromkeys((*old, *new)))[-_MOST_NAMES:]
                for old, new in (
                    (earlier.titles, self.titles),
                    (earlier.headings, self.headings),
                    (earlier.frames, self.frames),
                )
            ),
        )

    def shows_in_frame(self, url: str) -> bool:
        return any(url in (frame, frame.partition("?")[0]) for frame in self.frames)

    def own_title(self, title: str) -> str:
        """Gives a title without the site's name at either end, which may leave nothing."""
        parts = SEPARATOR.split(title)
        while parts and parts[-1] in self.titles:
            del parts[-2:]
        while parts and parts[0] in self.titles:
            del parts[:2]
        return "".join(parts)


NO_TEMPLATE = Template()


def _is_reworded(block: Furniture, earlier: Template) -> bool:
    alike = (each for each in earlier.blocks if each.selector == block.selector)
    return not any(2 * len(set(each.words).intersection(block.words)) >= len(each.words) for each in alike)


def words_in(node: Element) -> set[str]:
    """Gives the words of a block, with those that stand for its pictures. Numbers vary too easily to count."""
    pictures = (
        attribute(image, "alt") or attribute(image, "src").rpartition("/")[2][:50] for image in find_all(node, "img")
    )
    return set(_WORD.findall(" ".join([spaced_text(node), *pictures]).lower()))


def frame_address(frame: Element, base: str) -> str | None:
    source = (attribute(frame, "data-src") or attribute(frame, "src") or attribute(frame, "data")).strip()
    return normalise(source, base) if source else None


def drop_furniture(root: Element, template: Template, base: str) -> None:
    """Removes the template's blocks and frames. A block that holds the page's own heading stays."""
    # All are found before any is removed, since a place may be counted among siblings.
    found = [node for block in template.blocks for node in root.select(block.selector) if block.matches(node)]
    if template.frames:
        found += [frame for frame in root.select("iframe") if frame_address(frame, base) in template.frames]
    own = next((each for each in islice(root.iter_elements("h1"), 5) if is_own_heading(each, template.headings)), None)
    holders = {own, *own.ancestors} if own else set()
    for node in found:
        if node not in holders:
            node.extract()


def is_own_heading(heading: Element, names: tuple[str, ...]) -> bool:
    """Says whether a heading can be the page's: that of the site is repeated, or is a link to its home page."""
    links = heading.select('a[href]:not([href*="#"])')
    return text_of(heading) not in ("", *names, *map(text_of, links))


def drop_site_headings(body: Element, template: Template) -> None:
    """Removes the heading that names the book, unless the page has no other, or it is the page's own as well."""
    headings = list(islice(body.iter_elements(HEADING_TAGS), 10)) if template.headings else []
    named = [heading for heading in headings if text_of(heading) in template.headings]
    if named and len(headings) > 1:
        named[0].extract()
