"""The sections of harvested documentation: how they are cut and indexed, and what a search or an export gives."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from arpent.core.paging import Paged, T

Phrase = tuple[str, ...]  # terms that must follow one another

MIN_CHUNK_TOKENS, CHUNK_TOKENS, MAX_CHUNK_TOKENS = 20, 800, 1_000_000
REPLY_TOKENS, MAX_REPLY_TOKENS = 4000, 20_000  # of the sections that a model asks for


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str
    anchor: str  # as a URL's fragment; empty if the page gives it none
    slug: str  # the anchor that a Markdown viewer makes of its words
    start: int  # in characters of the page's Markdown
    end: int


class Section(NamedTuple):
    """A section, or one part of a long one."""

    headings: tuple[str, ...]  # from the page's title down to its own
    anchor: str  # its heading's, or else the nearest one above it in that path
    start: int  # in characters of the page's Markdown
    end: int
    body_start: int  # past its heading
    whole: tuple[int, int]  # the start and the end of all its parts
    table_header: str  # to repeat before a part that starts inside a table
    names: tuple[str, ...]  # the headings of which it is the first text
    key: str  # tells it from the page's other sections, and outlasts edits to them


class Place(NamedTuple):
    """Where a section is stored."""

    harvest_id: int
    position: int  # of its page in the harvest
    start: int  # in characters of the page's Markdown

    @property
    def page(self) -> tuple[int, int]:
        return self.harvest_id, self.position


class Strength(IntEnum):
    """How surely a section defines a name."""

    LISTED = 1  # it opens an item of a list or a row of a table
    MENTIONED = 2  # it stands in the heading
    DECLARED = 3  # it is the heading
    SPECIFIED = 4  # the heading has its parameters, or the anchor its module


class Definition(NamedTuple):
    key: str  # the name's last part, in lower case
    name: str
    strength: Strength


class IndexedSection(NamedTuple):
    section: Section
    weight: float
    heading_terms: str  # with spaces between them
    body_terms: str
    definitions: list[Definition]


@dataclass(frozen=True, slots=True)
class IndexedPage:
    language: str
    title_terms: str
    sections: list[IndexedSection]


@dataclass(frozen=True, slots=True)
class Indexed:
    """What can be searched. The fields are those of `arpent docs index --json`."""

    products: int
    pages: int
    passages: int  # that have a vector
    words_only: str | None  # why some products, or all, are searched by words alone


@dataclass(frozen=True, slots=True)
class SearchHit:
    """The fields are those of `arpent docs search --format json`."""

    product: str
    url: str  # with the section's anchor
    title: str
    heading: str
    snippet: str
    product_id: int
    position: int  # of the page in its harvest
    offset: int  # of the section, in characters of the page's Markdown
    headings: tuple[str, ...]
    lang: str | None
    version: str | None
    page_url: str


@dataclass(frozen=True)
class Found(Paged[T]):
    """A stretch of a search's results, best first."""

    words_only: str | None = None  # a line that says why words alone did the work, for some products or all
    doubt: str | None = None  # a line that says that the pages seem to lack the subject


@dataclass(frozen=True, slots=True)
class WholeSection:
    hit: SearchHit
    text: str  # the Markdown of the part that was found
    whole_text: str  # of all its parts; empty if they are too long


@dataclass(frozen=True, slots=True)
class SectionText:
    hit: SearchHit
    text: str  # its Markdown
    tokens: int
    is_whole: bool  # false for one part of a section that is too long for the budget


@dataclass(frozen=True, slots=True)
class SectionsFound:
    items: list[SectionText]
    too_long: SearchHit | None  # the best section, if not even its part fits
    words_only: str | None
    doubt: str | None


@dataclass(frozen=True, slots=True)
class Chunk:
    """The fields are those of a line of `arpent docs export --chunks`."""

    id: str
    product: str
    url: str
    headings: tuple[str, ...]
    text: str
    tokens: int
    hash: str
    lang: str | None
    version: str | None
