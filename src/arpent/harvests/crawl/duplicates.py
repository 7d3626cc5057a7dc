"""Pages that are another over again: a print version, a whole manual, an answer to any address, endless links."""

import re
from collections import defaultdict
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import heappop, heappush
from typing import NamedTuple
from urllib.parse import unquote

from arpent.core.spill_store import IN_MEMORY, Queue, SpillStore
from arpent.harvests.convert.syntax import without_anchors
from arpent.harvests.models.documents import Document, without_link_targets
from arpent.harvests.platforms.twins import twin_key

_PRINT = re.compile(
    r"(?<=[^/])[-_./]_?print(?:able|view)?(?=\.html?$|/|$)|[?&](?:print\w*(?:=[^&]*)?|\w+=print\w*)(?=&|$)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"^# (.+)", re.MULTILINE)
_ECHOED_WORDS = 20


def print_identity(document: Document) -> tuple[str, str, str]:
    """What a page shares with its print version. The heading keeps a page about `print` apart from its parent."""
    scheme, _, rest = document.url.partition("://")
    host, slash, path = rest.partition("/")
    address = f"{scheme}://{host}/{_PRINT.sub('', f'.{slash}{path}')[1:].lstrip('/')}"
    heading = _HEADING.search(document.markdown)
    # `a.html` and `a/` may be two pages with one heading.
    kind = "file" if re.search(r"(?<!/index)\.html?(?:\?|$)", address) else "folder"
    return twin_key(address), kind, heading[1] if heading else document.title


@dataclass(frozen=True, slots=True)
class MissingPage:
    """What a site answers with 200 for an address that cannot exist."""

    sample: Document

    def is_like(self, document: Document) -> bool:
        """Whether a page is that answer, which may echo the address, the time or the request's number."""
        if abs(document.words - self.sample.words) > _ECHOED_WORDS:
            return False
        ours, theirs = _words(self.sample.markdown), _words(document.markdown)
        differing = (ours ^ theirs) - _words(unquote(f"{self.sample.url} {document.url}"))
        return len(differing) <= len(ours) / 4 and all(re.search(r"\d", word) for word in differing)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", without_link_targets(text).lower()))


_COMPILATIONS = 8  # the longest pages, of which any may hold the others
_SAMPLED_LINES = 6
_TELLING_LINE = 30  # characters
_CHAPTERS = 3
_REPEATED_SHARE = 0.7
_ANY_HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)
_NO_WORD = re.compile(r"[\W\d_]+")


class _PageSample(NamedTuple):
    url: str
    length: int
    heading: int  # as a hash, like the lines
    lines: tuple[int, ...]


@dataclass(order=True)
class _LongPage:
    """A page that may hold others. It is hashed only when asked, since a longer one mostly takes its place first."""

    length: int
    url: str
    text: str = field(compare=False)

    @cached_property
    def headings(self) -> set[int]:
        return set(map(_line_hash, _ANY_HEADING.findall(self.text)))

    @cached_property
    def lines(self) -> set[int]:
        return set(map(_line_hash, _telling_lines(self.text)))


class Compilations:
    """Finds the pages that hold the manual again, or a part of it, as a page made for printing does."""

    def __init__(self, spill: SpillStore = IN_MEMORY) -> None:
        self._samples: Queue[_PageSample] = spill.queue()
        self._longest: list[_LongPage] = []  # a heap

    def add(self, document: Document) -> None:
        text = without_anchors(without_link_targets(document.markdown))
        lines, heading = _telling_lines(text), _ANY_HEADING.search(text)
        if heading and lines:
            sampled = tuple(map(_line_hash, lines[:: len(lines) // _SAMPLED_LINES + 1]))
            self._samples.append(_PageSample(document.url, len(text), _line_hash(heading[1]), sampled))
        if len(self._longest) < _COMPILATIONS or len(text) > self._longest[0].length:
            heappush(self._longest, _LongPage(len(text), document.url, text))
            if len(self._longest) > _COMPILATIONS:
                heappop(self._longest)

    def found(self) -> set[str]:
        """Gives the addresses of the pages that are mostly made of others, each under its own heading."""
        held: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0])  # the pages, and their length
        for page in self._samples:
            for long in self._longest:
                is_inside = 2 * page.length <= long.length and page.heading in long.headings
                if is_inside and 3 * sum(line in long.lines for line in page.lines) >= 2 * len(page.lines):
                    held[long.url][0] += 1
                    held[long.url][1] += page.length
        return {
            long.url
            for long in self._longest
            if held[long.url][0] >= _CHAPTERS and held[long.url][1] >= _REPEATED_SHARE * long.length
        }


def _telling_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if len(line) >= _TELLING_LINE and line[0] != "#"]


def _line_hash(line: str) -> int:
    """By its words alone, since a compilation numbers and indents its parts anew."""
    return hash(_NO_WORD.sub("", line[:200])[:80])


_DOUBLES_IN_A_ROW = 2
_THIN_IN_A_ROW = 8
_A_LIST = 3  # new links; a thin page with so many is a page of an index


class Traps:
    def __init__(self, spill: SpillStore = IN_MEMORY) -> None:
        # For an address: the fruitless pages that led to it.
        self._in_a_row: MutableMapping[str, int] = spill.mapping()

    def worth_following(self, url: str, links: Sequence[str], *, is_double: bool, is_thin: bool) -> list[str]:
        """Drops the links of a trap from those that the page is the first to give."""
        count = self._in_a_row.pop(url, 0) + 1
        if is_double:
            suspects, most = set(links), _DOUBLES_IN_A_ROW
        elif is_thin and len(links) < _A_LIST:
            suspects, most = {link for link in links if _shape(link) == _shape(url)}, _THIN_IN_A_ROW
        else:
            return list(links)
        if count >= most:
            return [link for link in links if link not in suspects]
        self._in_a_row.update(dict.fromkeys(suspects, count))
        return list(links)


def _shape(url: str) -> str:
    return re.sub(r"\d+", "0", url)
