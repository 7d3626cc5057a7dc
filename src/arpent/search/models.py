"""A search in harvested documentation: what is indexed, what is asked, and what is found."""

from dataclasses import dataclass

Phrase = tuple[str, ...]  # terms that must follow one another


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    start: int  # in characters of the page's Markdown
    end: int


@dataclass(frozen=True, slots=True)
class IndexedSection:
    position: int  # of its page in the harvest
    section: Section
    weight: float
    title_terms: list[str]
    heading_terms: list[str]
    body_terms: list[str]


@dataclass(frozen=True, slots=True)
class SearchHit:
    """The fields are those of `arpent docs search --format json`."""

    product: str
    url: str
    title: str
    heading: str
    snippet: str
    product_id: int
    position: int  # of the page in its harvest
    offset: int  # of the section, in characters of the page's Markdown
