"""The words by which a page is known: those of its address, and those of its text."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from arpent.keywords.coverage.site_text import Section, SiteText
from arpent.search.words import split_words

_ENDING = re.compile(r"(?:/(?:index|default))?\.[a-z]{2,5}\d?$")


def slug_of(url: str) -> str:
    """Gives the last part of a path in lower case, without its ending. `/tea/index.html` gives `tea`."""
    return _ENDING.sub("", unquote(urlsplit(url).path).lower()).rstrip("/").rpartition("/")[2]


def text_of(name: str, sections: Iterable[Section]) -> str:
    return "\n".join([name, name, *(part for section in sections for part in section)])


def page_stems(site: SiteText, number: int, sections: Iterable[Section]) -> list[int]:
    words = split_words(text_of(site.names[number], sections))
    return site.wordings[site.languages[number]].language.stems_in_order(words)
